#include "families/grouped_pipeline.hpp"

#include <algorithm>

#include "plan/pairs.hpp"
#include "steps/experts.hpp"

namespace bitmill::families {
namespace {

// As if the tiles that it expects were the tokens of one product.
Pipeline over_tiles(Pipeline pipeline, const Problem& problem, int width) {
  pipeline.m = expected_tiles(problem, width) * width;
  pipeline.feeds_tma = true;
  return pipeline;
}

}  // namespace

void for_each_grouped_schedule(const Problem& problem, const Pipeline& pipeline, Schedule forced, const Weigh& weigh) {
  constexpr int kStep = kernels::kFragmentTokens;
  if (forced.k_blocks == kFree) forced.k_blocks = 1;
  const auto weigh_width = [&](int width) {
    forced.tokens = width;
    over_tiles(pipeline, problem, width).for_each_schedule(forced, Search::whole, weigh);
  };
  if (forced.tokens != kFree) return weigh_width(forced.tokens);
  // A weight-only tile of the up product costs only the width that its pairs need. Room for more spares a busy expert
  // further tiles, and is free unless it leaves too few stages. The down product's TMA loads the whole width.
  constexpr int kMostFreeWidth = 128;
  for (const kernels::WgmmaShape& shape : pipeline.shapes) {
    const bool is_first = &shape == &pipeline.shapes.front();
    const int most =
        static_cast<int>(std::clamp<int64_t>(round_up(problem.m, shape.step), shape.narrowest(), shape.tokens));
    const int least =
        problem.experts.is_up && !pipeline.is_w8a8 && shape.tokens <= kMostFreeWidth ? most : shape.narrowest();
    for (int width = least; width <= most; width += shape.step) {
      const int needed = width == least ? shape.narrowest() : width;
      if ((is_first && width == least) || needed - 2 * kStep < ample_width(problem) || forced.rows != kFree)
        weigh_width(width);
    }
  }
}

bool lay_out_grouped(const Problem& problem, const Pipeline& pipeline, const Schedule& schedule, Geometry& geometry,
                     Checks& checks) {
  return !checks.fail(schedule.k_blocks != 1, "experts on wgmma do not split K; use k_blocks=1") &&
         !checks.fail(
             !problem.aligned,
             "experts on wgmma need weights that do not gather, and an x whose rows are whole, aligned vectors "
             "of 16 bytes; use tile=0") &&
         over_tiles(pipeline, problem, schedule.tokens).lay_out(schedule, geometry, checks);
}

// The grid does not depend on the ids, and blocks past the last tile end at once.
kernels::PipelineWork grouped_work(const Problem& problem, const Pipeline& pipeline, const Candidate& candidate) {
  const int width = candidate.schedule.tokens;
  kernels::PipelineWork work = over_tiles(pipeline, problem, width).work(candidate.schedule, candidate.geometry);
  work.tiles = work.row_tiles * narrow(steps::slots_of(problem, width));
  work.clusters = std::min(work.tiles, narrow(problem.device->sm_count * candidate.geometry.blocks_per_sm));
  work.token_tiles = pairs_per_expert(problem) < width ? 1 : 2;  // says whether a weight is read again
  return work;
}

kernels::GroupedWork grouped_tensors(const Problem& problem, int width, const Operands& on) {
  const int64_t bytes = dtype_bytes(on.x.dtype);
  const auto x = strided<const std::byte>(on.x);
  return {steps::expert_product(problem, width, on), x.data, narrow(x.row_stride * bytes / kernels::kVectorBytes),
          narrow(on.x.cols * bytes)};
}

}  // namespace bitmill::families
