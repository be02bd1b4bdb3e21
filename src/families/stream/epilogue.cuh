// The epilogue: finished FP32 sums get their bias, are narrowed once, and are stored.
#pragma once

#include "families/stream/config.cuh"

namespace bitmill::kernels {

// Where one lane's four sums of a fragment go: two rows eight apart, for two tokens.
template <class C>
class Output {
 public:
  Output() = default;

  BITMILL_DEVICE Output(const StreamParams& p, uint32_t k_block, uint32_t token, uint32_t row) {
    if (token >= p.m || row >= p.n) return;
    exists_ = (token + 1 < p.m ? 0b1111 : 0b0101) & (row + 8 < p.n ? 0b1111 : 0b0011);
    y_ = p.y + token * p.y_row_bytes + row * p.y_col_bytes;
    if (!ptx::has_sm90()) y_ += k_block * p.y_part_bytes;
    if (C::kInvariant || p.bias == nullptr) return;  // an invariant kernel has it in its first part
    bias_[0] = ptx::load_global(p.bias + row * p.bias_stride);
    if (row + 8 < p.n) bias_[1] = ptx::load_global(p.bias + (row + 8) * p.bias_stride);
  }

  BITMILL_DEVICE void pin() {
    ptx::pin(y_);
    ptx::pin(exists_);
  }

  [[nodiscard]] BITMILL_DEVICE bool exists() const { return exists_ != 0; }

  BITMILL_DEVICE void store(const StreamParams& p, const Array<float, 4>& sums, float factor) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      const float value = ptx::multiply_add(sums[i], factor, ptx::widen<Number>(bias_[i / 2]));
      const uint16_t narrowed = ptx::narrow<Number>(value);
      std::byte* to = y_ + i % 2 * p.y_row_bytes + i / 2 * 8 * p.y_col_bytes;
      ptx::pin(to);  // leaves so little under the test that it needs no branch
      if ((exists_ >> i & 1) == 0) continue;
      if (!ptx::has_sm90() && p.y_part_bytes != 0) {
        ptx::store_global(reinterpret_cast<float*>(to), value);
      } else {
        ptx::store_global(reinterpret_cast<uint16_t*>(to), narrowed);
      }
    }
  }

 private:
  using Number = typename C::Number;

  uint32_t exists_ = 0;  // a bit per sum
  std::byte* y_ = nullptr;
  Array<uint16_t, 2> bias_ = {};
};

}  // namespace bitmill::kernels
