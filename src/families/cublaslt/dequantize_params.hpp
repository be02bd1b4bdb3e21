// The dequantizer's one argument.
#pragma once

#include "device/weight_params.hpp"

namespace bitmill::kernels {

constexpr int kDequantizeRegisters = 48;
constexpr uint32_t kDequantizeCols = 128;  // of a block, which has a weight tile's rows and a thread for each vector

struct DequantizeParams {
  WeightParams weight;
  Format format;
  const RowFactor* factors;
  uint32_t n, group;
  uint32_t col_blocks;
  bool f16;
  uint16_t* out;   // 16-byte aligned
  uint32_t pitch;  // K, rounded up to whole vectors
};

}  // namespace bitmill::kernels
