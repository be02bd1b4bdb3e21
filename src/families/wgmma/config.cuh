// The compile-time facts of one tile kernel.
#pragma once

#include "device/line.cuh"
#include "device/pipeline/params.hpp"

namespace bitmill::kernels {

template <int Index>
struct TileConfig : Line<Index> {
  static constexpr int kTokenStep = tile_shape_at(Index).step;
  static constexpr int kMultiplierRegisters = tile_shape_at(Index).multiplier_registers;
  static constexpr int kLoaderRegisters = tile_shape_at(Index).loader_registers;
  static constexpr int kBoundThreads = tile_shape_at(Index).bound_threads();

  // Lane 4g + t holds rows g (elements 0, 1) and g + 8 (2, 3) for tokens 2t and 2t + 1, then the same 8 tokens on.
  using Sums = Array<float, Line<Index>::kTokens / 2>;
};

}  // namespace bitmill::kernels
