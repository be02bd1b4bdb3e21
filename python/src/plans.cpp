// Plans, and their predicted and measured times.
#include "plans.hpp"

#include <string>
#include <vector>

#include "fields.hpp"
#include "weight.hpp"

namespace bitmill::python {
namespace {

nb::tuple explain(const Spec& spec, const nb::dict& given) {
  const bitmill_weight_spec abi_spec = spec.to_abi();
  bitmill_problem problem = Fields<bitmill_problem>(given).abi;
  problem.weight = &abi_spec;
  nb::list plans;
  for (const bitmill_plan& plan : list_of(bitmill_explain, problem)) {
    plans.append(BITMILL_DICT(plan.schedule, plan.kernel, plan.chosen_by, plan.reason, plan.bound, plan.blocks,
                              plan.threads, plan.shared_bytes, plan.blocks_per_sm, plan.waves, plan.predicted_us,
                              plan.workspace_bytes));
  }
  return nb::make_tuple(plans, step_dicts(list_of(bitmill_explain_steps, problem)));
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

nb::list step_dicts(const std::vector<bitmill_step>& steps) {
  nb::list dicts;
  for (const bitmill_step& step : steps) {
    dicts.append(BITMILL_DICT(step.kernel, step.schedule, step.first_token, step.tokens, step.blocks, step.threads,
                              step.shared_bytes));
  }
  return dicts;
}

void bind_plans(nb::module_& module) {
  module.def("explain", explain);
  module.def("measure", measure);
  module.def("use_cublaslt", [](int32_t device, bool use) { run_without_gil(bitmill_use_cublaslt, device, use); });
}

}  // namespace bitmill::python
