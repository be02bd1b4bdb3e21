// Plans, and their predicted and measured times.
#include <bitmill/experts.h>

#include <string>
#include <vector>

#include "fields.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

// Calls a function of the ABI that lists things about some problems.
template <class Item>
std::vector<Item> list_of(const auto& list, const auto&... problems) {
  std::vector items(1, sized<Item>());
  size_t count = 0;
  check(list(&problems..., items.data(), items.size(), &count));
  items.resize(count, sized<Item>());
  if (count > 1) check(list(&problems..., items.data(), items.size(), &count));
  return items;
}

nb::list step_dicts(const std::vector<bitmill_step>& steps) {
  nb::list dicts;
  for (const bitmill_step& step : steps) {
    dicts.append(BITMILL_DICT(step.kernel, step.schedule, step.first_token, step.tokens, step.blocks, step.threads,
                              step.shared_bytes));
  }
  return dicts;
}

bitmill_problem problem_of(const bitmill_weight_spec& spec, const nb::dict& given) {
  bitmill_problem problem = Fields<bitmill_problem>(given).abi;
  problem.weight = &spec;
  return problem;
}

nb::tuple explain(const Spec& spec, const nb::dict& given) {
  const bitmill_weight_spec abi_spec = spec.to_abi();
  const bitmill_problem problem = problem_of(abi_spec, given);
  nb::list plans;
  for (const bitmill_plan& plan : list_of<bitmill_plan>(bitmill_explain, problem)) {
    plans.append(BITMILL_DICT(plan.schedule, plan.kernel, plan.chosen_by, plan.reason, plan.bound, plan.blocks,
                              plan.threads, plan.shared_bytes, plan.blocks_per_sm, plan.waves, plan.predicted_us,
                              plan.workspace_bytes));
  }
  if (problem.operation >= BITMILL_OPERATION_EXPERTS_UP) return nb::make_tuple(plans, nb::list());
  return nb::make_tuple(plans, step_dicts(list_of<bitmill_step>(bitmill_explain_steps, problem)));
}

nb::list explain_moe(const Spec& up, const nb::dict& up_given, const Spec& down, const nb::dict& down_given) {
  const bitmill_weight_spec up_spec = up.to_abi(), down_spec = down.to_abi();
  return step_dicts(
      list_of<bitmill_step>(bitmill_moe_explain, problem_of(up_spec, up_given), problem_of(down_spec, down_given)));
}

nb::list measure(const nb::list& block, const nb::list& given, int32_t rounds) {
  nb::list result;
  std::vector<bitmill_block_product> products;
  for (const nb::handle pair : block) {
    products.push_back(Fields<bitmill_block_product>(nb::cast<nb::dict>(pair[1])).abi);
    products.back().weight = nb::cast<const Weight&>(pair[0]).handle();
  }
  std::vector<bitmill_arm> arms;
  for (const nb::handle arm : given) arms.push_back(Fields<bitmill_arm>(nb::cast<nb::dict>(arm)).abi);
  if (arms.empty()) return result;
  std::vector timings(arms.size(), sized<bitmill_timing>());
  run_without_gil(bitmill_measure_block, products.data(), products.size(), arms.data(), arms.size(), rounds,
                  timings.data());
  for (const bitmill_timing& timing : timings) {
    const nb::object error = timing.status == BITMILL_OK ? nb::none() : nb::object(decoded(timing.message));
    result.append(nb::make_tuple(timing.median_us, timing.low_us, timing.high_us, error));
  }
  return result;
}

}  // namespace

void bind_plans(nb::module_& module) {
  module.def("explain", explain);
  module.def("explain_moe", explain_moe);
  module.def("measure", measure);
  module.def("use_cublaslt", [](int32_t device, bool use) { run_without_gil(bitmill_use_cublaslt, device, use); });
}

}  // namespace bitmill::python
