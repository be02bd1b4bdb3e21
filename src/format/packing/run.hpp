// Packing moves codes by runs: 16 neighbours in a row, in a few registers.
#pragma once

#include <bitmill/bitmill.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/portable.hpp"
#include "format/layout.hpp"
#include "format/numbers.hpp"

namespace bitmill::packing {

constexpr uint32_t kRunCols = kFragmentCols;

// The first code is in the lowest bits.
template <int kBits>
struct Run {
  static constexpr uint32_t kPerWord = 64 / kBits, kWords = kRunCols / kPerWord;
  static constexpr uint64_t kMask = (uint64_t{1} << kBits) - 1;
  static constexpr uint64_t kOnes = ~uint64_t{0} / kMask;  // a 1 in each code of a word

  std::array<uint64_t, kWords> words{};

  // Of code(0) to code(15).
  template <class Code>
  BITMILL_PORTABLE static Run of(const Code& code) {
    Run run;
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < kRunCols; ++i) run.words[i / kPerWord] |= (code(i) & kMask) << i % kPerWord * kBits;
    return run;
  }

  // The same with one copy of `code`, for a long or a rare one. It may give kStep bits at a time.
  template <int kStep = kBits, class Code>
  BITMILL_PORTABLE static Run one_by_one(const Code& code) {
    Run run;
    BITMILL_ROLLED
    for (uint32_t i = 0; i < kRunCols * kBits / kStep; ++i) {
      const uint64_t next = code(i);
      BITMILL_UNROLLED
      for (uint32_t word = 0; word < kWords; ++word) {
        const uint64_t above = word + 1 < kWords ? run.words[(word + 1) % kWords] : next;
        run.words[word] = run.words[word] >> kStep | above << (64 - kStep);
      }
    }
    return run;
  }

  [[nodiscard]] BITMILL_PORTABLE uint32_t operator[](uint32_t i) const {
    return static_cast<uint32_t>(words[i / kPerWord] >> i % kPerWord * kBits & kMask);
  }

  // Flips these bits in every code.
  BITMILL_PORTABLE void flip(uint32_t bits) {
    BITMILL_UNROLLED
    for (uint32_t word = 0; word < kWords; ++word) words[word] ^= bits * kOnes;
  }

  // Takes the other's codes from the one at `first` on.
  BITMILL_PORTABLE void replace_from(uint32_t first, const Run& other) {
    BITMILL_UNROLLED
    for (uint32_t word = 0; word < kWords; ++word) {
      const uint32_t kept = first - std::min(first, word * kPerWord);
      const uint64_t taken = kept >= kPerWord ? 0 : ~uint64_t{0} << kept * kBits;
      words[word] = (words[word] & ~taken) | (other.words[word] & taken);
    }
  }
};

// Neighbouring runs of a row.
template <int kBits, size_t kRuns>
using Strip = std::array<Run<kBits>, kRuns>;

// Of run(col), run(col + step) and so on, as far as those lie before `end`. The first always does.
template <size_t kRuns, class RunAt>
BITMILL_PORTABLE auto strip_of(uint32_t col, uint32_t step, uint32_t end, const RunAt& run) {
  std::array<decltype(run(col)), kRuns> strip{};
  BITMILL_VECTORISED
  for (uint32_t i = 0; i < kRuns; ++i) {
    if (i == 0 || col + i * step < end) strip[i] = run(col + i * step);
  }
  return strip;
}

// Trades the odd fields of `first` for the even ones of `second`, which transposes each two by two of them.
template <int kBits>
BITMILL_PORTABLE void exchange(uint64_t& first, uint64_t& second) {
  constexpr uint64_t kEven = ~uint64_t{0} / ((uint64_t{1} << kBits) + 1);
  const uint64_t differing = (first >> kBits ^ second) & kEven;
  first ^= differing << kBits;
  second ^= differing;
}

// The low four bits of each code.
BITMILL_PORTABLE Run<4> narrowed(const Run<8>& run) {
  uint64_t first = run.words[0], second = run.words[1];
  exchange<32>(first, second);
  exchange<16>(first, second);
  exchange<8>(first, second);
  constexpr uint64_t kLow = 15 * Run<8>::kOnes;
  return {{(first & kLow) | (second & kLow) << 4}};
}

BITMILL_PORTABLE Run<8> widened(const Run<4>& run) {
  constexpr uint64_t kLow = 15 * Run<8>::kOnes;
  uint64_t first = run.words[0] & kLow, second = run.words[0] >> 4 & kLow;
  exchange<8>(first, second);
  exchange<16>(first, second);
  exchange<32>(first, second);
  return {{first, second}};
}

