// The epilogue of the wide shapes. They have so much of y to write that its stores must be whole vectors.
#pragma once

#include <algorithm>

#include "device/epilogue.cuh"
#include "families/stream/config.cuh"

namespace bitmill::kernels {

// One thread's share of a fragment: all its rows, for two tokens.
template <class C>
class WideOutput {
 public:
  BITMILL_DEVICE WideOutput(const StreamParams& p, uint32_t k_block, uint32_t token, uint32_t row)
      : p_(p), k_block_(k_block), token_(token), row_(row) {}

  [[nodiscard]] BITMILL_DEVICE bool exists() const { return token_ < p_.m && row_ < p_.n; }

  // Adds a partial, from where the lane with these tokens and the first row left its accumulators.
  BITMILL_DEVICE void add(Shared from) {
    BITMILL_UNROLL
    for (int row = 0; row < kTileRows / 2; ++row, from += p_.shared.token_pairs * kVectorBytes) {
      Array<uint32_t, 4> bits;
      ptx::load_shared_x4(bits, from);
      BITMILL_UNROLL
      for (int i = 0; i < 4; ++i) acc_[i % 2][i / 2][row] += ptx::float_from_bits(bits[i]);
    }
  }

  BITMILL_DEVICE void store(float factor) const {
    BITMILL_UNROLL
    for (uint32_t half = 0; half < 2; ++half) {
      const uint32_t row = row_ + half * kVectorCols;
      Floats biases = {};
      if (p_.epilogue.bias.data != nullptr) load_biases(biases, row);
      BITMILL_UNROLL
      for (uint32_t token = 0; token < 2; ++token) {
        Floats values;
        BITMILL_UNROLL
        for (uint32_t i = 0; i < kVectorCols; ++i) {
          values[i] = ptx::multiply_add(acc_[token][half][i], factor, biases[i]);
        }
        if (token_ + token < p_.m) {
          store_floats<Number>(values, p_.epilogue.y, token_ + token + k_block_ * p_.partial_rows, row, p_.n);
        }
      }
    }
  }

 private:
  using Number = typename C::Number;

  BITMILL_DEVICE void load_biases(Floats& biases, uint32_t row) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kVectorCols; ++i) {
      biases[i] = ptx::widen<Number>(ptx::load_global(p_.epilogue.bias.at(std::min(row + i, p_.n - 1))));
    }
  }

  const StreamParams& p_;
  uint32_t k_block_, token_, row_;
  Array<Array<Floats, 2>, 2> acc_ = {};  // by token, then by half of the rows
};

}  // namespace bitmill::kernels
