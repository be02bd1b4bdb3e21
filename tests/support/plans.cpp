#include "support/plans.hpp"

#include <utility>

#include "support/status.hpp"

namespace bitmill::tests {

CProblem::CProblem(Question question)
    : question_(std::move(question)),
      spec_(question_.format.spec(question_.shape.n, question_.shape.k)),
      problem_{.size = sizeof(problem_),
               .weight = &spec_,
               .m = question_.shape.m,
               .dtype = question_.dtype,
               .device = question_.device.c_str(),
               .schedule = question_.schedule.empty() ? nullptr : question_.schedule.c_str(),
               .workspace_bytes = question_.workspace_bytes,
               .operation = question_.operation,
               .fast_accumulation = question_.fast_accumulation ? 1 : 0,
               .unaligned = question_.unaligned ? 1 : 0,
               .activations = question_.activations,
               .policy = question_.policy,
               .invariant = question_.invariant ? 1 : 0,
               .norm = question_.fusing.norm ? 1 : 0,
               .gate = question_.fusing.gate,
               .residual = question_.fusing.residual ? 1 : 0,
               .out_dtype = question_.out_dtype,
               .follows = question_.follows ? 1 : 0,
               .gate_limit = 0,
               .experts = question_.experts.count,
               .shared = question_.experts.shared,
               .top_k = question_.experts.top_k,
               .mapped_ids = question_.experts.mapped_ids} {}

bitmill_plan route_for(const Question& question) {
  auto plan = sized<bitmill_plan>();
  size_t count = 0;
  check(bitmill_explain(&CProblem(question).problem(), &plan, 1, &count));
  return plan;
}

std::vector<bitmill_plan> plans_for(const Question& question) {
  const CProblem asked(question);
  const bitmill_problem& problem = asked.problem();
  size_t count = 0;
  const bitmill_status status = bitmill_explain(&problem, nullptr, 0, &count);
  if (status == BITMILL_INVALID_ARGUMENT) return {};
  check(status);
  std::vector<bitmill_plan> plans(count, sized<bitmill_plan>());
  check(bitmill_explain(&problem, plans.data(), plans.size(), &count));
  return plans;
}

std::vector<bitmill_step> steps_for(const Question& question) {
  const CProblem asked(question);
  size_t count = 0;
  check(bitmill_explain_steps(&asked.problem(), nullptr, 0, &count));
  std::vector<bitmill_step> steps(count, sized<bitmill_step>());
  check(bitmill_explain_steps(&asked.problem(), steps.data(), steps.size(), &count));
  return steps;
}

bool has_wgmma_kernels(int device) {
  return device != BITMILL_CPU &&
         !plans_for({{"nvfp4"}, {1, 1, 16}, "cuda:" + std::to_string(device), "tile=1"}).empty();
}

std::vector<std::string> families(int device) {
  if (has_wgmma_kernels(device)) return {"tile=0", "tile=1"};
  return {""};
}

bool may_run_wgmma(int device, int64_t m, const std::string& schedule) {
  constexpr int64_t kMostStreamOnlyTokens = 16;
  if (schedule.starts_with("tile=0") || (schedule.empty() && m <= kMostStreamOnlyTokens)) return false;
  return has_wgmma_kernels(device);
}

bool has_knob(const bitmill_plan& plan, const std::string& name) {
  return std::string(1, ',').append(plan.schedule).find(std::string(1, ',').append(name).append("=")) !=
         std::string::npos;
}

int knob(const bitmill_plan& plan, const std::string& name) {
  const std::string schedule = std::string(1, ',').append(plan.schedule);
  const size_t at = schedule.find(std::string(1, ',').append(name).append("="));
  if (at == std::string::npos) throw std::runtime_error("no " + name + " in " + plan.schedule);
  return std::stoi(schedule.substr(at + name.size() + 2));
}

}  // namespace bitmill::tests
