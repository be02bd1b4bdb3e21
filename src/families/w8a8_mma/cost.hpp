// The cost model of the 8-bit kernel on mma.sync.
#pragma once

#include <algorithm>
#include <span>

#include "families/common.hpp"
#include "families/w8a8_mma/specs.hpp"

namespace bitmill::families::w8a8_mma {

// Times are in SM cycles. The fit saw only the narrow shapes, so what sets the wide ones apart (mma, the pairs and
// stage_byte) comes from instruction counts and data rates.
struct Coefficients {
  // These keep a scheduler busy, in each step of a warp.
  double mma = 8;
  double pair = 2, pair_by_hand = 6;  // converting two codes
  double copy = 11.7;
  double step = 208;
  double delay = 1.69;  // how much longer than its instructions a lone warp takes

  double stage_byte = 0.02;  // from the L2 cache to an SM
  double stage_trip = 560;
  double call = 637;
  double setup = 289;  // hidden when the previous kernel leaves room
  double block = 2950;
  double team = 130;

  double short_run = 1.46;  // what DRAM loses where a block asks for just one step of each row at a time

  // These mean what they do in stream/cost.hpp.
  double idle_sms = 0.664;
  double warp_overlap = 1.7, memory_overlap = 2.83;
};

inline bool agrees(const kernels::W8a8MmaShape& spec, const Schedule& schedule) {
  const auto allows = [](int forced, int value) { return forced == kFree || forced == value; };
  return allows(schedule.rows, spec.rows) && allows(schedule.tokens, spec.tokens);
}

inline std::span<const kernels::W8a8MmaShape> shapes_of(const Problem& problem) {
  if (problem.quantizes()) return kernels::kPackedMmaShapes;
  return kernels::kW8a8MmaShapes;
}

// The schedule must name a kernel that exists.
inline kernels::W8a8MmaSpec spec_of(const Problem& problem, const Schedule& schedule) {
  return {byte_weights_of(problem).value_or(kernels::ByteWeights{}),
          *std::ranges::find_if(shapes_of(problem), [&](const auto& shape) { return agrees(shape, schedule); })};
}

inline Cost predict(const Problem& problem, const Candidate& candidate, const Coefficients& cycles) {
  const auto [weights, shape] = spec_of(problem, candidate.schedule);
  const Device& device = *problem.device;
  const Geometry& geometry = candidate.geometry;
  const double warp_rows = static_cast<double>(shape.rows) / shape.row_warps;
  const double warp_tokens = static_cast<double>(shape.tokens) / shape.token_warps;
  const double mmas = warp_rows * warp_tokens / (weights.integers ? 32 : 16);
  const double pairs =
      weights.integers ? mmas + (weights.has_nibbles() ? 2 * warp_rows : 0) : (warp_rows + warp_tokens) * 2;
  const double copies = (shape.rows + shape.tokens) / (4.0 * shape.team_warps());
  const double issue = pairs * (device.code_target >= 89 || weights.integers ? cycles.pair : cycles.pair_by_hand) +
                       2 * mmas + copies * cycles.copy + cycles.step;
  const double step = std::max(mmas * cycles.mma, issue);

  // What follows is for the busiest SM.
  const int64_t blocks = cdiv(geometry.blocks, device.sm_count);
  const auto waves = static_cast<double>(cdiv(blocks, geometry.blocks_per_sm));
  const auto stages = static_cast<double>(blocks * cdiv(problem.layout().k, kernels::kStageCols));
  const auto stage_rows = static_cast<double>(shape.rows + std::min<int64_t>(problem.m, shape.tokens));
  const double busy = stages * shape.team_warps() * step / kSchedulers;
  const double fed = stages * stage_rows * kernels::kStageCols * cycles.stage_byte;
  const double wait = (step * cycles.delay + cycles.stage_trip) / geometry.stages;
  const double latency = waves * (cycles.block + candidate.schedule.k_split * cycles.team +
                                  geometry.steps * std::max(step * cycles.delay, wait));

  const auto m = static_cast<double>(problem.m), n = static_cast<double>(problem.layout().n);
  const double dram = ((m + n) * static_cast<double>(problem.layout().k) + 2 * m * n) / memory_bytes_per_cycle(device);
  const double share = static_cast<double>(geometry.blocks) / device.sm_count;
  const double run = candidate.schedule.k_split * candidate.schedule.prefetch;
  const double lost = cycles.idle_sms * (1 - share / static_cast<double>(blocks)) + cycles.short_run / (run * run);
  const double memory = std::max(dram * (1 + lost), fed);
  const double total = soft_max(memory, soft_max(busy, latency, cycles.warp_overlap), cycles.memory_overlap);
  const char* bound = memory > busy ? "memory" : "instructions";
  const double start = cycles.call + late_share(device, geometry.blocks, geometry.blocks_per_sm) * cycles.setup;
  return {(start + total) / device.clock_ghz * 1e-3,
          latency > 2 * std::max(memory, busy) || total < cycles.call ? "latency" : bound};
}

}  // namespace bitmill::families::w8a8_mma
