// The checked operands of the FP8 calls, in the one form that every back end takes.
#pragma once

#include <bitmill/bitmill.h>

#include <bit>
#include <cstdint>

#include "format/layout.hpp"
#include "format/numbers.hpp"

namespace bitmill {

// Both factors have K along their rows, and so have their scales. A scale that is shared has a stride of 0.
struct ScaledOperands {
  bitmill_matrix a, w;  // E4M3 [M, K] and [N, K]
  bool block_scales;
  bitmill_matrix a_scales, w_scales;  // [M, 1] and [N, 1]; in blocks [M, cdiv(K, 128)] and [cdiv(N, 128), cdiv(K, 128)]
  const bitmill_matrix* bias;         // may be null
  bitmill_matrix y;

  [[nodiscard]] bool has_tensor_scales() const {
    const auto is_one = [](const bitmill_matrix& scales) { return scales.rows == 1 || scales.row_stride == 0; };
    return !block_scales && is_one(a_scales) && is_one(w_scales);
  }
};

// Whether scaled_mm has block scales on tensors like this weight. Rejects a format that it does not take.
bool has_block_scales(const Layout& layout);

enum class ActivationScales : uint8_t { per_token, per_group, given };  // a group is kBlockSide columns

// The last two are for matmul. They fill whole pieces of 16 columns, in aligned and contiguous rows.
enum class ActivationForm : uint8_t {
  codes,
  codes_for_packed,  // in the order in which a packed weight's columns reach FP8 tensor cores
  values,            // code times scale, rounded to x's type
};

struct QuantizeOperands {
  bitmill_matrix x, codes;
  ActivationScales kind;
  bitmill_matrix scales;  // read if given, and else written
  ActivationForm form = ActivationForm::codes;
};

// The scale for values whose largest magnitude has these bits. Magnitudes are ordered as their bits are, with NaN last.
constexpr float activation_scale(uint32_t largest_bits) {
  constexpr uint32_t kInfinityBits = 0x7f800000;
  constexpr float kLeastScale = 0x1p-126F;
  if (largest_bits >= kInfinityBits) return kNaN;
  const float scale = std::bit_cast<float>(largest_bits) / kMaxE4m3;
  return scale < kLeastScale ? kLeastScale : scale;
}

}  // namespace bitmill
