// The argument of the W8A8 tile kernel.
#pragma once

#include "kernels/tile/params.hpp"
#include "kernels/w8a8/params.hpp"

namespace bitmill::kernels {

// A stage holds a box of TileWork's tokens, as many bytes for each of its rows, and scales: a's, then the weight's.
constexpr uint32_t stage_scale_bytes(bool packed) { return packed ? 2048 : 1024; }
constexpr uint32_t weight_scales_offset(bool packed) { return packed ? 1024 : 768; }

struct ScaledTileParams {
  ptx::Array<ptx::TensorMap, 2> maps;  // for tokens and rows. A pair's boxes of tokens are half as tall
  TileWork work;
  Strided<const float> w_scales, a_scales;
  WeightParams weight;  // a packed one, in place of the second map and w_scales
};

}  // namespace bitmill::kernels
