// What a kernel on a packed weight knows at compile time: its decoder, its type, and the shape of one warp's work.
#pragma once

#include <type_traits>

#include "device/decoders.hpp"
#include "device/ptx/ptx.cuh"
#include "device/weight_params.hpp"

namespace bitmill::kernels {

using ptx::Array;
using ptx::Shared;

template <Activations Type>
using NumberOf = std::conditional_t<Type == Activations::f16, ptx::F16, ptx::Bf16>;

template <int Index, Activations Type, int Rows, int Tokens>
struct PackedConfig {
  static constexpr Codes kCodes = kDecoders[Index].codes;
  static constexpr Scaling kScaling = kDecoders[Index].scaling;
  static constexpr Zeros kZeros = kDecoders[Index].zeros;
  static constexpr bool kHeavy = kDecoders[Index].is_heavy();
  static constexpr bool kHasScales = kScaling != Scaling::none;
  static constexpr bool kFixedScales = kDecoders[Index].scales.has_value();
  static constexpr Scales kScales = kDecoders[Index].scales.value_or(Scales::none);
  static constexpr int kRows = Rows, kTokens = Tokens;
  using Number = NumberOf<Type>;

  static constexpr int kBits = code_bits(kCodes);
  static constexpr int kTileCols = tile_cols(kCodes);
  static constexpr uint32_t kTileBytes = tile_bytes(kCodes), kPanelTileBytes = panel_tile_bytes(kCodes);
  static constexpr int kSlabs = kTileBytes / kSlabBytes;
  static constexpr int kRowTiles = kRows / kTileRows;
  static constexpr int kSteps = kTileCols / kFragmentCols;  // tensor-core instructions along a tile
};

}  // namespace bitmill::kernels
