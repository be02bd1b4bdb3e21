#include "steps/experts.hpp"

#include <algorithm>
#include <string>

#include "families/common.hpp"
#include "plan/pairs.hpp"
#include "steps/expert_params.hpp"
#include "steps/params.hpp"

namespace bitmill::steps {
namespace {

using families::narrow;
using plan::Operands;
using plan::Problem;

kernels::Kernel sorter() {
  return kernel_of(kernels::Single<kernels::SortParams>{}, "sort-pairs", kernels::kStepRegisters);
}

kernels::Kernel combiner(kernels::Activations type) {
  return kernel_of(kernels::PerType<kernels::CombineParams>{type}, std::string("combine/") + families::name_of(type),
                   kernels::kStepRegisters);
}

}  // namespace

int64_t slots_of(const Problem& problem, int width) {
  return sorts_pairs(problem) ? problem.pairs() / tile_capacity(problem, width) + problem.experts.count
                              : problem.pairs();
}

kernels::PairTiles pair_tiles(const Problem& problem, int width, const Operands& on) {
  return {sorts_pairs(problem) ? on.experts->tiles : nullptr, on.experts->sorted_pairs,
          narrow(tile_capacity(problem, width)), narrow(slots_of(problem, width))};
}

kernels::ExpertIds expert_ids(const Problem& problem, const Operands& on) {
  const auto [data, row_stride, col_stride] = families::strided<const std::byte>(on.experts->ids);
  const int64_t bytes = dtype_bytes(on.experts->ids.dtype);
  return {.ids = data,
          .row_bytes = row_stride * bytes,
          .col_bytes = col_stride * bytes,
          .map = families::strided<const int32_t>(on.experts->map),
          .top_k = narrow(problem.experts.top_k),
          .pairs = narrow(problem.pairs()),
          .known = narrow(problem.experts.known),
          .experts = narrow(problem.experts.count),
          .wide = bytes == sizeof(int64_t)};
}

plan::Step sort_pairs(const Problem& problem, int width) {
  constexpr int64_t kWarpPairs = int64_t{4} * kernels::kWarpLanes, kMostWarps = 32;
  const uint32_t threads = narrow(std::min(cdiv(problem.pairs(), kWarpPairs), kMostWarps)) * kernels::kWarpLanes;
  const kernels::Launch launch{.kernel = sorter(),
                               .grid = {narrow(problem.experts.count), 1, 1},
                               .block = {threads, 1, 1},
                               .shared_bytes = 2 * kernels::kSharedLine};
  return families::step_of(launch, [=](const Operands& on) {
    return kernels::SortParams{expert_ids(problem, on), pair_tiles(problem, width, on), threads};
  });
}

plan::Step combine(const Problem& problem) {
  const uint32_t n = narrow(problem.layout().n);
  const kernels::Launch launch{
      .kernel = combiner(families::activations_of(problem.dtype)),
      .grid = {cdiv(n, kernels::kCombineThreads * kernels::kCombineCols), narrow(problem.m), 1},
      .block = {kernels::kCombineThreads, 1, 1},
      .shared_bytes = 2 * kernels::kMostTopK * sizeof(float)};
  return families::step_of(launch, [=](const Operands& on) {
    using families::matrix_of;
    return kernels::CombineParams{
        .ids = expert_ids(problem, on),
        .weights = on.experts->weights_on_input ? kernels::Matrix{} : matrix_of(on.experts->weights),
        .partials = matrix_of(on.x),
        .y = matrix_of(on.y),
        .residual = matrix_of(on.residual),
        .n = n};
  });
}

std::vector<kernels::Kernel> expert_kernels() {
  return {sorter(), combiner(kernels::Activations::f16), combiner(kernels::Activations::bf16)};
}

}  // namespace bitmill::steps
