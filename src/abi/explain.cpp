// bitmill_explain: a problem's route and the other candidates, with no weight and no GPU needed.
#include "abi/boundary.hpp"
#include "abi/problem.hpp"
#include "abi/weight.hpp"
#include "plan/fusion_launches.hpp"
#include "plan/gather_launch.hpp"
#include "select/router.hpp"

namespace bitmill::api {
namespace {

template <class P>
bitmill_plan report(const P& problem, const select::Decision& decision, size_t copies_bytes) {
  const plan::Plan& plan = decision.plan;
  const plan::Geometry& geometry = plan.geometry;
  bitmill_plan result{};
  write_text(result.schedule, plan::to_text(plan.schedule));
  const char* library = geometry.kernel == kernels::kDequantizeKernel ? "dequantize+cublaslt" : "cublaslt";
  write_text(result.kernel, plan.schedule.cublaslt == 1 ? library : kernels::kernel_name(geometry.kernel));
  write_text(result.chosen_by, decision.chosen_by);
  write_text(result.reason, decision.reason);
  write_text(result.bound, plan.cost.bound);
  result.blocks = geometry.blocks;
  result.threads = geometry.threads;
  result.shared_bytes = static_cast<int32_t>(geometry.shared_bytes);
  result.blocks_per_sm = geometry.blocks_per_sm;
  // A block may take several.
  const int64_t turns = geometry.row_blocks * geometry.token_blocks * std::max(plan.schedule.k_blocks, 1);
  result.waves = static_cast<double>(turns) / (geometry.blocks_per_sm * problem.device->sm_count);
  result.predicted_us = plan.cost.us;
  result.workspace_bytes = geometry.workspace_bytes + fp8_bytes(problem) + copies_bytes;
  return result;
}

template <class P>
size_t explain(const P& problem, const bitmill_problem& given, const SizedArray<bitmill_plan>& plans) {
  const bool is_forced = problem.forced != plan::Schedule{};
  select::Settings settings = is_forced ? select::Settings{} : *select::settings();
  if (given.policy != nullptr) settings.policy = select::parse_policy(given.policy);
  const select::Decision decision = select::decide(problem, settings);
  const std::string chosen = plan::to_text(decision.plan.schedule);
  std::vector<plan::Plan> others = plan::candidates(problem);
  const auto same = std::ranges::find(others, chosen, [](const plan::Plan& plan) { return to_text(plan.schedule); });
  if (same != others.end()) others.erase(same);

  const Storage storage = read_spec(given.weight, "problem->weight");
  const size_t copies_bytes =
      plan::gathered_bytes(storage, given.m) + (given.invariant != 0 ? plan::staged_bytes(given.m, storage.k()) : 0);
  if (plans.has(0)) plans.write(0, report(problem, decision, copies_bytes));
  for (size_t i = 0; i < others.size() && plans.has(i + 1); ++i) {
    plans.write(i + 1, report(problem, {others[i], is_forced ? "caller" : "cost model", ""}, copies_bytes));
  }
  return others.size() + 1;
}

}  // namespace
}  // namespace bitmill::api

bitmill_status bitmill_explain(const bitmill_problem* problem, bitmill_plan* plans, size_t capacity, size_t* count) {
  using namespace bitmill;
  return api::guarded([&] {
    size_t& total = api::required(count, "count");
    const api::SizedArray results(plans, capacity, "plans");
    const bitmill_problem given = api::read_sized(problem, "problem");
    total =
        std::visit([&](const auto& known) { return api::explain(known, given, results); }, api::read_problem(given));
  });
}
