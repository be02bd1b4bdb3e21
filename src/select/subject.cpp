#include "select/subject.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/words.hpp"
#include "device/pairs.hpp"

namespace bitmill::select {
namespace {

using plan::A8;

// The first of kOperations are in the order of A8.
constexpr size_t kScaledMm = 5, kInvariant = kOperations.size() - 1;
constexpr std::string_view kMatmul = "matmul", kExpertsUp = "experts-up", kExpertsDown = "experts-down";

std::string experts_operation(const plan::Experts& experts, std::string_view as_matmul) {
  return text(experts.is_up ? kExpertsUp : kExpertsDown, as_matmul.substr(kMatmul.size()), '/', experts.top_k, "-of-",
              experts.known, experts.routed != experts.known ? text('/', experts.routed, "-here") : "",
              experts.shared > 0 ? text('/', experts.shared, "-shared") : "");
}

// The inverse, which returns the operation as matmul's. Any other text gives none of kOperations.
std::string read_experts_operation(std::string_view operation, plan::Experts& experts) {
  const std::vector<std::string_view> parts = split(operation, '/');
  experts.is_up = operation.starts_with(kExpertsUp);
  for (const std::string_view part : parts) {
    const std::vector<std::string_view> words = split(part, '-');
    const int number = words.empty() ? 0 : parse_int(words.front()).value_or(0);
    if (words.size() == 3 && words[1] == "of") {
      experts.top_k = number;
      experts.routed = experts.known = parse_int(words[2]).value_or(0);
    }
    if (part.ends_with("-here")) experts.routed = number;
    if (part.ends_with("-shared")) experts.shared = number;
  }
  const bool fits = std::min({experts.top_k, experts.known, experts.routed}) > 0 &&
                    int64_t{experts.top_k} + experts.shared <= kernels::kMostTopK &&
                    int64_t{experts.routed} + experts.shared <= kernels::kMostExperts;
  return fits ? text(kMatmul, parts.front().substr((experts.is_up ? kExpertsUp : kExpertsDown).size())) : "";
}

}  // namespace

bool Subject::has_experts() const { return operation.starts_with(kExpertsUp) || operation.starts_with(kExpertsDown); }

Subject subject_of(const plan::Problem& problem) {
  const plan::Options& options = problem.options;
  const Layout& layout = problem.layout();
  size_t operation = options.invariant ? kInvariant : static_cast<size_t>(options.a8);
  if (problem.operation == plan::Operation::scaled_mm) operation = kScaledMm + (options.a8 == A8::fast ? 1 : 0);
  const char* name = kOperations.at(operation);
  return {problem.has_experts() ? experts_operation(problem.experts, name) : name, format_name(layout.format), layout.n,
          layout.k};
}

plan::Problem problem_of(const Subject& subject, int64_t m, const plan::Device& device) {
  plan::Experts experts;
  const std::string name =
      subject.has_experts() ? read_experts_operation(subject.operation, experts) : subject.operation;
  const size_t operation = std::ranges::find(kOperations, name) - kOperations.begin();
  if (operation == kOperations.size()) reject("this build has no operation \"", subject.operation, "\"");
  const Format format = parse_format(subject.format, BITMILL_DEFAULT_DTYPE, BITMILL_DEFAULT_DTYPE);
  plan::Problem problem{.weight = {make_layout(format, subject.n, subject.k)},
                        .m = m,
                        .dtype = plan::usual_dtype(format),
                        .device = &device,
                        .options = {.a8 = operation < kScaledMm ? static_cast<A8>(operation) : A8::none,
                                    .invariant = operation == kInvariant},
                        .scratch_bytes = SIZE_MAX};
  if (problem.quantizes()) check_takes_codes(format, problem.options.x_codes());
  if (subject.has_experts()) return plan::as_expert_product(problem, experts);
  return operation < kScaledMm || operation == kInvariant ? problem
                                                          : plan::as_scaled_mm(problem, operation > kScaledMm);
}

std::string to_text(const Subject& subject) {
  return text(subject.operation, ' ', subject.format, " N=", subject.n, " K=", subject.k);
}

}  // namespace bitmill::select
