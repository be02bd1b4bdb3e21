// A line of the kernel table as compile-time facts.
#pragma once

#include <algorithm>
#include <type_traits>

#include "device/ptx/ptx.cuh"
#include "families/table.hpp"

namespace bitmill::kernels {

using ptx::Array;
using ptx::Shared;

template <int Index>
struct Line {
  static constexpr Codes kCodes = kernel_at(Index).decoder.codes;
  static constexpr Scaling kScaling = kernel_at(Index).decoder.scaling;
  static constexpr Zeros kZeros = kernel_at(Index).decoder.zeros;
  static constexpr bool kHeavy = kernel_at(Index).decoder.is_heavy();
  static constexpr bool kFixedScales = kernel_at(Index).decoder.scales.has_value();
  static constexpr bool kF16Scales = kernel_at(Index).decoder.scales == Scales::f16;
  static constexpr int kRows = kernel_at(Index).shape.rows;
  static constexpr int kTokens = kernel_at(Index).shape.tokens;
  using Number = std::conditional_t<kernel_at(Index).activations == Activations::f16, ptx::F16, ptx::Bf16>;

  static constexpr int kBits = code_bits(kCodes);
  static constexpr int kTileCols = tile_cols(kCodes);
  static constexpr int kRowTiles = kRows / kTileRows;
  static constexpr int kSteps = kTileCols / kFragmentCols;  // tensor-core instructions along a tile
};

}  // namespace bitmill::kernels
