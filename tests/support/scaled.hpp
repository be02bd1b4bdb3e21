// bitmill_scaled_mm, in tests: its inputs, its FP64 reference, and a call with its tensors.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/plans.hpp"
#include "support/random.hpp"
#include "support/reference.hpp"
#include "support/tensor.hpp"

namespace bitmill::tests {

enum class ScaleKind : uint8_t { tensor, token, output, token_and_output, blocks };

inline constexpr std::array kScaleKinds = {ScaleKind::tensor, ScaleKind::token, ScaleKind::output,
                                           ScaleKind::token_and_output, ScaleKind::blocks};

// Every value is exact in its type.
struct ScaledInputs {
  bitmill_dtype dtype;  // of y
  ScaleKind kind;
  Values a, b;  // [M, K] and [K, N]
  Values scale_a, scale_b;
  Values bias{};                 // empty, or [1, N]
  bitmill_dtype bias_dtype = 0;  // by default y's
  bitmill_dtype codes = BITMILL_E4M3;
  Values azp{}, azp_adj{};  // empty, or a column and a row

  [[nodiscard]] Shape shape() const { return {a.rows, b.cols, a.cols}; }
};

// Codes of every size, scales that are no powers of two, and a bias.
ScaledInputs random_scaled_inputs(const Shape& shape, ScaleKind kind, bitmill_dtype dtype, Random& random);

// Small whole numbers and powers of two, whose sums no tensor core rounds while K is a few thousand.
ScaledInputs exact_scaled_inputs(const Shape& shape, ScaleKind kind, bitmill_dtype dtype, Random& random);

// INT8 codes of every size, with `zero_points` of them for a: 0, 1 or M.
ScaledInputs int8_inputs(const Shape& shape, ScaleKind kind, bitmill_dtype dtype, int64_t zero_points, Random& random);

// What the tensor cores keep of a sum.
struct Precision {
  int bits = 23;  // below the largest term's leading one
  int instruction_cols = 16;
  bool over_all_k = false;  // or else they start afresh every 128 columns
};

// `kernel` is a plan's, or empty for the CPU.
Precision precision_of(const std::string& kernel, bool fast_accumulation);

Reference scaled_reference(const ScaledInputs& inputs, const Precision& precision = {});

struct ScaledCall {
  Placement a{}, b{.transposed = true}, scale_a{}, scale_b{}, bias{}, y{};
  std::string schedule{};
  bool fast_accumulation = false;
};

// The plans for such a call, best first. The CPU has one, with no kernel and no schedule.
std::vector<bitmill_plan> scaled_plans(int device, const ScaledInputs& inputs, const ScaledCall& call = {});

// The call, forced into each family of kernels that can run it.
std::vector<ScaledCall> in_each_family(int device, const ScaledInputs& inputs, ScaledCall call = {});

struct ScaledProduct {
  ScaledProduct(int device, const ScaledInputs& inputs, const ScaledCall& call = {});

  [[nodiscard]] bitmill_scaled_mm_options options(void* stream = nullptr) const;
  void launch(void* stream = nullptr) const;
  [[nodiscard]] Values run() const;

  ScaledCall call;
  Tensor a, b, scale_a, scale_b, bias, y, azp, azp_adj;
};

// Runs the call, and holds every element to the bound of the kernel that it takes.
testing::AssertionResult scaled_passes(int device, const ScaledInputs& inputs, const ScaledCall& call = {});

}  // namespace bitmill::tests
