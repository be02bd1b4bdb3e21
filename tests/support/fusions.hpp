// Products with a norm, a gate or a residual, and the unfused steps in FP64 that they must match.
#pragma once

#include "support/trial.hpp"

namespace bitmill::tests {

std::ostream& operator<<(std::ostream& out, const Fusing& fusing);

// With a bias. `shape.n` counts the weight's rows. Tokens differ in size, so that one's factor cannot serve another.
// Gamma is all powers of two, so x times gamma is exact.
Inputs fused_inputs(bitmill_dtype dtype, const Shape& shape, const Fusing& fusing, Random& random);

// x after any norm, not rounded.
Values normalized(const Inputs& inputs);

// What may be rounded before y is.
enum class Rounding : uint8_t {
  none,      // the inputs are such that every sum is exact
  sums,      // to FP32
  operands,  // and to x's type, the normalized x and the scaled weights
};

Reference fused_reference(const Quantized& weight, const Inputs& inputs, Rounding rounding);

// With not a byte more workspace than the library asks for, beside the call's own.
Values multiply_fused(const Weight& weight, const Inputs& inputs, Call call = {});

}  // namespace bitmill::tests
