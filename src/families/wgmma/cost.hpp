// The cost model of the wgmma kernels on a packed weight.
#pragma once

#include "families/pipeline_cost.hpp"

namespace bitmill::families::wgmma {

struct Coefficients {
  // One warpgroup's instruction: 64 rows by 16 of K.
  double token = 0.387;  // on the tensor cores
  double int4 = 33.5, fp4 = 30.9, byte = 41.8, dense = 20;
  double scale_block = 2;  // reading a group's scales
  double stage = 58.7;
  PipelineCoefficients pipeline = {.delay = 1.64,
                                   .stage_byte = 0.004,
                                   .stage_trip = 1050,
                                   .call = 1690,
                                   .setup = 1850,
                                   .raster = 527,
                                   .tile = 66.7,
                                   .output = 0.0721,
                                   .cluster = 1050,
                                   .sent = 0.34,
                                   .idle_sms = 0.171,
                                   .step_overlap = 1.6,
                                   .memory_overlap = 3.11};
};

inline Cost predict(const Problem& problem, const Candidate& candidate, const Coefficients& cycles) {
  constexpr double kExactSlowdown = 4;  // an estimate, for groups that end within an instruction
  const Layout& layout = problem.layout();
  const Codes codes = layout.format.codes;
  const double steps = tile_cols(codes) / double{kFragmentCols};
  const double decode = by_width(codes, cycles.int4, cycles.fp4, cycles.byte, cycles.dense);
  const double slowdown = layout.group % kFragmentCols == 0 ? 1 : kExactSlowdown;
  const StageCycles stage{
      .tensor = steps * candidate.schedule.tokens * cycles.token * slowdown,
      .instructions = steps * decode + scale_blocks_per_tile(layout) * cycles.scale_block + cycles.stage};
  return predict_pipeline(*problem.device, candidate, stage, static_cast<double>(layout.bytes), cycles.pipeline);
}

}  // namespace bitmill::families::wgmma
