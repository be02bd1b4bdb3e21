#include "plan/scaled_tiles.hpp"

#include <utility>

#include "base/integers.hpp"
#include "plan/launches.hpp"
#include "plan/scaled_cost.hpp"
#include "plan/tile_geometry.hpp"
#include "plan/views.hpp"

namespace bitmill::plan {
namespace {

using kernels::kScaledTileKinds;
using kernels::Summing;

bool may_turn(const ScaledProblem& problem) { return problem.block_scales && !problem.packed; }

// The faster kernel takes all the tokens per block that it can.
bool is_turned(const ScaledProblem& problem, const Schedule& schedule) {
  return may_turn(problem) && schedule.tokens % kernels::kWarpgroupRows == 0;
}

Schedule turn(Schedule schedule, bool turned) {
  if (turned) std::swap(schedule.tokens, schedule.rows);
  return schedule;
}

// The kind of kernel that serves the problem in this shape, or the end of the list.
size_t find_kind(const ScaledProblem& problem, bool turned, int shape) {
  const auto find = [&](Summing summing) -> size_t {
    const auto serves = [&](const kernels::ScaledTileKind& kind) {
      return kind.summing == summing && kind.packed == problem.packed && shape >= kind.first_shape &&
             shape < kind.first_shape + kind.shapes;
    };
    return std::ranges::find_if(kScaledTileKinds, serves) - kScaledTileKinds.begin();
  };
  if (problem.block_scales) return find(turned ? Summing::blocks : Summing::groups);
  const size_t fast = problem.fast_accumulation ? find(Summing::fast) : kScaledTileKinds.size();
  return fast < kScaledTileKinds.size() ? fast : find(Summing::rows);
}

TileDemand demand_of(const ScaledProblem& problem, bool turned) {
  int first = 0, end = kernels::kTileShapes.size();
  while (find_kind(problem, turned, first) == kScaledTileKinds.size()) ++first;
  while (find_kind(problem, turned, end - 1) == kScaledTileKinds.size()) --end;
  return {.device = problem.device,
          .m = turned ? problem.n : problem.m,
          .n = turned ? problem.m : problem.n,
          .k_tiles = cdiv(problem.k, kernels::kStageCols),
          .has_boxes = problem.has_boxes,
          .shapes = std::span(kernels::kTileShapes).subspan(first, end - first),
          .token_bytes = kernels::kStageCols,
          .panel_bytes = kPanelRows * kernels::kStageCols,
          .other_bytes = static_cast<int>(kernels::stage_scale_bytes(problem.packed)),
          .turned = turned,
          .is_w8a8 = true};
}

kernels::ScaledTileParams& start_params(kernels::Launch& launch, const Plan& plan, const ScaledOperands& operands,
                                        bool turned) {
  auto& params = launch.params.emplace<kernels::ScaledTileParams>();
  params.work = work_with(plan.geometry, operands.y, operands.bias);
  const kernels::TileWork& work = params.work;
  std::ranges::fill(params.maps,
                    tensor_map(turned ? operands.w : operands.a, 1, static_cast<int>(work.tokens >> work.pair)));
  params.short_box = !has_short_box(work, turned) ? 0 : (turned ? work.n % work.rows : work.m % work.tokens);
  if (params.short_box != 0) params.maps[2] = tensor_map(operands.a, 1, static_cast<int>(params.short_box));
  params.a_scales = strided<const float>(operands.a_scales);
  return params;
}

}  // namespace

Obstacle lay_out_scaled_tiles(const ScaledProblem& problem, const Schedule& schedule, Geometry& geometry) {
  const bool turned = is_turned(problem, schedule);
  int shape = 0;
  const Obstacle obstacle = lay_out_parts(demand_of(problem, turned), turn(schedule, turned), geometry, shape);
  if (obstacle != Obstacle::none) return obstacle;
  const size_t kind = find_kind(problem, turned, shape);
  geometry.kernel =
      kernels::kFirstW8a8Kernel + kernels::scaled_tile_line(kind, shape - kScaledTileKinds[kind].first_shape,
                                                            problem.output == kernels::Activations::f16);
  return obstacle;
}

std::string for_each_scaled_tile_plan(const ScaledProblem& problem, const VisitPlan& visit) {
  // The schedule that got furthest explains a refusal best.
  Plan closest;
  Obstacle furthest = Obstacle::no_warpgroups;
  for (const bool turned : {true, false}) {
    if (turned && !may_turn(problem)) continue;
    for_each_tile_schedule(demand_of(problem, turned), turn(problem.forced, turned), [&](const Schedule& schedule) {
      Plan plan{.schedule = turn(schedule, turned), .geometry = {}, .cost = {}};
      if (is_turned(problem, plan.schedule) != turned) return;
      const Obstacle obstacle = lay_out_scaled_tiles(problem, plan.schedule, plan.geometry);
      if (obstacle > furthest) {
        furthest = obstacle;
        closest = plan;
      }
      if (obstacle != Obstacle::none) return;
      plan.schedule.fp8 = problem.packed ? 1 : 0;
      plan.cost = predict(problem, plan);
      visit(plan);
    });
  }
  if (furthest == Obstacle::none) return "";
  const bool turned = is_turned(problem, closest.schedule);
  const bool is_size = furthest == Obstacle::no_kernel || furthest == Obstacle::rows;
  return describe_for_tiles(furthest, demand_of(problem, turned), turn(closest.schedule, turned), closest.geometry) +
         (is_size && may_turn(problem) ? ". With block scales, tokens goes up to 112 by 16, or is 128 or 192" : "");
}

kernels::Launch scaled_tile_launch(const ScaledProblem& problem, const Plan& plan, const ScaledOperands& operands) {
  const bool turned = is_turned(problem, plan.schedule);
  kernels::Launch launch = launch_of_parts(plan.geometry);
  auto& params = start_params(launch, plan, operands, turned);
  params.maps[1] = tensor_map(turned ? operands.a : operands.w, 1, static_cast<int>(params.work.rows));
  params.w_scales = strided<const float>(operands.w_scales);
  return launch;
}

ScaledProblem as_packed_w8a8(const Problem& problem) {
  return {.m = problem.m,
          .n = problem.layout.n,
          .k = problem.layout.k,
          .block_scales = problem.fp8 == Summing::groups,
          .output = problem.activations,
          .has_boxes = true,
          .fast_accumulation = problem.fp8 == Summing::fast,
          .device = problem.device,
          .forced = problem.forced,
          .packed = true};
}

std::string for_each_packed_plan(const Problem& problem, const VisitPlan& visit) {
  const Layout& layout = problem.layout;
  const Schedule& forced = problem.forced;
  if (!problem.fp8 || forced.tile == 0 || forced.fp8 == 0) {
    return "fp8=1 and pair=1 are for FP8 activations, with tile=1 and fp8=1; leave them out";
  }
  if (layout.groups > 1 && layout.group % kBlockSide != 0) {
    return "FP8 tensor cores need a weight whose groups are multiples of 128; use fp8=0";
  }
  if (forced.is_open() && problem.m <= kernels::kTileShapes.front().tokens) return "there are few tokens; use fp8=0";
  return for_each_scaled_tile_plan(as_packed_w8a8(problem), visit);
}

kernels::Launch packed_tile_launch(const Problem& problem, const Plan& plan, const std::byte* packed,
                                   const ScaledOperands& operands) {
  kernels::Launch launch = launch_of_parts(plan.geometry);
  launch.weight = packed;
  launch.weight_bytes = problem.layout.bytes;
  start_params(launch, plan, operands, false).weight = weight_params(problem.layout, packed);
  return launch;
}

}  // namespace bitmill::plan
