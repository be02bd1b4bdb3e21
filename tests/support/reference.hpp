// The product in FP64, and the outputs that the library's arithmetic may give for it. docs/testing.md derives the
// bound.
#pragma once

#include <gtest/gtest.h>

#include "support/quantized.hpp"

namespace bitmill::tests {

constexpr double kRoundoff = 0x1p-24;    // of one FP32 operation, relative
constexpr double kUnderflow = 0x1p-149;  // the same, absolute

// Every value is exact in its type.
struct Inputs {
  bitmill_dtype dtype;
  Values x;
  Values bias{};  // empty, or [1, N]
  // Only fusions.hpp has a reference for these.
  Values gamma{};
  double epsilon = 0;
  int gate = BITMILL_GATE_NONE;
  Values residual{};
  bool f32_residual = false, f32_y = false;
  double gate_limit = 0;  // not even that has one for this

  [[nodiscard]] bitmill_dtype y_dtype() const { return f32_y ? BITMILL_F32 : dtype; }
};

Values random_values(bitmill_dtype dtype, int64_t rows, int64_t cols, Random& random);

// An output is right if it lies from `least` to `most`.
struct Reference {
  Values exact, least, most;
};

// For exact weights, and FP32 sums over groups.
Reference reference_product(const Quantized& weight, const Inputs& inputs);

// For a wgmma kernel's fast path, which may round each weight once and keeps its sums in the tensor cores.
Reference wgmma_reference_product(const Quantized& weight, const Inputs& inputs);

// For any way to the product that is off by at most this share of the sum of its terms' magnitudes.
Reference coarse_reference_product(const Values& weight, const Inputs& inputs, double share);

// Each of these looks at every element, and reports the first that is wrong and how many are.
testing::AssertionResult within_bound(const Values& actual, const Reference& reference);
testing::AssertionResult within_either(const Values& actual, const Reference& one, const Reference& other);
testing::AssertionResult same_values(const Values& actual, const Values& expected);
testing::AssertionResult same_bits(const Values& actual, const Values& expected);

}  // namespace bitmill::tests
