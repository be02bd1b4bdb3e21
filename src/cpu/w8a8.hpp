// The CPU back end for FP8 products on unpacked tensors. M is at least 1, and so is N.
#pragma once

#include "format/w8a8.hpp"

namespace bitmill::cpu {

void scaled_mm(const ScaledOperands& operands);
void quantize_activations(const QuantizeOperands& operands);

// Writes each code times its scale to `values`: contiguous F32, of x's shape.
void dequantize_activations(const QuantizeOperands& operands, const bitmill_matrix& values);

}  // namespace bitmill::cpu
