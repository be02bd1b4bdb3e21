// The checked operands of the 8-bit calls, in the one form that every back end takes.
#pragma once

#include <bitmill/bitmill.h>

#include <bit>
#include <cstdint>

#include "format/layout.hpp"
#include "format/numbers.hpp"

namespace bitmill {

// Both factors have K along their rows, and so have their scales. A scale that is shared has a stride of 0.
struct ScaledOperands {
  bitmill_matrix a, w;  // E4M3 or I8, [M, K] and [N, K]
  bool block_scales;
  bitmill_matrix a_scales, w_scales;  // [M, 1] and [N, 1]; in blocks [M, cdiv(K, 128)] and [cdiv(N, 128), cdiv(K, 128)]
  bitmill_matrix a_zeros, w_sums;     // I32 [M, 1] and [N, 1], or with null data. Sums alone count once
  const bitmill_matrix* bias;         // may be null
  bitmill_matrix y;

  [[nodiscard]] bool has_tensor_scales() const {
    const auto is_one = [](const bitmill_matrix& scales) { return scales.rows == 1 || scales.row_stride == 0; };
    return !block_scales && is_one(a_scales) && is_one(w_scales);
  }
};

// Whether scaled_mm has block scales on tensors like this weight. Rejects a format that it does not take.
bool has_block_scales(const Layout& layout);

// Whether matmul can multiply such a weight by x in INT8, or else in E4M3.
constexpr bool takes_codes(const Format& format, bool integers) {
  return integers ? is_integer(format.codes) : format.codes == Codes::e4m3 || code_bits(format.codes) == 4;
}
void check_takes_codes(const Format& format, bitmill_dtype codes);

enum class ActivationScales : uint8_t {
  per_token,
  per_group,  // of kBlockSide columns
  given,
  per_block,  // of the CPU's integer products, which follow the weight's groups
};

// The last two are for matmul. They fill whole pieces of 16 columns, in aligned and contiguous rows.
enum class ActivationForm : uint8_t {
  codes,
  codes_for_packed,  // in the order in which a packed weight's columns reach 8-bit tensor cores
  values,            // code times scale, rounded to x's type
};

struct QuantizeOperands {
  bitmill_matrix x, codes;  // the codes are E4M3 or I8
  ActivationScales kind;
  bitmill_matrix scales;  // read if given, and else written
  ActivationForm form = ActivationForm::codes;
};

// The scale for values whose largest magnitude has these bits. Magnitudes are ordered as their bits are, with NaN last.
constexpr float activation_scale(uint32_t largest_bits, bool integers) {
  constexpr uint32_t kInfinityBits = 0x7f800000;
  constexpr float kLeastScale = 0x1p-126F;
  if (largest_bits >= kInfinityBits) return kNaN;
  const float scale = std::bit_cast<float>(largest_bits) / (integers ? 127 : kMaxE4m3);
  return scale < kLeastScale ? kLeastScale : scale;
}

}  // namespace bitmill
