#include "plan/scaled_tiles.hpp"

#include <utility>

#include "base/integers.hpp"
#include "plan/launches.hpp"
#include "plan/scaled_cost.hpp"
#include "plan/tile_geometry.hpp"
#include "plan/views.hpp"

namespace bitmill::plan {

std::string for_each_scaled_tile_plan(const ScaledProblem& problem, const VisitPlan& visit) {
  const bool turned = problem.block_scales;
  const auto turn = [&](Schedule schedule) {
    if (turned) std::swap(schedule.tokens, schedule.rows);
    return schedule;
  };
  const TileDemand demand{.device = problem.device,
                          .m = turned ? problem.n : problem.m,
                          .n = turned ? problem.m : problem.n,
                          .k_tiles = cdiv(problem.k, kernels::kStageCols),
                          .has_boxes = problem.has_boxes,
                          .shapes = kernels::kTileShapes,
                          .token_bytes = kernels::kStageCols,
                          .panel_bytes = kPanelRows * kernels::kStageCols,
                          .other_bytes = kernels::kStageScaleBytes,
                          .turned = turned};
  // The schedule that got furthest explains a refusal best.
  Plan closest;
  Obstacle furthest = Obstacle::no_warpgroups;
  for_each_tile_schedule(demand, turn(problem.forced), [&](const Schedule& schedule) {
    Plan plan{.schedule = schedule, .geometry = {}, .cost = {}};
    int shape = 0;
    const Obstacle obstacle = lay_out_parts(demand, schedule, plan.geometry, shape);
    if (obstacle > furthest) {
      furthest = obstacle;
      closest = plan;
    }
    if (obstacle != Obstacle::none) return;
    const bool f16_output = problem.output == kernels::Activations::f16;
    plan.geometry.kernel = kernels::kFirstW8a8Kernel + kernels::scaled_tile_line(shape, problem.summing(), f16_output);
    plan.schedule = turn(schedule);
    plan.cost = predict(problem, plan);
    visit(plan);
  });
  return furthest == Obstacle::none ? "" : describe_for_tiles(furthest, demand, closest.schedule, closest.geometry);
}

kernels::Launch scaled_tile_launch(const ScaledProblem& problem, const Plan& plan, const ScaledOperands& operands) {
  kernels::Launch launch = launch_of_parts(plan.geometry);
  auto& params = launch.params.emplace<kernels::ScaledTileParams>();
  const int turned = problem.block_scales ? 1 : 0;
  params.maps[turned] = tensor_map(operands.a, 1, plan.schedule.tokens);
  params.maps[1 - turned] = tensor_map(operands.w, 1, plan.schedule.rows);
  params.work = work_with(plan.geometry, operands.y, operands.bias);
  params.w_scales = strided<const float>(operands.w_scales);
  params.a_scales = strided<const float>(operands.a_scales);
  return launch;
}

}  // namespace bitmill::plan
