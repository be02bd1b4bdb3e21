#include "families/stream/router.hpp"

#include <algorithm>

#include "families/stream/launch.hpp"
#include "families/stream/router_specs.hpp"
#include "families/stream/schedules.hpp"
#include "steps/experts.hpp"

namespace bitmill::families::stream {

kernels::Kernel router_kernel_for(int decoder, kernels::Activations activations) {
  const kernels::StreamSpec spec{decoder, activations, kernels::kRouterShape, kernels::Variant::plain};
  return kernel_of(kernels::RouterSpec{spec}, "router/" + decoder_name(decoder, activations), spec.registers(0));
}

std::optional<Step> router_step(const Problem& problem) {
  // An SM reads about 100 KB in a microsecond, and needs that much on its way to do so.
  constexpr int64_t kMostBlockBytes = 512 << 10, kRingBytes = 96 << 10;
  const Layout& layout = problem.layout();
  const Device& device = *problem.device;
  const int64_t row_tiles = cdiv(layout.n, kTileRows);
  const int64_t row_warps = cdiv(row_tiles, device.has_clusters() ? device.max_cluster : 1);
  const int64_t blocks = cdiv(row_tiles, row_warps);
  // An invariant call must add in the order that many tokens do.
  if (problem.m > kFewTokens || problem.options.invariant || problem.weight.gathers() ||
      row_warps > kernels::kMostRouterWarps || static_cast<int64_t>(layout.bytes) > blocks * kMostBlockBytes) {
    return std::nullopt;
  }
  const int64_t k_warps = std::min(kernels::kMostRouterWarps / row_warps, layout.k_tiles), warps = row_warps * k_warps;

  kernels::StreamParams fixed{};
  fixed.m = narrow(problem.m);
  fixed.n = narrow(layout.n);
  fixed.group = narrow(layout.group);
  fixed.k_warps = narrow(k_warps);
  fixed.row_warps = narrow(row_warps);
  fixed.x_stage_tiles = narrow(layout.k_tiles);
  kernels::SharedPlan& shared = fixed.shared;
  shared.slot_bytes = slot_bytes(layout, kTileRows);
  const int64_t slots = std::min<int64_t>(kRingBytes, device.shared_per_block / 2) / warps / shared.slot_bytes;
  shared.ring_bytes = narrow(std::clamp<int64_t>(slots, 1, cdiv(layout.k_tiles, k_warps)) * shared.slot_bytes);
  shared.x_stages = narrow(kernels::kSharedLine + warps * shared.ring_bytes);
  shared.partials = shared.x_stages + narrow(layout.k_tiles * tile_cols(layout.format.codes) * sizeof(uint16_t));
  shared.partial_bytes = narrow(row_warps * kTileRows * sizeof(float));
  const kernels::Launch launch{
      .kernel = router_kernel_for(kernels::decoder_of(layout), activations_of(problem.dtype)),
      .grid = {fixed.m, narrow(blocks), 1},
      .block = {narrow(warps * kernels::kWarpLanes), 1, 1},
      .cluster_y = narrow(blocks),
      .shared_bytes = kernels::choice_bytes(fixed.n) + shared.partials + fixed.k_warps * shared.partial_bytes};
  if (launch.shared_bytes > narrow(device.shared_per_block)) return std::nullopt;
  return step_of(launch, [=, threads = launch.block[0]](const Operands& on) {
    return kernels::RouterParams{
        with_tensors(fixed, problem, on),
        {matrix_of(on.x), norm_of(problem.options, on), matrix_of(on.y), fixed.m, narrow(on.x.cols), threads},
        steps::choice_params(problem, on),
        narrow(blocks)};
  });
}

}  // namespace bitmill::families::stream