// What one load or store moves.
template <class T, size_t kCount>
struct alignas(sizeof(T) * kCount) Vector {
  std::array<T, kCount> parts;
};

template <class T, class Worker>
BITMILL_PORTABLE T load(const Worker& worker, const void* from) {
  return worker.template load<T>(from);
}

template <class T, class Worker>
BITMILL_PORTABLE T load(const Worker& worker, const bitmill_matrix& matrix, uint32_t row, uint32_t col) {
  return load<T>(worker, static_cast<const T*>(matrix.data) + row * matrix.row_stride + col * matrix.col_stride);
}

// The bits of a row's elements from `col` on, as many as fill a run. The last stands in for any from `end` on.
template <int kBits, class T, class Worker>
BITMILL_PORTABLE Run<kBits> load_run(const Worker& worker, const bitmill_matrix& matrix, uint32_t row, uint32_t col,
                                     uint32_t end) {
  constexpr uint32_t kElementBits = 8 * sizeof(T), kElements = kRunCols * kBits / kElementBits;
  constexpr uint32_t kVectorWords = kBits == 4 ? 1 : 2;
  using Words = Vector<uint64_t, kVectorWords>;
  const T* from = static_cast<const T*>(matrix.data) + row * matrix.row_stride + col * matrix.col_stride;
  if (col + kElements > end) {
    return Run<kBits>::template one_by_one<kElementBits>(
        [&](uint32_t i) { return load<T>(worker, from + std::min(i, end - col - 1) * matrix.col_stride); });
  }
  Run<kBits> run;
  if (matrix.col_stride == 1 && worker.can_load(from, sizeof(Words))) {
    BITMILL_UNROLLED
    for (uint32_t word = 0; word < Run<kBits>::kWords; word += kVectorWords) {
      const auto vector = load<Words>(worker, from + word * 64 / kElementBits);
      run.words[word] = vector.parts.front();
      run.words[word + kVectorWords - 1] = vector.parts.back();
    }
    return run;
  }
  BITMILL_UNROLLED
  for (uint32_t i = 0; i < kElements; ++i) {
    run.words[i * kElementBits / 64] |= uint64_t{load<T>(worker, from + i * matrix.col_stride)}
                                        << i * kElementBits % 64;
  }
  return run;
}

// The same for a strip, whose runs from `end` on are zero.
template <int kBits, class T, size_t kRuns, class Worker>
BITMILL_PORTABLE Strip<kBits, kRuns> load_strip(const Worker& worker, const bitmill_matrix& matrix, uint32_t row,
                                                uint32_t col, uint32_t end) {
  constexpr uint32_t kElements = sizeof(Run<kBits>) / sizeof(T);
  if constexpr (kRuns > 1) {
    std::array<T, kRuns * kElements> all;
    if (col + all.size() <= end) {
      const T* from = static_cast<const T*>(matrix.data) + row * matrix.row_stride + col * matrix.col_stride;
      if (matrix.col_stride == 1) return load<Strip<kBits, kRuns>>(worker, from);
      for (size_t i = 0; i < all.size(); ++i) all[i] = load<T>(worker, from + i * matrix.col_stride);
      return std::bit_cast<Strip<kBits, kRuns>>(all);
    }
  }
  return strip_of<kRuns>(col, kElements, end,
                         [&](uint32_t first) { return load_run<kBits, T>(worker, matrix, row, first, end); });
}

// The exact value of a float or a byte.
template <class Worker>
BITMILL_PORTABLE float load_number(const Worker& worker, const bitmill_matrix& matrix, uint32_t row, uint32_t col) {
  if (matrix.dtype == BITMILL_F32) return load<float>(worker, matrix, row, col);
  if (matrix.dtype == BITMILL_F16 || matrix.dtype == BITMILL_BF16) {
    const auto bits = load<uint16_t>(worker, matrix, row, col);
    return matrix.dtype == BITMILL_F16 ? from_f16(bits) : from_bf16(bits);
  }
  const auto byte = load<uint8_t>(worker, matrix, row, col);
  if (matrix.dtype == BITMILL_E4M3) return from_e4m3(byte);
  if (matrix.dtype == BITMILL_E8M0) return from_e8m0(byte);
  return matrix.dtype == BITMILL_I8 ? static_cast<float>(static_cast<int8_t>(byte)) : static_cast<float>(byte);
}

}  // namespace bitmill::packing
