// The argument of scaled_mm's tile kernel.
#pragma once

#include "kernels/tile/params.hpp"
#include "kernels/w8a8/params.hpp"

namespace bitmill::kernels {

// A stage holds a box of TileWork's tokens, one of its rows, and scales: a's, and with block scales the weight's.
constexpr uint32_t kStageScaleBytes = 1024;
constexpr uint32_t kWeightScalesOffset = 768;

struct ScaledTileParams {
  ptx::Array<ptx::TensorMap, 2> maps;  // for those two boxes
  TileWork work;
  Strided<const float> w_scales, a_scales;
};

}  // namespace bitmill::kernels
