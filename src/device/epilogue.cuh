// The epilogue of every kernel: FP32 accumulators get the bias, the gate and the residual, and are rounded once.
//
// A family only decides which thread has which outputs. It reads and writes them here, an element at a time or eight
// neighbours in a row.
#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "device/ptx/ptx.cuh"
#include "device/tensors.hpp"
#include "format/activation.hpp"

namespace bitmill::kernels {

// ---- Elements ----

// In place of F16 or Bf16, for kernels whose main loop has neither. One kernel then serves both.
struct EitherHalf {};

template <class Number>
BITMILL_DEVICE bool has_f16(const Epilogue& epilogue) {
  return std::is_same_v<Number, EitherHalf> ? epilogue.f16 : std::is_same_v<Number, ptx::F16>;
}

template <class Number>
BITMILL_DEVICE float widen_half(const Epilogue& epilogue, uint16_t bits) {
  return has_f16<Number>(epilogue) ? ptx::widen<ptx::F16>(bits) : ptx::widen<ptx::Bf16>(bits);
}

// Loading and widening are separate, so that a thread can work while the load is on its way.
BITMILL_DEVICE uint32_t load_element(const Matrix& matrix, const std::byte* from) {
  return matrix.f32 ? ptx::load_global(reinterpret_cast<const uint32_t*>(from))
                    : ptx::load_global(reinterpret_cast<const uint16_t*>(from));
}

template <class Number>
BITMILL_DEVICE float widen_element(const Matrix& matrix, uint32_t bits) {
  return matrix.f32 ? ptx::float_from_bits(bits) : ptx::widen<Number>(bits);
}

// `exists` leaves so little under its test that it needs no branch.
template <class Number>
BITMILL_DEVICE void store_element(const Matrix& matrix, std::byte* to, float value, bool exists = true) {
  const uint16_t narrowed = ptx::narrow<Number>(value);
  ptx::pin(to);
  if (exists && matrix.f32) ptx::store_global(reinterpret_cast<float*>(to), value);
  if (exists && !matrix.f32) ptx::store_global(reinterpret_cast<uint16_t*>(to), narrowed);
}

// ---- Vectors. Columns from `cols` on read as zero, and are not written. ----

using Floats = ptx::Array<float, kVectorCols>;
using Pairs = ptx::Array<uint32_t, kVectorCols / 2>;

// These two are for a 16-bit matrix.
BITMILL_DEVICE void load_pairs(Pairs& pairs, const Matrix& matrix, uint32_t row, uint32_t col, uint32_t cols) {
  const std::byte* from = matrix.at(row, col);
  if (col < matrix.vector_cols) return ptx::load_global_x4(pairs, from);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i, from += matrix.col_bytes) {
    if (i % 2 == 0) pairs[i / 2] = 0;
    if (col + i < cols)
      pairs[i / 2] |= uint32_t{ptx::load_global(reinterpret_cast<const uint16_t*>(from))} << i % 2 * 16;
  }
}

BITMILL_DEVICE void store_pairs(const Pairs& pairs, const Matrix& matrix, uint32_t row, uint32_t col, uint32_t cols) {
  std::byte* to = matrix.at(row, col);
  if (col < matrix.vector_cols) return ptx::store_global_x4(to, pairs);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i, to += matrix.col_bytes) {
    if (col + i < cols)
      ptx::store_global(reinterpret_cast<uint16_t*>(to), static_cast<uint16_t>(pairs[i / 2] >> i % 2 * 16));
  }
}

template <class Number>
BITMILL_DEVICE void load_floats(Floats& to, const Matrix& matrix, uint32_t row, uint32_t col, uint32_t cols) {
  ptx::Array<Pairs, 2> bits = {};
  const std::byte* from = matrix.at(row, col);
  if (!matrix.f32) {
    load_pairs(bits[0], matrix, row, col, cols);
  } else if (col < matrix.vector_cols) {
    ptx::load_global_x4(bits[0], from);
    ptx::load_global_x4(bits[1], from + kVectorBytes);
  } else {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kVectorCols; ++i, from += matrix.col_bytes) {
      if (col + i < cols) bits[i / 4][i % 4] = load_element(matrix, from);
    }
  }
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i) {
    to[i] = matrix.f32 ? ptx::float_from_bits(bits[i / 4][i % 4]) : ptx::widen<Number>(bits[0][i / 2] >> i % 2 * 16);
  }
}

