// Plans, and their predicted and measured times.
#include <string>
#include <vector>

#include "fields.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

// Calls a function of the ABI that lists things about a problem.
template <class Item>
std::vector<Item> list_of(bitmill_status (*list)(const bitmill_problem*, Item*, size_t, size_t*),
                          const bitmill_problem& problem) {
  std::vector items(1, sized<Item>());
  size_t count = 0;
  check(list(&problem, items.data(), items.size(), &count));
  items.resize(count, sized<Item>());
  if (count > 1) check(list(&problem, items.data(), items.size(), &count));
  return items;
}

nb::tuple explain(const Spec& spec, const nb::dict& given) {
  const bitmill_weight_spec abi_spec = spec.to_abi();
  bitmill_problem problem = Fields<bitmill_problem>(given).abi;
  problem.weight = &abi_spec;
  nb::list plans, steps;
  for (const bitmill_plan& plan : list_of(bitmill_explain, problem)) {
    plans.append(BITMILL_DICT(plan.schedule, plan.kernel, plan.chosen_by, plan.reason, plan.bound, plan.blocks,
                              plan.threads, plan.shared_bytes, plan.blocks_per_sm, plan.waves, plan.predicted_us,
                              plan.workspace_bytes));
  }
  for (const bitmill_step& step : list_of(bitmill_explain_steps, problem)) {
    steps.append(BITMILL_DICT(step.kernel, step.schedule, step.first_token, step.tokens, step.blocks, step.threads,
                              step.shared_bytes));
  }
  return nb::make_tuple(plans, steps);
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
  module.def("measure", measure);
  module.def("use_cublaslt", [](int32_t device, bool use) { run_without_gil(bitmill_use_cublaslt, device, use); });
}

}  // namespace bitmill::python
