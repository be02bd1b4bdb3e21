#include "select/subject.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace bitmill::select {
namespace {

using plan::Fp8;

// The first of kOperations are in the order of Fp8.
constexpr size_t kScaledMm = 4, kInvariant = kOperations.size() - 1;

}  // namespace

Subject subject_of(const plan::Problem& problem) {
  const plan::Options& options = problem.options;
  const Layout& layout = problem.layout();
  size_t operation = options.invariant ? kInvariant : static_cast<size_t>(options.fp8);
  if (problem.operation == plan::Operation::scaled_mm) operation = kScaledMm + (options.fp8 == Fp8::fast ? 1 : 0);
  return {kOperations.at(operation), format_name(layout.format), layout.n, layout.k};
}

plan::Problem problem_of(const Subject& subject, int64_t m, const plan::Device& device) {
  const size_t operation = std::ranges::find(kOperations, subject.operation) - kOperations.begin();
  if (operation == kOperations.size()) reject("this build has no operation \"", subject.operation, "\"");
  const Format format = parse_format(subject.format, BITMILL_DEFAULT_DTYPE, BITMILL_DEFAULT_DTYPE);
  plan::Problem problem{.weight = {make_layout(format, subject.n, subject.k)},
                        .m = m,
                        .dtype = plan::usual_dtype(format),
                        .device = &device,
                        .options = {.fp8 = operation < kScaledMm ? static_cast<Fp8>(operation) : Fp8::none,
                                    .invariant = operation == kInvariant},
                        .scratch_bytes = SIZE_MAX};
  if (problem.quantizes() && format.codes != Codes::e4m3) reject(subject.operation, " needs an FP8 weight");
  return operation < kScaledMm || operation == kInvariant ? problem
                                                          : plan::as_scaled_mm(problem, operation > kScaledMm);
}

std::string to_text(const Subject& subject) {
  return text(subject.operation, ' ', subject.format, " N=", subject.n, " K=", subject.k);
}

}  // namespace bitmill::select
