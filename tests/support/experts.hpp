// Experts in the library, a call of them, and its result in FP64.
#pragma once

#include <bitmill/experts.hpp>
#include <functional>
#include <string>
#include <vector>

#include "support/reference.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {

// One of the two weights of every expert, back to back.
class Stack {
 public:
  // fill(expert, weight) gives each its values.
  Stack(int device, Format format, bitmill_weight_spec spec, int64_t count,
        const std::function<void(int64_t, const Weight&)>& fill);

  [[nodiscard]] bitmill_weight_spec spec() const;
  [[nodiscard]] std::byte* data() const { return memory_.data(); }
  [[nodiscard]] size_t bytes() const { return values.size() * each_; }

  std::vector<Values> values;  // as the library dequantizes them

 private:
  Format format_;
  bitmill_weight_spec spec_;
  size_t each_;
  Memory memory_;
};

// With `stored_k`, each expert gathers its columns in another order.
Stack random_stack(int device, const Format& format, int64_t count, int64_t n, int64_t k, Random& random,
                   int64_t stored_k = 0);

struct Mixture {
  int device;
  const Stack &up, &down;
  int64_t activation = BITMILL_GATE_SILU;
  double limit = 0;
  int64_t shared = 0;

  [[nodiscard]] bitmill_experts_spec spec() const;
  [[nodiscard]] Experts create() const;
};

struct MoeInputs {
  bitmill_dtype dtype;
  Values x, ids, weights;
  Values up_bias{}, down_bias{}, map{}, residual{};
  bool wide_ids = false, f32_weights = true, f32_y = false, weights_on_input = false, invariant = false;
  bool residual_is_y = false;
  std::string up_schedule{}, down_schedule{};
  double routed_scale = 0;
  int activations = BITMILL_ACTIVATIONS_AS_GIVEN;
  Values gamma{};                          // the reference knows neither these two
  const bitmill_router* router = nullptr;  // nor this, which overwrites the ids and the weights
  Placement placement{};                   // of every tensor but wide ids

  [[nodiscard]] bitmill_dtype y_dtype() const { return f32_y ? BITMILL_F32 : dtype; }
};

// A call's tensors. y and the workspace start as 0xFF.
struct MoeCall {
  MoeCall(const Mixture& mixture, const MoeInputs& inputs);
  MoeCall(const MoeCall&) = delete;
  MoeCall& operator=(const MoeCall&) = delete;
  ~MoeCall() = default;

  [[nodiscard]] bitmill_status run() const {
    return bitmill_moe(x.matrix(), experts.get(), &ids_view, weights.matrix(), y.matrix(), &options);
  }

  Experts experts;
  Tensor x, ids, weights, up_bias, down_bias, map, residual, gamma, y;
  bitmill_matrix ids_view;
  std::string up_schedule, down_schedule;
  bitmill_moe_options options;
  Tensor workspace;
};

// On a GPU, from ids to y, for an x that is aligned.
std::vector<bitmill_step> moe_launches(const Mixture& mixture, const MoeInputs& inputs);

Values run_moe(const Mixture& mixture, const MoeInputs& inputs);

// The bound allows for FP32 sums, for one rounding of the activation's result to x's type, and for y's own. A product
// on wgmma may also round each weight, and many tokens each expert's result to bf16.
Reference moe_reference(const Mixture& mixture, const MoeInputs& inputs);

}  // namespace bitmill::tests
