// The arguments of the small kernels before and after the experts' products.
#pragma once

#include "device/pairs.hpp"

namespace bitmill::kernels {

struct SortParams {
  ExpertIds ids;
  PairTiles sorted;
  uint32_t threads;
};

constexpr uint32_t kCombineThreads = kMostTopK, kCombineCols = 4;  // of a thread

struct CombineParams {
  ExpertIds ids;
  Matrix weights;   // null if they were applied to x
  Matrix partials;  // FP32, a row for each pair, padded to whole vectors
  Matrix y, residual;
  uint32_t n;
};

}  // namespace bitmill::kernels
