#include "plan/quantize_launch.hpp"

#include <algorithm>

#include "base/integers.hpp"
#include "families/table.hpp"
#include "plan/views.hpp"

namespace bitmill::plan {

kernels::Launch quantize_launch(const QuantizeOperands& operands) {
  using kernels::kWarpLanes;
  constexpr int64_t kMaxWarps = 32, kMaxGridY = 65535;
  constexpr int64_t kSmallBlockWarps = 2;  // spreads a lone token over several SMs
  constexpr int64_t kWarpCols = int64_t{kWarpLanes} * kernels::kHeldPieces * kernels::kPieceCols;
  const bool one_block = operands.kind == ActivationScales::per_token;
  const int64_t token_warps = std::max<int64_t>(cdiv(operands.x.cols, kWarpCols), 1);
  const int64_t warps = std::min(token_warps, one_block ? kMaxWarps : kSmallBlockWarps);

  kernels::Launch launch;
  launch.kernel = kernels::kFirstW8a8Kernel +
                  (operands.x.dtype == BITMILL_F16 ? kernels::kQuantizeF16Line : kernels::kQuantizeBf16Line);
  launch.grid[0] = operands.x.rows;
  launch.grid[1] = one_block ? 1 : std::min(cdiv(token_warps, warps), kMaxGridY);
  launch.block[0] = warps * kWarpLanes;
  launch.shared_bytes = warps * kernels::kVectorBytes;

  auto& params = launch.params.emplace<kernels::QuantizeParams>();
  params.x = rows_along_k<const uint16_t>(operands.x);
  params.codes = rows_along_k<uint8_t>(operands.codes);
  params.scales = strided<float>(operands.scales);
  params.k = operands.x.cols;
  params.threads = launch.block[0];
  params.pass_cols = launch.grid[1] * warps * kWarpCols;
  params.kind = operands.kind;
  params.form = operands.form;
  return launch;
}

}  // namespace bitmill::plan
