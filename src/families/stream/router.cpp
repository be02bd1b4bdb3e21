#include "families/stream/router.hpp"

#include <algorithm>

#include "families/stream/launch.hpp"
#include "families/stream/router_specs.hpp"
#include "families/stream/schedules.hpp"
#include "steps/experts.hpp"

namespace bitmill::families::stream {

static_assert(kMaxCluster <= kernels::kMostRouterBlocks);

kernels::Kernel router_kernel_for(int decoder, kernels::Activations activations) {
  const kernels::StreamSpec spec{decoder, activations, kernels::kRouterShape, kernels::Variant::plain};
  return kernel_of(kernels::RouterSpec{spec}, "router/" + decoder_name(decoder, activations), spec.shape.registers);
}

std::optional<Step> router_step(const Problem& problem, const RouterRule& rule) {
  // An SM reads about 100 KB in a microsecond.
  constexpr size_t kMostBlockBytes = 512 << 10;
  constexpr uint32_t kRingBytes = 96 << 10;  // deeper ones would not fit beside the kernels before and after
  const Layout& layout = problem.layout();
  const Device& device = *problem.device;
  const uint32_t panels = narrow(layout.panels);
  const uint32_t blocks = narrow(std::min<int64_t>(device.has_clusters() ? device.max_cluster : 1, layout.k_tiles));
  // An invariant call must add in the order that many tokens do.
  if (problem.m > kFewTokens || problem.options.invariant || problem.weight.gathers() ||
      !kernels::has_router_kernel(kernels::decoder_of(layout)) || panels > kernels::kMostRouterPanels ||
      layout.bytes > blocks * kMostBlockBytes) {
    return std::nullopt;
  }
  const uint32_t tokens = std::min({narrow(problem.m), blocks, narrow(kernels::kTokenTile)});

  kernels::StreamParams fixed{};
  fixed.m = narrow(problem.m);
  fixed.n = narrow(layout.n);
  fixed.group = narrow(layout.group);
  fixed.k_warps = 1;
  fixed.x_stage_tiles = cdiv(narrow(layout.k_tiles), blocks);
  kernels::SharedPlan& shared = fixed.shared;
  shared.slot_bytes = slot_bytes(layout, kPanelRows);
  const uint32_t slots = std::min(kRingBytes, narrow(device.shared_per_block / 2)) / panels / shared.slot_bytes;
  shared.ring_bytes = std::clamp(slots, 1U, fixed.x_stage_tiles) * shared.slot_bytes;
  shared.x_stages = kernels::kSharedLine + panels * shared.ring_bytes;
  shared.x_pitch = x_pitch(problem, fixed.x_stage_tiles);
  shared.x_stage_bytes = tokens * shared.x_pitch;
  shared.partials = shared.x_stages + 2 * shared.x_stage_bytes;
  shared.partial_bytes = panels * kPanelRows * sizeof(float);
  const uint32_t squares = shared.partials + blocks * shared.partial_bytes;
  const uint32_t warps = kernels::kTokenTile + panels;
  const kernels::Launch launch{.kernel = router_kernel_for(kernels::decoder_of(layout), activations_of(problem.dtype)),
                               .grid = {cdiv(fixed.m, tokens), blocks, 1},
                               .block = {kernels::kWarpLanes, warps, 1},
                               .cluster_y = blocks,
                               .shared_bytes = narrow(steps::choice_plan(rule, layout.n).bytes + squares +
                                                      tokens * kernels::kMostRouterBlocks * sizeof(float))};
  if (launch.shared_bytes > narrow(device.shared_per_block)) return std::nullopt;
  return step_of(launch, [=, split = kernels::KSplit::of(narrow(layout.k_tiles), blocks)](const Operands& on) {
    return kernels::RouterParams{with_tensors(fixed, problem, on),
                                 split,
                                 tokens,
                                 squares,
                                 matrix_of(on.x),
                                 matrix_of(on.y),
                                 norm_of(problem.options, on),
                                 steps::choice_params(problem.layout().n, warps, on)};
  });
}

}  // namespace bitmill::families::stream
