// Lane 4g + t holds columns 2t and 2t + 1 of rows g and g + 8 of A and of each 8 tokens' sums, and rows 2t and 2t + 1
// of column g of mma's B. A's last two registers and B's last one hold the same, 8 further along K.
#include "emulator/tensor_cores.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "emulator/floats.hpp"

namespace bitmill::emulator {
namespace {

using ptx::Array;

constexpr uint32_t kRows = 16, kTokens = 8;  // of the sums that are worked out together
constexpr uint32_t kDepth = 16, kByteDepth = 32;
constexpr int kE4m3SumBits = 13;  // after the leading one

template <class Sum = float>
Sum& sum_at(const Accumulators& sums, uint32_t row, uint32_t token) {
  return static_cast<Sum*>(sums[row % 8 * 4 + token % kTokens / 2])[token / kTokens * 4 + row / 8 * 2 + token % 2];
}

// Tensor cores round toward zero.
float truncate(double value, int fraction_bits) {
  const int dropped = 52 - fraction_bits;
  return static_cast<float>(std::bit_cast<double>(std::bit_cast<uint64_t>(value) >> dropped << dropped));
}

// E4M3 values, each with the power of two that its exponent field stands for, or 0 if it is 0.
struct E4m3Row {
  Array<float, kByteDepth> values, powers;
  bool has_nan = false;
};

E4m3Row decode_e4m3(const uint8_t* codes) {
  E4m3Row row;
  for (uint32_t k = 0; k < kByteDepth; ++k) {
    const uint32_t magnitude = codes[k] & 0x7f, exponent = magnitude >> 3;
    const float power = ptx::float_from_bits((std::max(exponent, 1U) + 127 - 7) << 23);
    const float value = static_cast<float>(magnitude % 8 + (exponent == 0 ? 0 : 8)) / 8 * power;
    row.values[k] = codes[k] >= 0x80 ? -value : value;
    row.powers[k] = magnitude == 0 ? 0 : power;
    row.has_nan |= magnitude == 0x7f;
  }
  return row;
}

// Each addend is cut to a multiple of one unit, which the largest exponent among them sets.
float add_e4m3_products(float sum, const E4m3Row& a, const E4m3Row& b) {
  if (a.has_nan || b.has_nan) return NAN;
  if (!std::isfinite(sum)) return sum;
  auto largest = static_cast<int32_t>(ptx::bits_of_float(sum) & 0x7f800000);  // integers let the loop vectorize
  for (uint32_t k = 0; k < kByteDepth; ++k) {
    largest = std::max(largest, std::bit_cast<int32_t>(a.powers[k] * b.powers[k]));
  }
  const float per_unit = (1 << kE4m3SumBits) / std::max(std::bit_cast<float>(largest), 0x1p-100F);
  auto units = static_cast<int32_t>(sum * per_unit);
  for (uint32_t k = 0; k < kByteDepth; ++k) units += static_cast<int32_t>(a.values[k] * b.values[k] * per_unit);
  return truncate(units / double{per_unit}, kE4m3SumBits);
}

}  // namespace

template <class T>
void multiply_16_bit(const Accumulators& sums, const Fragments& a, const uint16_t* b, uint32_t tokens) {
  Array<Array<double, kDepth>, kRows> left;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    for (uint32_t i = 0; i < 4; ++i) {
      double* pair = &left[lane / 4 + i % 2 * 8][lane % 4 * 2 + i / 2 * 8];
      pair[0] = value_of<T>(a[lane][i]);
      pair[1] = value_of<T>(a[lane][i] >> 16);
    }
  }
  for (uint32_t first = 0; first < tokens; first += kTokens) {
    Array<Array<double, kTokens>, kDepth> right;
    Array<Array<double, kTokens>, kRows> totals;
    for (uint32_t token = 0; token < kTokens; ++token) {
      for (uint32_t k = 0; k < kDepth; ++k) right[k][token] = value_of<T>(b[(first + token) * kDepth + k]);
      for (uint32_t row = 0; row < kRows; ++row) totals[row][token] = sum_at(sums, row, first + token);
    }
    for (uint32_t k = 0; k < kDepth; ++k) {
      for (uint32_t row = 0; row < kRows; ++row) {
        for (uint32_t token = 0; token < kTokens; ++token) totals[row][token] += left[row][k] * right[k][token];
      }
    }
    for (uint32_t row = 0; row < kRows; ++row) {
      for (uint32_t token = 0; token < kTokens; ++token) {
        sum_at(sums, row, first + token) = truncate(totals[row][token], 23);
      }
    }
  }
}
template void multiply_16_bit<ptx::F16>(const Accumulators&, const Fragments&, const uint16_t*, uint32_t);
template void multiply_16_bit<ptx::Bf16>(const Accumulators&, const Fragments&, const uint16_t*, uint32_t);

