// The 8-bit kernels on mma.sync, and their one argument. The kind of scales and the output type are run-time values.
#pragma once

#include <array>

#include "device/byte_weights.hpp"
#include "device/specs.hpp"
#include "device/tile_scheduler.hpp"

namespace bitmill::kernels {

// What one block computes. Its team of warps shares one ring of stages. Where a team is a single warp, the block has
// several along K.
struct W8a8MmaShape {
  int rows, tokens;
  int row_warps, token_warps;  // of a team
  int registers;               // the compiler's cap per thread

  [[nodiscard]] constexpr int team_warps() const { return row_warps * token_warps; }
  bool operator==(const W8a8MmaShape&) const = default;
};

inline constexpr std::array kW8a8MmaShapes = {W8a8MmaShape{16, 8, 1, 1, 80},    W8a8MmaShape{32, 8, 1, 1, 96},
                                              W8a8MmaShape{16, 16, 1, 1, 96},   W8a8MmaShape{32, 16, 1, 1, 128},
                                              W8a8MmaShape{32, 32, 1, 1, 168},  W8a8MmaShape{64, 64, 2, 2, 168},
                                              W8a8MmaShape{128, 128, 2, 4, 255}};
// Few tokens take the stream kernel. A warp decodes its own rows, so here it has fewer of those, and more tokens.
inline constexpr std::array kPackedMmaShapes = {W8a8MmaShape{64, 64, 2, 2, 168}, W8a8MmaShape{128, 128, 4, 2, 255}};

// E4M3 has to become F16, so packed weights gain only with INT8.
struct W8a8MmaSpec {
  ByteWeights weights;
  W8a8MmaShape shape;

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for (const ByteWeights& weights : kByteWeights) {
      for (const W8a8MmaShape& shape : kW8a8MmaShapes) {
        if (!weights.is_packed()) add({weights, shape});
      }
      for (const W8a8MmaShape& shape : kPackedMmaShapes) {
        if (weights.is_packed() && weights.integers) add({weights, shape});
      }
    }
  }
  // A stage has the tokens, the rows, and a packed weight's scale blocks.
  static constexpr uint32_t kPanelScaleBytes = 2 * kSharedLine;
  [[nodiscard]] constexpr uint32_t stage_bytes() const {
    return shape.tokens * kStageCols + shape.rows * weights.panel_bytes() / kPanelRows +
           (weights.is_packed() ? shape.rows / kPanelRows * kPanelScaleBytes : 0);
  }
  bool operator==(const W8a8MmaSpec&) const = default;
};

struct W8a8MmaParams {
  TileGrid grid;
  uint32_t k, steps;  // a step is one stage's columns
  uint32_t teams, slots;
  uint32_t rings;  // where they start in shared memory, after the mbarriers
  bool block_scales, f16_output;
  bool overlaps;  // see Operands::overlaps
  Rows<const uint8_t> w, a;
  Strided<const float> w_scales, a_scales;
  ZeroPoints zeros;
  WeightParams weight;  // a packed one, in place of w's data and scales
  ByteParams bytes;
  Epilogue epilogue;  // it has no gate, and only an FP32 bias stands in for a residual
};

}  // namespace bitmill::kernels
