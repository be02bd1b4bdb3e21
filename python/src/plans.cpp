// Plans, and their predicted and measured times.
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <tuple>
#include <vector>

#include "weight.hpp"

namespace bitmill::python {
namespace {

nb::dict plan_fields(const bitmill_plan& plan) {
  nb::dict fields;
  fields["schedule"] = std::string(plan.schedule);
  fields["kernel"] = std::string(plan.kernel);
  fields["chosen_by"] = std::string(plan.chosen_by);
  fields["reason"] = decoded(plan.reason);
  fields["bound"] = std::string(plan.bound);
  fields["blocks"] = plan.blocks;
  fields["threads"] = plan.threads;
  fields["shared_bytes"] = plan.shared_bytes;
  fields["blocks_per_sm"] = plan.blocks_per_sm;
  fields["waves"] = plan.waves;
  fields["predicted_us"] = plan.predicted_us;
  fields["workspace_bytes"] = plan.workspace_bytes;
  return fields;
}

nb::list explain(const Spec& spec, int64_t m, const std::string& dtype, const std::string& device,
                 const std::string& schedule, size_t workspace_bytes, const std::string& operation,
                 bool fast_accumulation, bool aligned, int64_t activations, const std::string& policy, bool invariant) {
  const bitmill_weight_spec abi_spec = spec.to_abi();
  auto problem = sized<bitmill_problem>();
  problem.weight = &abi_spec;
  problem.m = m;
  problem.dtype = named_dtype(dtype, "dtype");
  problem.device = device.c_str();
  problem.schedule = schedule.empty() ? nullptr : schedule.c_str();
  problem.workspace_bytes = workspace_bytes;
  problem.operation = operation_code(operation);
  problem.fast_accumulation = fast_accumulation ? 1 : 0;
  problem.unaligned = aligned ? 0 : 1;
  problem.activations = activations;
  problem.policy = policy.empty() ? nullptr : policy.c_str();
  problem.invariant = invariant ? 1 : 0;

  std::vector plans(1, sized<bitmill_plan>());
  size_t count = 0;
  check(bitmill_explain(&problem, plans.data(), plans.size(), &count));
  plans.resize(count, sized<bitmill_plan>());
  if (count > 1) check(bitmill_explain(&problem, plans.data(), plans.size(), &count));
  nb::list result;
  for (const bitmill_plan& plan : plans) result.append(plan_fields(plan));
  return result;
}

int32_t arm_kind(const std::string& kind) {
  if (kind == "matmul") return BITMILL_ARM_MATMUL;
  if (kind == "read") return BITMILL_ARM_READ;
  if (kind == "dense") return BITMILL_ARM_DENSE;
  if (kind == "scaled_mm") return BITMILL_ARM_SCALED_MM;
  bad_value("an arm's kind is '" + kind + "'; pass 'matmul', 'read', 'dense' or 'scaled_mm'");
}

// Kind, M, type, schedule, dependent launch, fast accumulation, activations, the chain's time and invariance.
using Arm = std::tuple<std::string, int64_t, std::string, std::string, bool, bool, int64_t, double, bool>;

nb::list measure(const Weight& weight, const std::vector<Arm>& arms, int32_t rounds) {
  nb::list result;
  if (arms.empty()) return result;
  std::vector<bitmill_arm> abi_arms;
  for (const auto& [kind, m, dtype, schedule, dependent_launch, fast_accumulation, activations, chain_us, invariant] :
       arms) {
    bitmill_arm& arm = abi_arms.emplace_back(sized<bitmill_arm>());
    arm.kind = arm_kind(kind);
    arm.m = m;
    arm.dtype = named_dtype(dtype, "an arm's dtype");
    arm.schedule = schedule.empty() ? nullptr : schedule.c_str();
    arm.no_dependent_launch = dependent_launch ? 0 : 1;
    arm.fast_accumulation = fast_accumulation ? 1 : 0;
    arm.activations = activations;
    arm.chain_us = chain_us;
    arm.invariant = invariant ? 1 : 0;
  }
  std::vector timings(arms.size(), sized<bitmill_timing>());
  {
    const nb::gil_scoped_release without_gil;
    check(bitmill_measure(weight.handle(), abi_arms.data(), abi_arms.size(), rounds, timings.data()));
  }
  for (const bitmill_timing& timing : timings) {
    const nb::object error = timing.status == BITMILL_OK ? nb::none() : nb::object(decoded(timing.message));
    result.append(nb::make_tuple(timing.median_us, timing.low_us, timing.high_us, error));
  }
  return result;
}

void use_cublaslt(int32_t device, bool use) {
  const nb::gil_scoped_release without_gil;
  check(bitmill_use_cublaslt(device, use ? 1 : 0));
}

}  // namespace

void bind_plans(nb::module_& module) {
  module.def("explain", explain);
  module.def("measure", measure);
  module.def("use_cublaslt", use_cublaslt);
}

}  // namespace bitmill::python
