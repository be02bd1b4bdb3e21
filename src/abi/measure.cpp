// The entry points of timing.
#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "abi/expert_fields.hpp"
#include "abi/handles.hpp"
#include "abi/problem.hpp"
#include "tune/measure.hpp"
#include "tune/rounds.hpp"

namespace bitmill::abi {
namespace {

constexpr int32_t kDefaultRounds = 11;

plan::Problem product_of(const bitmill_arm& arm, const bitmill_block_product& product) {
  if (arm.kind == BITMILL_ARM_READ) return {.weight = *product.weight};
  if (arm.m < 1 || arm.m > plan::kMaxTokens) reject("the arm's m is ", arm.m, "; pass 1 to ", plan::kMaxTokens);
  if (arm.kind == BITMILL_ARM_DENSE && (arm.activations != 0 || arm.invariant != 0)) {
    reject("the arm sets ", arm.invariant != 0 ? "invariant" : "activations", ", and only matmul has it; leave it out");
  }
  RouteFields fields = RouteFields::of(arm);
  if (product.schedule != nullptr) fields.schedule = product.schedule;
  const bool is_scaled = arm.kind == BITMILL_ARM_SCALED_MM;
  const Storage weight = is_scaled ? Storage{product.weight->layout} : Storage(*product.weight);
  plan::Problem problem =
      read_product(is_scaled ? plan::Operation::scaled_mm : plan::Operation::matmul, weight, arm.dtype, fields);
  const bool takes_f32 = product.weight->device == BITMILL_CPU && !is_scaled;
  if (problem.dtype != BITMILL_F16 && problem.dtype != BITMILL_BF16 && !(takes_f32 && problem.dtype == BITMILL_F32)) {
    reject("the arm's dtype is ", dtype_name(arm.dtype),
           "; pass float16 or bfloat16, or for matmul on the CPU float32");
  }
  problem.m = arm.m;
  if (arm.kind != BITMILL_ARM_MATMUL && arm.kind != BITMILL_ARM_MOE) return problem;
  if (product.weight->device != BITMILL_CPU) check_gpu_dtype(problem, "the arm's dtype");
  read_fusions(problem, product.norm != 0, product.gate, product.gate_limit, product.residual != 0);
  return problem;
}

void read_mixture(const bitmill_arm& arm, std::vector<plan::Problem>& products) {
  if (products.size() != 2) {
    reject("the arm is a mixture of experts, and product_count is ", products.size(),
           "; pass one expert's up and down");
  }
  for (plan::Problem& each : products) each = ExpertFields::of(arm).product(each, &each == products.data());
  check_mixture(products);
}

tune::Arm read_arm(const bitmill_arm& arm, const std::vector<bitmill_block_product>& products) {
  if (!(arm.chain_us >= 0)) reject("the arm's chain_us is ", arm.chain_us, "; pass a time, or 0 for the default");
  if (arm.kind < BITMILL_ARM_MATMUL || arm.kind > BITMILL_ARM_MOE) {
    reject("the arm's kind is ", arm.kind, "; pass one of the BITMILL_ARM constants");
  }
  tune::Arm result{arm.kind, {}, arm.no_dependent_launch == 0, arm.chain_us};
  for (const bitmill_block_product& product : products) result.products.push_back(product_of(arm, product));
  if (arm.kind == BITMILL_ARM_MOE) {
    read_mixture(arm, result.products);
  } else {
    ExpertFields::of(arm).check_unset();
  }
  return result;
}

std::vector<const ops::Weight*> weights_of(const std::vector<bitmill_block_product>& products) {
  if (products.empty()) reject("product_count is 0; pass at least one product");
  std::vector<const ops::Weight*> weights;
  for (const bitmill_block_product& product : products) {
    weights.push_back(&filled_weight(product.weight, "weight"));
    if (weights.back()->device == weights.front()->device) continue;
    reject("the weights are on ", device_name(weights.front()->device), " and ", device_name(weights.back()->device),
           "; move one of them");
  }
  return weights;
}

void measure(const std::vector<bitmill_block_product>& products, const std::vector<bitmill_arm>& arms, int32_t rounds,
             bitmill_timing* out) {
  const std::vector<const ops::Weight*> weights = weights_of(products);
  if (rounds < 0) reject("rounds is ", rounds, "; pass a positive number, or 0 for the default");
  if (arms.empty()) return;
  checked_size(out, "timings");  // before any time is spent
  tune::Measurement measurement(weights, std::ranges::count(arms, int32_t{BITMILL_ARM_READ}, &bitmill_arm::kind) > 0);
  std::vector<size_t> order(arms.size()), added;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t index) { return arms[index].m; });
  for (const size_t index : order) {
    const bitmill_arm& arm = arms[index];
    bitmill_timing failure{};
    failure.status = guarded([&] { measurement.add(read_arm(arm, products)); });
    if (failure.status == BITMILL_OK) {
      added.push_back(index);
      continue;
    }
    write_text(failure.message, bitmill_last_error());
    write_item(out, index, "timings", failure);
    // After a kernel's fault nothing runs on that GPU any more, so the culprit is all there is to report.
    if (failure.status == BITMILL_CUDA_ERROR &&
        bitmill_synchronize(weights.front()->device, measurement.stream()) != BITMILL_OK) {
      fail(BITMILL_CUDA_ERROR, "arms[", index, "] (M=", arm.m, ", schedule \"",
           arm.schedule != nullptr ? arm.schedule : "", "\") left the GPU unusable: ", failure.message);
    }
  }
  const auto times = measurement.run(rounds == 0 ? kDefaultRounds : rounds);
  for (size_t i = 0; i < added.size(); ++i) {
    bitmill_timing timing{};
    timing.low_us = tune::quantile(times[i], 0.25);
    timing.median_us = tune::quantile(times[i], 0.5);
    timing.high_us = tune::quantile(times[i], 0.75);
    write_item(out, added[i], "timings", timing);
  }
}

}  // namespace
}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_measure_block(const bitmill_block_product* products, size_t product_count,
                                     const bitmill_arm* arms, size_t count, int32_t rounds, bitmill_timing* timings) {
  return abi::guarded([&] {
    abi::measure(abi::read_sized_array(products, product_count, "products"), abi::read_sized_array(arms, count, "arms"),
                 rounds, timings);
  });
}

bitmill_status bitmill_measure(const bitmill_weight* weight, const bitmill_arm* arms, size_t count, int32_t rounds,
                               bitmill_timing* timings) {
  const bitmill_block_product alone{sizeof(alone), weight, nullptr, 0, 0, 0, 0};
  return bitmill_measure_block(&alone, 1, arms, count, rounds, timings);
}
