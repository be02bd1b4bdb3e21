// The cost model of the W8A8 wgmma kernels.
#pragma once

#include <algorithm>
#include <array>

#include "families/pipeline_cost.hpp"
#include "families/w8a8_wgmma/launch.hpp"

namespace bitmill::families::w8a8_wgmma {

// Whether the last tokens get a TMA tile of their own size. With multicast, two blocks each load half of a whole one.
inline bool has_short_tile(const Candidate& candidate) {
  return candidate.geometry.swap_ab || candidate.schedule.pair != 1;
}

struct Coefficients {
  double token = 0.413, rows = 1.44;                  // on the tensor cores, for 32 of K
  double add = 0.0167, scale = 0.128, group = 0.705;  // per token and stage, for each way of promoting
  double stage = 141, second_interval = 119;
  double rescale = 0;                     // per token and stage
  double int4 = 0, mxfp4 = 0, nvfp4 = 0;  // for decoding a stage
  double lone_intervals =
      0.08;                // what a call loses where no other warpgroup fills the gap between two promotion intervals
  double tma_byte = 1.08;  // what a byte of a TMA tile costs DRAM, against one of a long read
  PipelineCoefficients pipeline = {.delay = 2.44,
                                   .stage_byte = 0.00664,
                                   .stage_trip = 50,
                                   .l2_byte = 0.0129,
                                   .missing_row = 3.13,
                                   .call = 1040,
                                   .setup = 1510,
                                   .raster = 925,
                                   .tile = 107,
                                   .output = 0.17,
                                   .buffered = 0.0911,
                                   .multicast = 2620,
                                   .cluster = 1340,
                                   .rank = 20,
                                   .sent = 0.462,
                                   .idle_sms = 0.528,
                                   .memory_trip = 905,
                                   .prefetched = 0.225,
                                   .step_overlap = 2.6,
                                   .memory_overlap = 16};
};

constexpr Coefficients kPackedCoefficients = {.token = 0.32,
                                              .rows = 2.53,
                                              .add = 0.667,
                                              .group = 1.46,
                                              .stage = 181,
                                              .second_interval = 21.6,
                                              .rescale = 0.48,
                                              .int4 = 45,
                                              .mxfp4 = 31.3,
                                              .nvfp4 = 230,
                                              .lone_intervals = 0.0089,
                                              .tma_byte = 1.17,
                                              .pipeline = {.delay = 1.89,
                                                           .stage_byte = 0.00221,
                                                           .stage_trip = 340,
                                                           .l2_byte = 0.00964,
                                                           .missing_row = 2.37,
                                                           .call = 1670,
                                                           .setup = 1020,
                                                           .raster = 552,
                                                           .tile = 963,
                                                           .output = 0.253,
                                                           .buffered = 0.119,
                                                           .multicast = 2480,
                                                           .cluster = 188,
                                                           .rank = 115,
                                                           .sent = 0.506,
                                                           .idle_sms = 0.0587,
                                                           .memory_trip = 1580,
                                                           .prefetched = 0.528,
                                                           .step_overlap = 2.54,
                                                           .memory_overlap = 144}};

inline Cost predict(const Problem& problem, const Candidate& candidate, const Coefficients& cycles) {
  using kernels::Summing;
  constexpr double kSteps = 4;
  const Schedule& schedule = candidate.schedule;
  const int tokens = candidate.geometry.swap_ab ? schedule.rows : schedule.tokens;  // as the kernel sees them
  const int rows = candidate.geometry.swap_ab ? schedule.tokens : schedule.rows;
  const auto is_wide_enough = [&](const kernels::WgmmaShape& shape) { return shape.tokens >= tokens; };
  const auto kernel =
      spec_of(problem, candidate.geometry.swap_ab, *std::ranges::find_if(kernels::kWgmmaShapes, is_wide_enough));
  const std::array promotion = {cycles.add, 0.0, cycles.scale, cycles.group, cycles.rescale};  // by Summing
  const std::array decoding = {0.0, 0.0, cycles.int4, cycles.mxfp4, cycles.nvfp4};             // by ByteSource
  const bool promotes = kernel.summing != Summing::fast && kernel.summing != Summing::rescaled;
  const bool has_two_intervals = promotes && tokens > kernels::kWgmmaShapes[1].tokens;
  const double per_stage = cycles.stage + (has_two_intervals ? cycles.second_interval : 0) +
                           decoding.at(static_cast<int>(kernel.weights.source));
  const int64_t missing_rows = has_short_tile(candidate) ? 0 : round_up(problem.m, tokens) - problem.m;
  const StageCycles stage{.tensor = kSteps * (tokens * cycles.token + cycles.rows),
                          .instructions = per_stage + tokens * promotion[static_cast<int>(kernel.summing)],
                          .waits_for_acc = kernel.summing != Summing::fast,
                          .missing_rows = static_cast<double>(missing_rows)};
  const double bytes = static_cast<double>(problem.layout().bytes) * cycles.tma_byte;
  Cost cost = predict_pipeline(*problem.device, candidate, stage, bytes, cycles.pipeline);
  if (has_two_intervals && rows == kernels::kWarpgroupRows) cost.us *= 1 + cycles.lone_intervals;
  return cost;
}

}  // namespace bitmill::families::w8a8_wgmma
