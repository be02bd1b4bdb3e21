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
  double loaded_token = 0;    // in their down product, for the whole width
  double partial = 0;         // storing an element of that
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
constexpr Coefficients kGroupedCoefficients = {.token = 0.557,
                                               .int4 = 26.3,
                                               .fp4 = 34.3,
                                               .byte = 47.2,
                                               .dense = 21.2,
                                               .scale_block = 0.074,
                                               .stage = 57.9,
                                               .gathered_token = 0.0266,
                                               .loaded_token = 0.066,
                                               .partial = 0.0761,
                                               .pipeline = {.delay = 2.62,
                                                            .stage_byte = 0.00688,
                                                            .stage_trip = 1370,
                                                            .call = 299,
                                                            .setup = 276,
                                                            .raster = 149,
                                                            .tile = 14.3,
                                                            .output = 0.301,
                                                            .cluster = 1050,
                                                            .sent = 0.34,
                                                            .idle_sms = 0.171,
                                                            .step_overlap = 1.7,
                                                            .memory_overlap = 18.3}};
constexpr Coefficients kGroupedW8a8Coefficients = {.token = 0.405,
                                                   .int4 = 39.4,
                                                   .fp4 = 38.1,
                                                   .byte = 13.7,
                                                   .scale_block = 0.663,
                                                   .stage = 19.6,
                                                   .gathered_token = 0.0727,
                                                   .loaded_token = 0.03,
                                                   .partial = 0.0512,
                                                   .pipeline = {.delay = 7.21,
                                                                .stage_byte = 0.00087,
                                                                .stage_trip = 5920,
                                                                .call = 62.7,
                                                                .setup = 68.7,
                                                                .raster = 19.6,
                                                                .tile = 2.47,
                                                                .output = 0.213,
                                                                .cluster = 1050,
                                                                .sent = 0.34,
                                                                .idle_sms = 0.171,
                                                                .step_overlap = 2.03,
                                                                .memory_overlap = 11.5}};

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
  const double split_slowdown = problem.has_experts() ? 4 : 2;  // estimates, for groups that end within an instruction
  const Layout& layout = problem.layout();
  const Codes codes = layout.format.codes;
  const double steps = candidate.schedule.fp8 == 1 ? 4 : tile_cols(codes) / double{kFragmentCols};
  const double decode = by_width(codes, cycles.int4, cycles.fp4, cycles.byte, cycles.dense);
  const double slowdown = layout.group % kFragmentCols == 0 ? 1 : split_slowdown;
  const double tokens = multiplied_tokens(problem, candidate);
  const double of_x =
      problem.experts.is_up ? tokens * cycles.gathered_token : candidate.schedule.tokens * cycles.loaded_token;
  const double loading = of_x * kernels::kWarpgroupRows / candidate.schedule.rows;
  const StageCycles stage{.tensor = steps * tokens * cycles.token * (problem.has_experts() ? slowdown : 1),
                          .instructions = steps * (decode * slowdown + loading) +
                                          scale_blocks_per_tile(layout) * cycles.scale_block + cycles.stage};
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
