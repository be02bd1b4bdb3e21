// The cost model of the wgmma kernels on a packed weight.
#pragma once

#include <algorithm>

#include "device/pipeline/shapes.hpp"
#include "families/pipeline_cost.hpp"
#include "plan/pairs.hpp"

namespace bitmill::families::wgmma {

struct Coefficients {
  // One warpgroup's instruction: 64 rows by 16 of K.
  double token = 0.387;  // on the tensor cores
  double int4 = 33.5, fp4 = 30.9, byte = 41.8, dense = 20;
  double scale_block = 2;  // reading a group's scales
  double stage = 58.7;
  double gathered_token = 0;  // in the experts' up product
  double partial = 0;         // storing an element of their down product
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

// For the grouped kernels, weight-only and W8A8.
constexpr Coefficients kGroupedCoefficients = {.token = 0.458,
                                               .int4 = 26.7,
                                               .fp4 = 37.8,
                                               .byte = 49,
                                               .dense = 20.7,
                                               .scale_block = 0.222,
                                               .stage = 80.8,
                                               .gathered_token = 0.0463,
                                               .partial = 0.165,
                                               .pipeline = {.delay = 2.39,
                                                            .stage_byte = 0.00432,
                                                            .stage_trip = 1920,
                                                            .call = 238,
                                                            .setup = 1080,
                                                            .raster = 406,
                                                            .tile = 387,
                                                            .output = 0.451,
                                                            .cluster = 1050,
                                                            .sent = 0.34,
                                                            .idle_sms = 0.171,
                                                            .step_overlap = 1.8,
                                                            .memory_overlap = 28}};
constexpr Coefficients kGroupedW8a8Coefficients = {.token = 0.224,
                                                   .byte = 4.63,
                                                   .scale_block = 0.222,
                                                   .stage = 6.53,
                                                   .gathered_token = 0.368,
                                                   .partial = 0.0111,
                                                   .pipeline = {.delay = 4.5,
                                                                .stage_byte = 0.012,
                                                                .stage_trip = 5500,
                                                                .call = 188,
                                                                .setup = 206,
                                                                .raster = 58.7,
                                                                .tile = 7.4,
                                                                .output = 0.0895,
                                                                .cluster = 1050,
                                                                .sent = 0.34,
                                                                .idle_sms = 0.171,
                                                                .step_overlap = 1.76,
                                                                .memory_overlap = 2.47}};

// The instructions of a grouped kernel are as wide as its tile's pairs need, in steps. W8A8 has only the widest four.
inline double multiplied_tokens(const Problem& problem, const Candidate& candidate) {
  const int width = candidate.schedule.tokens;
  if (!problem.has_experts()) return width;
  const auto& shape =
      *std::ranges::find_if(kernels::kWgmmaShapes, [&](const auto& each) { return each.has_width(width); });
  const double pairs = expected_pairs(problem) / static_cast<double>(candidate.geometry.token_blocks);
  return std::clamp<double>(pairs + shape.step / 2.0, candidate.schedule.fp8 == 1 ? shape.narrowest() : shape.step,
                            width);
}

inline Cost predict(const Problem& problem, const Candidate& candidate, const Coefficients& cycles) {
  constexpr double kExactSlowdown = 4;  // an estimate, for groups that end within an instruction
  const Layout& layout = problem.layout();
  const Codes codes = layout.format.codes;
  const double steps = tile_cols(codes) / double{kFragmentCols};
  const double decode = by_width(codes, cycles.int4, cycles.fp4, cycles.byte, cycles.dense);
  const double slowdown = layout.group % kFragmentCols == 0 ? 1 : kExactSlowdown;
  const double tokens = multiplied_tokens(problem, candidate);
  const double gathering =
      problem.experts.is_up ? tokens * cycles.gathered_token * kernels::kWarpgroupRows / candidate.schedule.rows : 0;
  const StageCycles stage{
      .tensor = steps * tokens * cycles.token * slowdown,
      .instructions = steps * (decode + gathering) + scale_blocks_per_tile(layout) * cycles.scale_block + cycles.stage};
  PipelineCoefficients pipeline = cycles.pipeline;
  auto bytes = static_cast<double>(layout.bytes);
  if (problem.has_experts()) {
    const auto row_bytes = static_cast<double>(problem.experts.is_up ? layout.n : (layout.n + layout.k) * 2);
    bytes = bytes * expected_experts(problem) + row_bytes * expected_pairs(problem);
    pipeline.output = (problem.experts.is_up ? pipeline.output : cycles.partial) * tokens / candidate.schedule.tokens;
  }
  return predict_pipeline(*problem.device, candidate, stage, bytes, pipeline);
}

}  // namespace bitmill::families::wgmma
