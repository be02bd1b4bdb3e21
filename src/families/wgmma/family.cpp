// The wgmma family: Hopper's persistent kernel on a packed weight, for batches and prefill. kernel.cuh has a picture.
#include "families/pipeline.hpp"
#include "families/wgmma/cost.hpp"

namespace bitmill::families::wgmma {
namespace {

std::vector<int> list_kernels(const Layout& layout) {
  std::vector<int> list;
  for (const kernels::Activations dtype : kDtypes) {
    for (int shape = 0; shape < std::ssize(kernels::kTileShapes); ++shape) {
      list.push_back(kernels::tile_kernel_index(kernels::decoder_index(layout), shape, dtype));
    }
  }
  return list;
}

Claim claim(const Problem& problem) {
  const Schedule& forced = problem.options.forced;
  if (forced.tile != kFree) return forced.tile == 1 ? Claim::meant : Claim::none;
  const bool is_hopper = problem.device->has_warpgroups, invariant = problem.options.invariant;
  const int hopper_stream = invariant ? kernels::kInvariantShapes.back().tokens : kernels::kNarrowTokens;
  if (forced.tokens > (is_hopper ? hopper_stream : kernels::kWarpShapes.back().tokens)) return Claim::meant;
  if (is_hopper && forced.is_open() && problem.feeds_tma() && problem.m > kMostForNarrowShapes) return Claim::meant;
  // What one stream block holds is no faster here, and keeps its exact weights there.
  return problem.m > kernels::kNarrowTokens || invariant ? Claim::weighed : Claim::none;
}

Pipeline pipeline_of(const Problem& problem) {
  const Layout& layout = problem.layout();
  return {.device = problem.device,
          .m = problem.m,
          .n = layout.n,
          .k_tiles = layout.k_tiles,
          .feeds_tma = problem.feeds_tma(),
          .shapes = kernels::kTileShapes,
          .token_bytes = tile_cols(layout.format.codes) * int{sizeof(uint16_t)},
          .panel_bytes = int{kernels::kPanelTileBytes} + scale_blocks_per_tile(layout) * layout.entry_bytes};
}

void for_each_schedule(const Problem& problem, Checks& /*checks*/, const Weigh& weigh) {
  pipeline_of(problem).for_each_schedule(problem.options.forced, weigh);
}

bool lay_out(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  const Pipeline pipeline = pipeline_of(problem);
  if (!pipeline.lay_out(schedule, geometry, checks)) return false;
  geometry.kernel = kernels::tile_kernel_index(kernels::decoder_index(problem.layout()), pipeline.shape_index(schedule),
                                               activations_of(problem.dtype));
  return true;
}

std::vector<Launcher> launchers(const Problem& problem, const Candidate& candidate) {
  const Pipeline pipeline = pipeline_of(problem);
  const kernels::TileWork work = pipeline.work(candidate.schedule, candidate.geometry);
  return {launcher([=, geometry = candidate.geometry](const Operands& on) {
    const Layout& layout = problem.layout();
    kernels::Launch launch = launch_of(geometry, work);
    launch.weight = on.packed;
    launch.weight_bytes = layout.bytes;

    auto& params = launch.params.emplace<kernels::TileParams>();
    params.maps[0] = tensor_map(on.x, sizeof(uint16_t), work.tokens);
    params.work = with_output(work, on);
    params.weight = weight_params(layout, on.packed);
    params.codes_offset = work.tokens * pipeline.token_bytes;
    params.entries_offset = params.codes_offset + work.rows / kPanelRows * kernels::kPanelTileBytes;
    params.scale_use = scale_use(problem);
    params.group = narrow(layout.group);
    params.row_data = on.packed + layout.row_data_offset;
    if (problem.options.finishes()) params.finish = finish_of(problem.options, on);
    if (problem.options.gate != Gate::none) {
      params.work.bias_stride = params.finish.bias.row_stride;
      params.work.bias_pair_stride = params.finish.bias.col_stride;
    }
    return launch;
  })};
}

}  // namespace

extern const Family kFamily{
    .operation = Operation::matmul,
    .persistent = true,
    .learned = true,
    .kernels = list_kernels,
    .kernel_name = kernels::kernel_name,
    .claim = claim,
    .for_each_schedule = for_each_schedule,
    .lay_out = lay_out,
    .cost = [](const Problem& problem, const Candidate& candidate) { return predict(problem, candidate, {}); },
    .fusable = [](const Problem&, const Candidate&) { return Fusable{.finish = true}; },
    .launchers = launchers};

}  // namespace bitmill::families::wgmma
