// bitmill_explain: a problem's route, its launches and the other candidates, with no weight and no GPU needed.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "abi/problem.hpp"
#include "ops/product.hpp"
#include "select/selector.hpp"

namespace bitmill::abi {
namespace {

std::pair<plan::Problem, select::Decision> decide(const bitmill_problem* asked) {
  const bitmill_problem given = read_sized(asked, "problem");
  const plan::Problem problem = read_problem(given);
  select::Settings settings = problem.options.forced != plan::Schedule{} ? select::Settings{} : *select::settings();
  if (given.policy != nullptr) settings.policy = select::parse_policy(given.policy);
  return {problem, select::decide(problem, settings)};
}

// Names the kernel of the body's product alone, with no fusions.
std::string kernel_name(plan::Problem problem, const plan::Candidate& candidate) {
  problem.m = plan::body_tokens(problem.m, candidate);
  problem.options = {.a8 = problem.options.a8, .invariant = problem.options.invariant};
  const std::vector<plan::Step> steps = candidate.family->steps(problem, candidate);
  const kernels::Kernel &first = steps.front().launch.kernel, &last = steps.back().launch.kernel;
  return first.code != nullptr && last.code == nullptr ? first.name + '+' + last.name : first.name;
}

bitmill_plan report(const plan::Problem& problem, const select::Decision& decision) {
  const plan::Candidate& candidate = decision.candidate;
  const plan::Geometry& geometry = candidate.geometry;
  bitmill_plan result{};
  write_text(result.schedule, plan::to_text(candidate.schedule));
  write_text(result.kernel, kernel_name(problem, candidate));
  write_text(result.chosen_by, decision.chosen_by);
  write_text(result.reason, decision.reason);
  write_text(result.bound, candidate.cost.bound);
  result.blocks = geometry.blocks;
  result.threads = geometry.threads;
  result.shared_bytes = static_cast<int32_t>(geometry.shared_bytes);
  result.blocks_per_sm = geometry.blocks_per_sm;
  // A persistent block takes several turns.
  const int64_t turns = geometry.row_blocks * geometry.token_blocks * std::max(candidate.schedule.k_blocks, 1);
  result.waves = static_cast<double>(turns) / (geometry.blocks_per_sm * problem.device->sm_count);
  result.predicted_us = candidate.cost.us;
  if (!problem.has_experts()) result.workspace_bytes = plan::Workspace(problem).staged_bytes() + geometry.scratch_bytes;
  return result;
}

}  // namespace

bitmill_step report_step(const plan::Step& step) {
  const kernels::Launch& launch = step.launch;
  const bool is_ours = launch.kernel.code != nullptr;
  bitmill_step result{};
  write_text(result.kernel, launch.kernel.name);
  write_text(result.schedule, plan::to_text(step.schedule));
  result.first_token = step.first_token;
  result.tokens = step.tokens;
  result.blocks = is_ours ? int64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2] : 0;
  result.threads = static_cast<int32_t>(is_ours ? launch.block[0] * launch.block[1] * launch.block[2] : 0);
  result.shared_bytes = static_cast<int32_t>(launch.shared_bytes);
  return result;
}

}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_explain(const bitmill_problem* problem, bitmill_plan* plans, size_t capacity, size_t* count) {
  return abi::guarded([&] {
    const auto [known, chosen] = abi::decide(problem);
    const char* chosen_by = known.options.forced != plan::Schedule{} ? "caller" : "cost model";
    std::vector all = {chosen};
    for (const plan::Candidate& other : plan::candidates(known)) {
      if (differing_keys(other.schedule, chosen.candidate.schedule) > 0) all.push_back({other, chosen_by, ""});
    }
    abi::write_list(plans, capacity, "plans", count, all.size(),
                    [&, &of = known](size_t i) { return abi::report(of, all[i]); });
  });
}

bitmill_status bitmill_explain_steps(const bitmill_problem* problem, bitmill_step* steps, size_t capacity,
                                     size_t* count) {
  return abi::guarded([&] {
    const auto [known, chosen] = abi::decide(problem);
    if (known.has_experts()) reject("the problem is a product of experts; pass both of them to bitmill_moe_explain");
    const std::vector<plan::Step> all = ops::make_plan(known, chosen.candidate).steps;
    abi::write_list(steps, capacity, "steps", count, all.size(), [&](size_t i) { return abi::report_step(all[i]); });
  });
}
