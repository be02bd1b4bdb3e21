// The CPU back end: the same products on the same bytes. Arguments are already checked, and M and N are at least 1.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "format/activation.hpp"
#include "format/attention.hpp"
#include "format/router.hpp"
#include "format/w8a8.hpp"

namespace bitmill::cpu {

// The instruction set that products use on this machine.
const char* instruction_set();

// How x becomes INT8, for integer dot products.
struct Int8Rounding {
  ActivationScales kind;
  float scale;  // if it is given
};

// The columns that those add at a time, or 0 for a weight that cannot have them.
int integer_block(const Format& format);

// `bias` may be null.
void matmul(const Layout& layout, const std::byte* packed, const bitmill_matrix& x, const bitmill_matrix* bias,
            const bitmill_matrix& y, const std::optional<Int8Rounding>& rounding);
void scaled_mm(const ScaledOperands& operands);

// This and `finish` work in FP64, and round once.
void normalize(const bitmill_matrix& x, const bitmill_matrix& gamma, float epsilon, const bitmill_matrix& out);

// `out` is contiguous along its rows, and has x's type and a column for each entry of the map.
void gather(const bitmill_matrix& x, std::span<const int32_t> map, const bitmill_matrix& out);

void quantize_activations(const QuantizeOperands& operands);

// Writes each code times its scale to `values`: contiguous F32, of x's shape.
void dequantize_activations(const QuantizeOperands& operands, const bitmill_matrix& values);

// `product` has no bias yet. The bias and the residual may be null, and the residual may be y.
void finish(const bitmill_matrix& product, const bitmill_matrix* bias, Activation activation,
            const bitmill_matrix* residual, const bitmill_matrix& y);

// Writes the ids, as I32, and the weights, as F32. The logits are contiguous F32, and the bias may have no data.
void route(const RouterRule& rule, const bitmill_matrix& logits, const bitmill_matrix& choice_bias,
           const bitmill_matrix& ids, const bitmill_matrix& weights);

void attend(const AttentionCall& call);

}  // namespace bitmill::cpu