template <class Number>
BITMILL_DEVICE void store_floats(const Floats& from, const Matrix& matrix, uint32_t row, uint32_t col, uint32_t cols) {
  std::byte* to = matrix.at(row, col);
  Pairs bits;
  if (col >= matrix.vector_cols) {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kVectorCols; ++i, to += matrix.col_bytes)
      store_element<Number>(matrix, to, from[i], col + i < cols);
  } else if (matrix.f32) {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kVectorCols; ++i) {
      bits[i % 4] = ptx::bits_of_float(from[i]);
      if (i % 4 == 3) ptx::store_global_x4(to + i / 4 * kVectorBytes, bits);
    }
  } else {
    BITMILL_UNROLL
    for (int i = 0; i < 4; ++i) bits[i] = ptx::narrow_pair<Number>(from[2 * i], from[2 * i + 1]);
    ptx::store_global_x4(to, bits);
  }
}

// A model reads each gamma once a step, so it comes from DRAM. Unlike a load, this may precede the dependency wait.
BITMILL_DEVICE void prefetch_columns(const Matrix& row, uint32_t first, uint32_t end, uint32_t thread,
                                     uint32_t threads) {
  constexpr uint32_t kAccessCols = 32;  // what one access to DRAM brings
  BITMILL_NO_UNROLL
  for (uint32_t col = first + thread * kAccessCols; col < std::min(end, row.vector_cols);
       col += threads * kAccessCols) {
    ptx::prefetch_l2(row.data + col * sizeof(uint16_t));
  }
}

// ---- Arithmetic ----

// Loads the biases of a lane's two rows, which are eight apart. Rows past `n` repeat the last.
BITMILL_DEVICE void load_biases(ptx::Array<uint16_t, 2>& biases, const Bias& bias, uint32_t row, uint32_t n) {
  if (bias.data == nullptr) return;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < 2; ++i) biases[i] = ptx::load_global(bias.at(std::min(row + 8 * i, n - 1)));
}

// The factors of ZeroPoints. They must have sums.
BITMILL_DEVICE float zero_of_token(const ZeroPoints& zeros, uint32_t token) {
  return zeros.tokens.data == nullptr ? 1 : static_cast<float>(ptx::load_global(zeros.tokens.at(token, 0)));
}
BITMILL_DEVICE float sum_of_row(const ZeroPoints& zeros, uint32_t row) {
  return static_cast<float>(ptx::load_global(zeros.sums.at(row, 0)));
}

// A plain sum could be contracted with the gate's last product in one kernel and not in another, and an invariant
// call needs the same bits from both.
BITMILL_DEVICE float add_residual(float value, float residual) { return ptx::multiply_add(residual, 1, value); }

// The gate, on accumulators as the tensor cores leave them. A lane has them in fours: two tokens of a row, and the
// same of the row eight on. A gate's two sides are neighbouring rows, which lie four lanes apart, and `has_ups` says
// that this lane has the odd ones. The two lanes trade, so that the one with the even rows makes the outputs of the
// first two rows, and the other of those eight rows on.
//
// sum(i) gives the accumulators. The whole warp calls together.
template <size_t Outputs, class Sum>
BITMILL_DEVICE void trade_sides(bool has_ups, const Sum& sum, ptx::Array<float, Outputs>& gates,
                                ptx::Array<float, Outputs>& ups) {
  BITMILL_UNROLL
  for (size_t i = 0; i < Outputs; ++i) {
    const float first = sum(i / 2 * 4 + i % 2), later = sum(i / 2 * 4 + i % 2 + 2);
    const float other = ptx::exchange_floats(has_ups ? first : later, 4);
    gates[i] = has_ups ? other : first;
    ups[i] = has_ups ? later : other;
  }
}

template <size_t Outputs, class Sum>
BITMILL_DEVICE void apply_gate(Gate gate, bool has_ups, const Sum& sum, ptx::Array<float, Outputs>& outputs) {
  ptx::Array<float, Outputs> gates, ups;
  trade_sides<Outputs>(has_ups, sum, gates, ups);
  const auto all = [&](Gate kind) {
    BITMILL_UNROLL
    for (size_t i = 0; i < Outputs; ++i) outputs[i] = gated(kind, gates[i], ups[i]);
  };
  gate == Gate::gelu ? all(Gate::gelu) : all(gate == Gate::silu ? Gate::silu : Gate::gelu_tanh);
}

// An expert's activation, whose results take the gates' place. One branch serves them all.
template <size_t Outputs>
BITMILL_DEVICE void activate(Activation activation, ptx::Array<float, Outputs>& gates,
                             const ptx::Array<float, Outputs>& ups) {
  const auto all = [&](Gate kind) {
    BITMILL_UNROLL
    for (size_t i = 0; i < Outputs; ++i) gates[i] = Activation{kind, true, activation.limit}(gates[i], ups[i]);
  };
  if (activation.kind == Gate::silu) return all(Gate::silu);
  if (activation.kind == Gate::gpt_oss) return all(Gate::gpt_oss);
  if (activation.kind == Gate::relu2) return all(Gate::relu2);
  activation.kind == Gate::gelu ? all(Gate::gelu) : all(Gate::gelu_tanh);
}

}  // namespace bitmill::kernels
