#include "plan/scaled_cost.hpp"

#include <algorithm>
#include <array>

#include "base/integers.hpp"
#include "plan/scaled_tiles.hpp"

namespace bitmill::plan {
namespace {

using kernels::kStageCols;
using kernels::Summing;

Cost predict_portable(const ScaledProblem& problem, const Plan& plan, const PortableCoefficients& cycles) {
  const kernels::ScaledShape& shape = kernels::kScaledShapes.at(plan.geometry.kernel - kernels::kFirstW8a8Kernel);
  const Device& device = *problem.device;
  const Geometry& geometry = plan.geometry;
  const double warp_rows = static_cast<double>(shape.rows) / shape.row_warps;
  const double warp_tokens = static_cast<double>(shape.tokens) / shape.token_warps;
  const double mmas = warp_rows * warp_tokens / 16;
  const double pairs = (warp_rows + warp_tokens) * 2;
  const double copies = (shape.rows + shape.tokens) / (4.0 * shape.team_warps());
  const double issue = pairs * (device.code_target >= 89 ? cycles.pair : cycles.pair_by_hand) + 2 * mmas +
                       copies * cycles.copy + cycles.step;
  const double step = std::max(mmas * cycles.mma, issue);

  // All for the busiest SM.
  const int64_t blocks = cdiv(geometry.blocks, device.sm_count);
  const auto waves = static_cast<double>(cdiv(blocks, geometry.blocks_per_sm));
  const auto stages = static_cast<double>(blocks * cdiv(problem.k, kStageCols));
  const auto stage_rows = static_cast<double>(shape.rows + std::min<int64_t>(problem.m, shape.tokens));
  const double busy = stages * shape.team_warps() * step / kSchedulers;
  const double fed = stages * stage_rows * kStageCols * cycles.stage_byte;
  const double wait = (step * cycles.delay + cycles.stage_trip) / geometry.slots;
  const double latency = waves * (cycles.block + plan.schedule.k_split * cycles.team +
                                  geometry.steps * std::max(step * cycles.delay, wait));

  const auto m = static_cast<double>(problem.m), n = static_cast<double>(problem.n);
  const double dram = ((m + n) * static_cast<double>(problem.k) + 2 * m * n) / memory_bytes_per_cycle(device);
  const double share = static_cast<double>(geometry.blocks) / device.sm_count;
  const double run = plan.schedule.k_split * plan.schedule.prefetch;
  const double lost = cycles.idle_sms * (1 - share / static_cast<double>(blocks)) + cycles.short_run / (run * run);
  const double memory = std::max(dram * (1 + lost), fed);
  const double total = soft_max(memory, soft_max(busy, latency, cycles.warp_overlap), cycles.memory_overlap);
  const char* bound = memory > busy ? "memory" : "instructions";
  const double start = cycles.call + late_share(device, geometry.blocks, geometry.blocks_per_sm) * cycles.setup;
  return {(start + total) / device.clock_ghz * 1e-3,
          latency > 2 * std::max(memory, busy) || total < cycles.call ? "latency" : bound};
}

Cost predict_tiles(const ScaledProblem& problem, const Plan& plan, const ScaledTileCoefficients& cycles) {
  constexpr double kSteps = 4;
  constexpr double kPackedStage = 60, kPackedGroup = 1.6;  // from a few timings: a fit cannot part them from quantizing
  const Summing summing = kernels::scaled_tile_at(plan.geometry.kernel - kernels::kFirstW8a8Kernel).summing;
  const std::array by_summing = {cycles.add, 0.0, cycles.scale, cycles.group * (problem.packed ? kPackedGroup : 1)};
  const kernels::TileWork& work = plan.geometry.work;
  const bool short_box = has_short_box(work, summing == Summing::blocks);
  const double tokens = work.tokens;
  const bool has_two_runs = summing != Summing::fast && tokens > kernels::kTileShapes[1].tokens;
  const double per_stage = cycles.stage + (has_two_runs ? cycles.second_run : 0) + (problem.packed ? kPackedStage : 0);
  const StageCycles stage{.tensor = kSteps * (tokens * cycles.token + cycles.rows),
                          .instructions = per_stage + tokens * by_summing[static_cast<int>(summing)],
                          .waits_for_sums = summing != Summing::fast || problem.packed,
                          .missing_rows = short_box ? 0 : tokens - 1 - (work.m - 1) % work.tokens};
  const double bytes = static_cast<double>(problem.n) * static_cast<double>(problem.k) * cycles.box_byte;
  Cost cost = predict_parts(*problem.device, plan.schedule, plan.geometry, stage, bytes, cycles.parts);
  if (has_two_runs && work.rows == kernels::kWarpgroupRows) cost.us *= 1 + cycles.lone_runs;
  return cost;
}

}  // namespace

Cost predict(const ScaledProblem& problem, const Plan& plan, const Coefficients& cycles) {
  return plan.schedule.tile == 1 ? predict_tiles(problem, plan, cycles.scaled_tile)
                                 : predict_portable(problem, plan, cycles.portable);
}

}  // namespace bitmill::plan