void multiply_e4m3(const Accumulators& sums, const uint8_t* a, const uint8_t* b, uint32_t tokens, bool accumulate) {
  Array<E4m3Row, kRows> left;
  for (uint32_t row = 0; row < kRows; ++row) left[row] = decode_e4m3(a + row * kByteDepth);
  for (uint32_t token = 0; token < tokens; ++token) {
    const E4m3Row right = decode_e4m3(b + token * kByteDepth);
    for (uint32_t row = 0; row < kRows; ++row) {
      float& sum = sum_at(sums, row, token);
      sum = add_e4m3_products(accumulate ? sum : 0, left[row], right);
    }
  }
}

void multiply_int8(const Accumulators& sums, const uint8_t* a, const uint8_t* b, uint32_t tokens, bool accumulate) {
  for (uint32_t i = 0; i < kRows * tokens; ++i) {
    const uint32_t row = i % kRows, token = i / kRows;
    int32_t products = 0;
    for (uint32_t k = 0; k < kByteDepth; ++k) {
      products += static_cast<int8_t>(a[row * kByteDepth + k]) * static_cast<int8_t>(b[token * kByteDepth + k]);
    }
    auto& sum = sum_at<uint32_t>(sums, row, token);
    sum = (accumulate ? sum : 0) + products;
  }
}

void gather_byte_rows(uint8_t* rows, const Fragments& a) {
  for (uint32_t i = 0; i < 4 * kLanes; ++i) {
    const uint32_t lane = i / 4, row = lane / 4 + i % 2 * 8, col = lane % 4 * 4 + i / 2 % 2 * 16;
    std::memcpy(&rows[row * kByteDepth + col], &a[lane][i % 4], sizeof(uint32_t));
  }
}

}  // namespace bitmill::emulator

namespace bitmill::ptx {

namespace {

using emulator::kLanes;

// The last lane to come calls multiply(sums, a, b), where b has a row of 32 bytes for each token.
template <class Multiply>
void multiply_in_warp(const char* name, void* c, const uint32_t* a, uint32_t b0, uint32_t b1,
                      const Multiply& multiply) {
  struct Operands {
    void* c;
    const uint32_t* a;
    Array<uint32_t, 2> b;
  } mine{c, a, {b0, b1}};
  if (!emulator::gather_warp(name, &mine)) return;
  emulator::Accumulators sums;
  emulator::Fragments fragments;
  Array<uint16_t, emulator::kTokens * emulator::kDepth> b;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    const auto& given = *static_cast<const Operands*>(emulator::self->warp->operands[lane]);
    sums[lane] = given.c;
    fragments[lane] = given.a;
    uint16_t* pair = &b[lane / 4 * emulator::kDepth + lane % 4 * 2];
    for (uint32_t i = 0; i < 4; ++i) pair[i / 2 * 8 + i % 2] = given.b[i / 2] >> 16 * (i % 2);
  }
  multiply(sums, fragments, b);
}

}  // namespace

void mma_int8(Array<uint32_t, 4>& c, const Array<uint32_t, 4>& a, uint32_t b0, uint32_t b1) {
  multiply_in_warp("mma_int8", c, a, b0, b1, [](const auto& sums, const auto& fragments, const uint16_t* b) {
    Array<uint8_t, emulator::kRows * emulator::kByteDepth> rows;
    emulator::gather_byte_rows(rows, fragments);
    emulator::multiply_int8(sums, rows, reinterpret_cast<const uint8_t*>(b), emulator::kTokens, true);
  });
}

template <class T>
void mma(Array<float, 4>& c, const Array<uint32_t, 4>& a, uint32_t b0, uint32_t b1) {
  multiply_in_warp("mma", c, a, b0, b1, [](const auto& sums, const auto& fragments, const uint16_t* b) {
    emulator::multiply_16_bit<T>(sums, fragments, b, emulator::kTokens);
  });
}
template void mma<F16>(Array<float, 4>&, const Array<uint32_t, 4>&, uint32_t, uint32_t);
template void mma<Bf16>(Array<float, 4>&, const Array<uint32_t, 4>&, uint32_t, uint32_t);

}  // namespace bitmill::ptx
