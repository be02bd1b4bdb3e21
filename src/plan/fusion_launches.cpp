#include "plan/fusion_launches.hpp"

#include <algorithm>
#include <bit>

#include "plan/remainder.hpp"
#include "plan/views.hpp"

namespace bitmill::plan {
namespace {

using kernels::kVectorCols;
using kernels::kWarpLanes;

kernels::Rows<const uint16_t> optional_rows(const bitmill_matrix* matrix) {
  return matrix != nullptr ? rows_along_k<const uint16_t>(*matrix) : kernels::Rows<const uint16_t>{};
}

kernels::Norm norm_of(const Fusions& fusions, int64_t k) {
  return {optional_rows(fusions.gamma), 1.0F / static_cast<float>(k), fusions.epsilon};
}

kernels::Finish finish_of(const Call& call, const Fusions& fusions) {
  return {rows_along_k<uint16_t>(call.y), optional_rows(fusions.residual), optional_rows(call.bias), fusions.gate};
}

// The lists of squares follow the plain kernel's shared memory. Returns their end.
uint32_t plan_squares(const Problem& problem, const Plan& plan, kernels::SquaresPlan& squares) {
  const uint32_t list_bytes = plan.schedule.tokens * sizeof(float);
  const uint32_t cluster = plan.schedule.k_blocks;
  squares.outbox = plan.geometry.used_shared_bytes;
  squares.inbox = squares.outbox + (cluster > 1 ? list_bytes : 0);
  squares.shares = squares.inbox + cluster * list_bytes;
  squares.tokens_log2 = std::bit_width(static_cast<uint32_t>(std::min<int64_t>(problem.m, kernels::kTokenTile) - 1));
  return squares.shares + plan.geometry.threads / kWarpLanes * list_bytes;
}

kernels::Launch fused_tile_launch(const Problem& problem, const Plan& plan, const Call& call, const Fusions& fusions) {
  kernels::Launch launch = tile_launch(problem, plan, call);
  auto& params = std::get<kernels::TileParams>(launch.params);
  params.finish = finish_of(call, fusions);
  if (fusions.gate != Gate::none) {
    params.work.bias_stride = params.finish.bias.row_stride;
    params.work.bias_pair_stride = params.finish.bias.col_stride;
  }
  return launch;
}

}  // namespace

// A fused kernel narrows once and the small ones twice, so an invariant call must keep to one of the two.
bool can_finish(const Problem& problem, const Plan& plan) {
  if (problem.invariant || plan.schedule.fp8 == 1 || plan.schedule.cublaslt == 1) return false;
  return plan.schedule.tile == 1 || (kernels::is_fusable(plan.geometry.kernel) && plan.geometry.workspace_bytes == 0 &&
                                     problem.m <= kMaxTokensPerLaunch);
}

bool can_fuse_norm(const Problem& problem, const Plan& plan, const bitmill_matrix& gamma) {
  kernels::SquaresPlan squares{};
  return can_finish(problem, plan) && plan.schedule.tile == 0 && body_tokens(problem.m, plan) == problem.m &&
         problem.activations == kernels::Activations::bf16 && !problem.fp8 &&
         optional_rows(&gamma).aligned_cols == gamma.cols &&
         plan_squares(problem, plan, squares) <= static_cast<uint32_t>(problem.device->shared_per_block);
}

kernels::Launch fused_launch(const Problem& problem, const Plan& plan, const Call& call, const Fusions& fusions) {
  if (plan.schedule.tile == 1) return fused_tile_launch(problem, plan, call, fusions);
  kernels::Launch launch = stream_launch(problem, plan, call, 0);
  kernels::FusedStreamParams params{
      std::get<kernels::StreamParams>(launch.params), norm_of(fusions, problem.layout.k), {}, finish_of(call, fusions)};
  if (fusions.normalizes()) {
    launch.shared_bytes = std::max(launch.shared_bytes, plan_squares(problem, plan, params.squares));
  }
  launch.kernel = kernels::fused_index(launch.kernel);
  launch.params = params;
  return launch;
}

kernels::Launch normalize_launch(const bitmill_matrix& x, const Fusions& fusions, const bitmill_matrix& out) {
  constexpr int64_t kMaxWarps = 32;
  const int64_t warps = std::min(cdiv(x.cols, int64_t{kWarpLanes} * kVectorCols), kMaxWarps);
  kernels::Launch launch;
  launch.kernel = kernels::normalize_index(activations_of(x.dtype));
  launch.grid[0] = x.rows;
  launch.block[0] = warps * kWarpLanes;
  launch.shared_bytes = warps * sizeof(float);
  launch.params = kernels::NormalizeParams{.x = rows_along_k<const uint16_t>(x),
                                           .norm = norm_of(fusions, x.cols),
                                           .out = rows_along_k<uint16_t>(out),
                                           .k = static_cast<uint32_t>(x.cols),
                                           .threads = launch.block[0]};
  return launch;
}

kernels::Launch finish_launch(const bitmill_matrix& product, const Call& call, const Fusions& fusions) {
  constexpr int64_t kMaxGridY = 65535;
  constexpr uint32_t kBlockCols = kernels::kFinishThreads * kVectorCols;
  kernels::Launch launch;
  launch.kernel = kernels::finish_index(activations_of(product.dtype));
  launch.grid[0] = product.rows;
  launch.grid[1] = std::min(cdiv(call.y.cols, kBlockCols), kMaxGridY);
  launch.block[0] = kernels::kFinishThreads;
  launch.params = kernels::FinishParams{.product = rows_along_k<const uint16_t>(product),
                                        .finish = finish_of(call, fusions),
                                        .outputs = static_cast<uint32_t>(call.y.cols),
                                        .pass_cols = launch.grid[1] * kBlockCols};
  return launch;
}

}  // namespace bitmill::plan
