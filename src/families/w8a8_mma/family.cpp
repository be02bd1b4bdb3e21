// scaled_mm's portable family: mma.sync on FP8 operands that it converts to fp16. It runs every problem on every GPU.
#include <algorithm>
#include <array>
#include <numeric>

#include "families/w8a8_mma/cost.hpp"

namespace bitmill::families::w8a8_mma {
namespace {

using kernels::kScaledShapes;
using kernels::ScaledShape;

// The values that the planner tries. A caller may force others.
constexpr std::array kKSplits = {1, 2, 4, 8, 16};
constexpr std::array kPrefetches = {1, 2, 3};
constexpr int64_t kMaxBlocks = (int64_t{1} << 31) - 1;

std::vector<int> list_kernels(const Layout& /*layout*/) {
  std::vector<int> list(kScaledShapes.size());
  std::iota(list.begin(), list.end(), kernels::kFirstW8a8Kernel);
  return list;
}

Claim claim(const Problem& problem) { return problem.options.forced.tile == 1 ? Claim::none : Claim::meant; }

bool agrees(const ScaledShape& shape, const Schedule& schedule) {
  const auto allows = [](int forced, int value) { return forced == kFree || forced == value; };
  return allows(schedule.rows, shape.rows) && allows(schedule.tokens, shape.tokens);
}

std::string list_shapes() {
  std::string shapes;
  for (const ScaledShape& shape : kScaledShapes) shapes += text(shapes.empty() ? "" : ", ", shape.rows, " by ", shape.tokens);
  return shapes;
}

// Leaves out free choices that only add idle warps or empty stages.
bool is_pointless(const Problem& problem, const Schedule& schedule) {
  const Schedule& forced = problem.options.forced;
  const int64_t steps = std::max<int64_t>(problem.layout().k_tiles, 1);
  return (forced.k_split == kFree && schedule.k_split >= 2 * steps) ||
         (forced.prefetch == kFree && schedule.prefetch > cdiv(steps, schedule.k_split));
}

void for_each_schedule(const Problem& problem, Checks& checks, const Weigh& weigh) {
  const Schedule& forced = problem.options.forced;
  const auto is_asked_for = [&](const ScaledShape& shape) { return agrees(shape, forced); };
  if (checks.fail(forced.warp_rows != kFree || forced.window != kFree || forced.resident != kFree ||
                      forced.k_blocks > 1 || forced.prefetch == 0,
                  "scaled_mm's portable kernel has tokens, rows, k_split, k_blocks=1 and a prefetch of 1 or more; use those") ||
      checks.fail(std::ranges::none_of(kScaledShapes, is_asked_for),
                  "no portable kernel has those rows by tokens; use one of ", list_shapes)) {
    return;
  }
  for (const ScaledShape& shape : kScaledShapes) {
    for (const int k_split : choices(forced.k_split, kKSplits)) {
      for (const int prefetch : choices(forced.prefetch, kPrefetches)) {
        const Schedule schedule{
            .tile = 0, .tokens = shape.tokens, .rows = shape.rows, .k_split = k_split, .k_blocks = 1, .prefetch = prefetch};
        if (is_asked_for(shape) && !is_pointless(problem, schedule)) weigh(schedule);
      }
    }
  }
}

uint32_t barrier_bytes(const Schedule& schedule, const Geometry& geometry) {
  return round_up(schedule.k_split * geometry.stages * kernels::kBarrierBytes, kernels::kSharedLine);
}

bool lay_out(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  const Device& device = *problem.device;
  const ScaledShape& shape =
      *std::ranges::find_if(kScaledShapes, [&](const ScaledShape& each) { return agrees(each, schedule); });
  const int warps = schedule.k_split * shape.team_warps();
  const int sm_warps = kRegistersPerLane / round_up(shape.registers, 8) * kSchedulers;
  const int most_teams = shape.team_warps() == 1 ? sm_warps : 1;
  geometry.kernel = kernels::kFirstW8a8Kernel + static_cast<int>(&shape - kScaledShapes.data());
  geometry.threads = warps * kernels::kWarpLanes;
  geometry.row_blocks = cdiv(problem.layout().n, shape.rows);
  geometry.token_blocks = cdiv(problem.m, shape.tokens);
  geometry.blocks = geometry.row_blocks * geometry.token_blocks;
  geometry.steps = static_cast<int>(cdiv(problem.layout().k_tiles, schedule.k_split));
  geometry.stages = schedule.prefetch + 1;
  geometry.stage_bytes = (shape.rows + shape.tokens) * kernels::kStageCols;
  geometry.shared_bytes = barrier_bytes(schedule, geometry) + schedule.k_split * geometry.stages * geometry.stage_bytes;
  if (checks.fail(schedule.k_split > most_teams, "the kernel with rows=", shape.rows, " and tokens=", shape.tokens,
                  " allows a k_split of ", most_teams, "; lower it") ||
      checks.fail(geometry.blocks > kMaxBlocks, "y would take over ", kMaxBlocks, " blocks; split the product") ||
      lacks_shared_memory(checks, device, geometry.shared_bytes, "prefetch or k_split")) {
    return false;
  }
  geometry.blocks_per_sm =
      std::min({device.blocks_per_sm, sm_warps / warps, blocks_in_shared_memory(device, geometry.shared_bytes)});
  return true;
}

std::vector<Launcher> launchers(const Problem& problem, const Candidate& candidate) {
  return {launcher([=](const Operands& on) {
    const Geometry& geometry = candidate.geometry;
  const uint32_t teams = narrow(candidate.schedule.k_split);
  kernels::Launch launch;
  launch.kernel = geometry.kernel;
  launch.grid[0] = geometry.blocks;
  launch.block = {geometry.threads / teams, teams, 1};
  launch.shared_bytes = geometry.shared_bytes;

  auto& params = launch.params.emplace<kernels::ScaledParams>();
  params.w = rows_along_k<const uint8_t>(on.w);
  params.a = rows_along_k<const uint8_t>(on.x);
  params.k = problem.layout().k;
  params.steps = problem.layout().k_tiles;
  params.row_blocks = geometry.row_blocks;
  params.token_blocks = geometry.token_blocks;
  params.teams = teams;
  params.slots = geometry.stages;
  params.rings = barrier_bytes(candidate.schedule, geometry);
  params.block_scales = problem.options.fp8 == Fp8::grouped;
  params.f16_output = problem.dtype == BITMILL_F16;
  params.w_scales = strided<const float>(on.w_scales);
  params.a_scales = strided<const float>(on.x_scales);
  if (on.bias != nullptr) params.bias = strided<const uint16_t>(*on.bias);
  params.y = strided<uint16_t>(on.y);
  return launch;
  })};
}

}  // namespace

extern const Family kFamily{
    .operation = Operation::scaled_mm,
    .can_overlap = true,
    .learned = true,
    .kernels = list_kernels,
    .kernel_name = kernels::kernel_name,
    .claim = claim,
    .for_each_schedule = for_each_schedule,
    .lay_out = lay_out,
    .cost = [](const Problem& problem, const Candidate& candidate) { return predict(problem, candidate, {}); },
    .launchers = launchers};

}  // namespace bitmill::families::w8a8_mma
