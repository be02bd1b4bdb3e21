// One product, to be run in any number of ways and held against the reference.
#pragma once

#include <future>
#include <string>

#include "support/plans.hpp"
#include "support/reference.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {

// All about a call that must not change what is right.
struct Call {
  std::string schedule{};
  size_t workspace_bytes = 0;
  bool no_dependent_launch = false;
  Placement x{}, y{}, bias{}, gamma{}, residual{};
  // These do change it.
  int activations = BITMILL_ACTIVATIONS_AS_GIVEN;
  Values activation_scale{};
  bool fast_accumulation = false;
  bool invariant = false;
};

// Runs this plan, with not a byte more workspace than it states.
inline Call forcing(const bitmill_plan& plan) { return {plan.schedule, plan.workspace_bytes}; }

// The operands of a call, on the weight's device.
class Product {
 public:
  Product(const Weight& weight, const Inputs& inputs, Call call = {});

  [[nodiscard]] const Tensor& x() const { return x_; }
  [[nodiscard]] const Tensor& y() const { return y_; }
  [[nodiscard]] bitmill_matmul_options options(void* stream = nullptr) const;

  void launch(void* stream = nullptr) const;
  // Waits for the stream. Throws if a byte around y or the workspace has changed.
  [[nodiscard]] Values result(void* stream = nullptr) const;

 private:
  const Weight& weight_;
  Call call_;
  Tensor x_, bias_, y_, workspace_, activation_scale_, gamma_, residual_;
  double epsilon_, gate_limit_;
  int gate_;
};

Values multiply(const Weight& weight, const Inputs& inputs, const Call& call = {});

// Whether y is right for a call with this schedule on this device.
testing::AssertionResult is_right(const Values& y, const Quantized& weight, const Inputs& inputs, int device,
                                  const std::string& schedule = "");

class Trial {
 public:
  Trial(int device, const Quantized& weight, Inputs inputs);
  // With random weights, activations and bias. On a GPU, a dense weight's type takes the place of `dtype`.
  Trial(int device, const Format& format, const Shape& shape, bitmill_dtype dtype, Random random = Random());

  [[nodiscard]] const Weight& weight() const { return weight_; }
  [[nodiscard]] const Inputs& inputs() const { return inputs_; }
  [[nodiscard]] const Reference& reference() const { return reference_; }
  [[nodiscard]] std::vector<bitmill_plan> plans(const std::string& schedule = "") const;

  [[nodiscard]] Values run(const Call& call = {}) const { return multiply(weight_, inputs_, call); }

  // As is_right.
  [[nodiscard]] testing::AssertionResult admits(const Values& y, const std::string& schedule = "") const;

  // Whether the call succeeds, within the bound, and with the same bits in each of `runs` runs.
  [[nodiscard]] testing::AssertionResult passes(const Call& call = {}, int runs = 1) const;

 private:
  Trial(int device, const Quantized& weight, int64_t m, bitmill_dtype dtype, Random& random);

  Format format_;
  Weight weight_;
  Inputs inputs_;
  Reference reference_;
  std::shared_future<Reference> wgmma_reference_;  // worked out on first use
};

}  // namespace bitmill::tests
