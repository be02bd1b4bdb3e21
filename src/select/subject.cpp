#include "select/subject.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace bitmill::select {
namespace {

using kernels::Summing;

// In the order of kOperations.
constexpr std::array<std::optional<Summing>, 4> kMatmulSummings = {std::nullopt, Summing::rows, Summing::fast,
                                                                   Summing::groups};
constexpr size_t kScaledMm = kMatmulSummings.size();
constexpr size_t kInvariant = kOperations.size() - 1;

}  // namespace

Subject subject_of(const plan::Problem& problem) {
  const Layout& layout = problem.layout;
  const auto operation = std::ranges::find(kMatmulSummings, problem.fp8) - kMatmulSummings.begin();
  return {kOperations.at(problem.invariant ? kInvariant : operation), format_name(layout.format), layout.n, layout.k};
}

Subject subject_of(const plan::ScaledProblem& problem) {
  if (problem.block_scales) return {kOperations[kScaledMm], "fp8-block", problem.n, problem.k};
  return {kOperations[kScaledMm + (problem.fast_accumulation ? 1 : 0)],
          problem.tensor_scales ? "fp8-tensor" : "fp8-channel", problem.n, problem.k};
}

AnyProblem problem_of(const Subject& subject, int64_t m, const plan::Device& device) {
  const size_t operation = std::ranges::find(kOperations, subject.operation) - kOperations.begin();
  if (operation == kOperations.size()) reject("this build has no operation \"", subject.operation, "\"");
  const Layout layout =
      make_layout(parse_format(subject.format, BITMILL_DEFAULT_DTYPE, BITMILL_DEFAULT_DTYPE), subject.n, subject.k);
  if (operation >= kScaledMm && operation != kInvariant) {
    return plan::ScaledProblem{.m = m,
                               .n = layout.n,
                               .k = layout.k,
                               .block_scales = has_block_scales(layout),
                               .tensor_scales = layout.format.sharing == Sharing::tensor,
                               .has_boxes = layout.k % kernels::kVectorBytes == 0,
                               .fast_accumulation = operation > kScaledMm,
                               .device = &device,
                               .forced = {}};
  }
  const std::optional<Summing> fp8 = kMatmulSummings[operation == kInvariant ? 0 : operation];
  if (fp8 && layout.format.codes != Codes::e4m3) reject(subject.operation, " needs an FP8 weight");
  return plan::Problem{.layout = layout,
                       .m = m,
                       .device = &device,
                       .workspace_bytes = SIZE_MAX,
                       .forced = {},
                       .fp8 = fp8,
                       .invariant = operation == kInvariant};
}

std::string to_text(const Subject& subject) {
  return text(subject.operation, ' ', subject.format, " N=", subject.n, " K=", subject.k);
}

}  // namespace bitmill::select
