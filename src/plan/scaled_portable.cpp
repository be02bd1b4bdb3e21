#include "plan/scaled_portable.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "plan/scaled_cost.hpp"
#include "plan/search.hpp"
#include "plan/views.hpp"

namespace bitmill::plan {
namespace {

using kernels::kScaledShapes;
using kernels::kStageCols;
using kernels::ScaledShape;

// The values that the planner tries. A caller may force others.
constexpr std::array kKSplits = {1, 2, 4, 8, 16};
constexpr std::array kPrefetches = {1, 2, 3};
constexpr int64_t kMaxBlocks = (int64_t{1} << 31) - 1;

uint32_t barrier_bytes(const Plan& plan) {
  return round_up(plan.schedule.k_split * plan.geometry.slots * kernels::kBarrierBytes, kernels::kSharedLine);
}

int warps_per_sm(const ScaledShape& shape) { return kRegistersPerLane / round_up(shape.registers, 8) * kSchedulers; }

int most_teams(const ScaledShape& shape) { return shape.team_warps() == 1 ? warps_per_sm(shape) : 1; }

Obstacle lay_out(const ScaledProblem& problem, const ScaledShape& shape, Plan& plan) {
  const Device& device = *problem.device;
  const Schedule& schedule = plan.schedule;
  Geometry& geometry = plan.geometry;
  geometry.kernel = kernels::kFirstW8a8Kernel + static_cast<int>(&shape - kScaledShapes.data());
  if (schedule.k_split > most_teams(shape)) return Obstacle::threads;
  const int warps = schedule.k_split * shape.team_warps();
  geometry.threads = warps * kernels::kWarpLanes;
  geometry.row_blocks = cdiv(problem.n, shape.rows);
  geometry.token_blocks = cdiv(problem.m, shape.tokens);
  geometry.blocks = geometry.row_blocks * geometry.token_blocks;
  if (geometry.blocks > kMaxBlocks) return Obstacle::parts;

  geometry.steps = static_cast<int>(cdiv(problem.k, int64_t{kStageCols} * schedule.k_split));
  geometry.slots = schedule.prefetch + 1;
  geometry.shared_bytes =
      barrier_bytes(plan) + schedule.k_split * geometry.slots * (shape.rows + shape.tokens) * kStageCols;
  if (geometry.shared_bytes > static_cast<uint32_t>(device.shared_per_block)) return Obstacle::shared_memory;
  geometry.blocks_per_sm = std::min(
      {device.blocks_per_sm, warps_per_sm(shape) / warps, blocks_in_shared_memory(device, geometry.shared_bytes)});
  return Obstacle::none;
}

std::string describe(Obstacle obstacle, const Device& device, const Plan& plan) {
  if (obstacle == Obstacle::threads) {
    const ScaledShape& shape = kScaledShapes.at(plan.geometry.kernel - kernels::kFirstW8a8Kernel);
    return text("the kernel with rows=", shape.rows, " and tokens=", shape.tokens, " allows a k_split of ",
                most_teams(shape), "; lower it");
  }
  if (obstacle == Obstacle::parts) return text("y would take over ", kMaxBlocks, " blocks; split the product");
  if (obstacle == Obstacle::shared_memory) {
    return text("it needs ", plan.geometry.shared_bytes, " bytes of shared memory, and a block can have ",
                device.shared_per_block, "; lower prefetch or k_split");
  }
  std::string shapes;
  for (const ScaledShape& shape : kScaledShapes) {
    shapes += text(shapes.empty() ? "" : ", ", shape.rows, " by ", shape.tokens);
  }
  return "no portable kernel has those rows by tokens; use one of " + shapes;
}

bool allows(int forced, int value) { return forced == kFree || forced == value; }

// Leaves out free choices that only add idle warps or empty slots.
bool is_pointless(const ScaledProblem& problem, const Schedule& schedule) {
  const int64_t steps = std::max<int64_t>(cdiv(problem.k, kStageCols), 1);
  return (problem.forced.k_split == kFree && schedule.k_split >= 2 * steps) ||
         (problem.forced.prefetch == kFree && schedule.prefetch > cdiv(steps, schedule.k_split));
}

}  // namespace

std::string for_each_portable_plan(const ScaledProblem& problem, const VisitPlan& visit) {
  const Schedule& forced = problem.forced;
  if (forced.warp_rows != kFree || forced.window != kFree || forced.resident != kFree || forced.k_blocks > 1 ||
      forced.prefetch == 0) {
    return "scaled_mm's portable kernel has tokens, rows, k_split, k_blocks=1 and a prefetch of 1 or more; use those";
  }
  // The schedule that got furthest explains a refusal best.
  Plan closest;
  Obstacle furthest = Obstacle::no_kernel;
  for (const ScaledShape& shape : kScaledShapes) {
    if (!allows(forced.rows, shape.rows) || !allows(forced.tokens, shape.tokens)) continue;
    for (const int k_split : choices(forced.k_split, kKSplits)) {
      for (const int prefetch : choices(forced.prefetch, kPrefetches)) {
        Plan plan;
        plan.schedule = {.tile = 0,
                         .tokens = shape.tokens,
                         .rows = shape.rows,
                         .k_split = k_split,
                         .k_blocks = 1,
                         .prefetch = prefetch};
        if (is_pointless(problem, plan.schedule)) continue;
        const Obstacle obstacle = lay_out(problem, shape, plan);
        if (obstacle > furthest) {
          furthest = obstacle;
          closest = plan;
        }
        if (obstacle != Obstacle::none) continue;
        plan.cost = predict(problem, plan);
        visit(plan);
      }
    }
  }
  return furthest == Obstacle::none ? "" : describe(furthest, *problem.device, closest);
}

kernels::Launch portable_launch(const ScaledProblem& problem, const Plan& plan, const ScaledOperands& operands) {
  const Geometry& geometry = plan.geometry;
  const auto teams = static_cast<uint32_t>(plan.schedule.k_split);
  kernels::Launch launch;
  launch.kernel = geometry.kernel;
  launch.grid[0] = geometry.blocks;
  launch.block = {geometry.threads / teams, teams, 1};
  launch.shared_bytes = geometry.shared_bytes;

  auto& params = launch.params.emplace<kernels::ScaledParams>();
  params.w = rows_along_k<const uint8_t>(operands.w);
  params.a = rows_along_k<const uint8_t>(operands.a);
  params.k = problem.k;
  params.steps = cdiv(problem.k, kStageCols);
  params.row_blocks = geometry.row_blocks;
  params.token_blocks = geometry.token_blocks;
  params.teams = teams;
  params.slots = geometry.slots;
  params.rings = barrier_bytes(plan);
  params.block_scales = operands.block_scales;
  params.f16_output = problem.output == kernels::Activations::f16;
  params.w_scales = strided<const float>(operands.w_scales);
  params.a_scales = strided<const float>(operands.a_scales);
  if (operands.bias != nullptr) params.bias = strided<const uint16_t>(*operands.bias);
  params.y = strided<uint16_t>(operands.y);
  return launch;
}

}  // namespace bitmill::plan
