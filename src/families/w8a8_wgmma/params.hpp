// The argument of the W8A8 tile kernel.
#pragma once

#include "device/pipeline/params.hpp"
#include "device/w8a8/params.hpp"

namespace bitmill::kernels {

// A stage holds a box of TileWork's tokens, as many bytes for each of its rows, and scales: a's, then the weight's.
constexpr uint32_t stage_scale_bytes(bool packed) { return packed ? 2048 : 1024; }
constexpr uint32_t weight_scales_offset(bool packed) { return packed ? 1024 : 768; }

struct ScaledTileParams {
  // For tokens, for rows, and for a's last box. A pair's boxes of tokens are half as tall.
  ptx::Array<ptx::TensorMap, 3> maps;
  // Filling a box's missing rows with zeros takes longer than reading them would. So a's last box may be cut to this
  // many, and the sums of the tokens past M then come from stale bytes.
  uint32_t short_box;
  TileWork work;
  Strided<const float> w_scales, a_scales;
  WeightParams weight;  // a packed one, in place of the second map and w_scales
};

}  // namespace bitmill::kernels
