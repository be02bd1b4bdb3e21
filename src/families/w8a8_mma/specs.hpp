// scaled_mm's portable kernels, and their one argument. The kind of scales and the output type are run-time values.
#pragma once

#include "device/specs.hpp"
#include "device/tile_scheduler.hpp"
#include "device/weight_params.hpp"

namespace bitmill::kernels {

// What one block computes. Its team of warps shares one ring of stages. Where a team is a single warp, the block has
// several along K.
struct W8a8MmaSpec {
  int rows, tokens;
  int row_warps, token_warps;  // of a team
  int registers;               // the compiler's cap per thread

  [[nodiscard]] constexpr int team_warps() const { return row_warps * token_warps; }
  template <class Add>
  static constexpr void for_each(const Add& add) {
    add({16, 8, 1, 1, 80});
    add({32, 8, 1, 1, 96});
    add({16, 16, 1, 1, 96});
    add({32, 16, 1, 1, 128});
    add({32, 32, 1, 1, 168});
    add({64, 64, 2, 2, 168});
    add({128, 128, 2, 4, 255});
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
  Epilogue epilogue;  // it has no gate, and only an FP32 bias stands in for a residual
};

}  // namespace bitmill::kernels
