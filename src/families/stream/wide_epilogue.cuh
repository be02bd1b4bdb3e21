// The epilogue of the wide shapes. They have so much of y to write that its stores must be whole vectors.
#pragma once

#include "families/stream/config.cuh"

namespace bitmill::kernels {

// One thread's share of a fragment: all its rows, for two tokens.
template <class C>
class WideOutput {
 public:
  BITMILL_DEVICE WideOutput(const StreamParams& p, uint32_t k_block, uint32_t token, uint32_t row)
      : p_(p), k_block_(k_block), token_(token), row_(row) {}

  [[nodiscard]] BITMILL_DEVICE bool exists() const { return token_ < p_.m && row_ < p_.n; }

  // Adds a part, from where the lane with these tokens and the first row left its sums.
  BITMILL_DEVICE void add(Shared from) {
    BITMILL_UNROLL
    for (int row = 0; row < kTileRows / 2; ++row, from += p_.shared.sum_pairs * kVectorBytes) {
      Array<uint32_t, 4> bits;
      ptx::load_shared_x4(bits, from);
      BITMILL_UNROLL
      for (int i = 0; i < 4; ++i) sums_[i % 2][i / 2][row] += ptx::float_from_bits(bits[i]);
    }
  }

  BITMILL_DEVICE void store(float factor) const {
    BITMILL_UNROLL
    for (uint32_t half = 0; half < 2; ++half) {
      const uint32_t row = row_ + half * kVectorCols;
      Vector biases = {};
      if (p_.bias != nullptr) load_biases(biases, row);
      BITMILL_UNROLL
      for (uint32_t token = 0; token < 2; ++token) {
        Vector values;
        BITMILL_UNROLL
        for (uint32_t i = 0; i < kVectorCols; ++i) {
          values[i] = ptx::multiply_add(sums_[token][half][i], factor, biases[i]);
        }
        if (token_ + token < p_.m) store_vector(values, token_ + token, row);
      }
    }
  }

 private:
  using Number = typename C::Number;
  using Vector = Array<float, kVectorCols>;

  BITMILL_DEVICE void load_biases(Vector& biases, uint32_t row) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kVectorCols; ++i) {
      biases[i] = ptx::widen<Number>(ptx::load_global(p_.bias + std::min(row + i, p_.n - 1) * p_.bias_stride));
    }
  }

  BITMILL_DEVICE void store_vector(const Vector& values, uint32_t token, uint32_t row) const {
    const bool to_workspace = !ptx::has_sm90() && p_.y_part_bytes != 0;
    std::byte* to = p_.y + token * p_.y_row_bytes + row * p_.y_col_bytes + k_block_ * p_.y_part_bytes;
    Array<uint32_t, 4> bits;
    if (row >= p_.vector_cols) {
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kVectorCols; ++i, to += p_.y_col_bytes) {
        if (row + i >= p_.n) break;
        to_workspace ? ptx::store_global(reinterpret_cast<float*>(to), values[i])
                     : ptx::store_global(reinterpret_cast<uint16_t*>(to), ptx::narrow<Number>(values[i]));
      }
    } else if (to_workspace) {
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kVectorCols; ++i) {
        bits[i % 4] = ptx::bits_of_float(values[i]);
        if (i % 4 == 3) ptx::store_global_x4(to + i / 4 * kVectorBytes, bits);
      }
    } else {
      BITMILL_UNROLL
      for (int i = 0; i < 4; ++i) bits[i] = ptx::narrow_pair<Number>(values[2 * i], values[2 * i + 1]);
      ptx::store_global_x4(to, bits);
    }
  }

  const StreamParams& p_;
  uint32_t k_block_, token_, row_;
  Array<Array<Vector, 2>, 2> sums_ = {};  // by token, then by half of the rows
};

}  // namespace bitmill::kernels
