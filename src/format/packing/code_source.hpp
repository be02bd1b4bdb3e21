// The caller's own codes and scales as a source, with no value changed.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "format/packing/packed.hpp"
#include "format/packing/worker.hpp"

namespace bitmill::packing {

// The matrices are those of bitmill_codes, and an absent one has no data.
struct CodeSource {
  bitmill_matrix codes, scales, zeros, global_scale, global_divisor;
  uint32_t rows_per_scale;
  bitmill_dtype stored_scales;
  int offset;  // turns the caller's codes and zero points into unsigned ones

  static uint32_t grid_lanes(const Packed& /*weight*/) { return 1; }
  static bool checks_grids(const Packed& weight) { return !weight.format.is_dense(); }
  [[nodiscard]] bool checks_codes(const Packed& weight) const {
    return codes.dtype != BITMILL_U4X2 && weight.format.codes != Codes::int8;
  }

  template <class Worker>
  BITMILL_PORTABLE Grid grid(Worker& worker, const Packed& weight, uint32_t row, uint32_t group) const {
    if (weight.format.is_dense()) return {};
    const float scale = load_number(worker, scales, rows_per_scale == 1 ? row : row / rows_per_scale, group);
    if (!std::isfinite(scale)) {
      worker.report({row, Flaw::scale_not_finite, group});
    } else if (scales.dtype != stored_scales && nearest_scale(weight.format.scales, scale) != scale) {
      worker.report({row, Flaw::scale_inexact, group, scale});
    }
    return {scale, weight.format.zeros == Zeros::none ? 0 : zero_point(worker, weight, row, group)};
  }

  template <class Worker>
  BITMILL_PORTABLE RowFactor factor(Worker& worker, const Packed& /*weight*/, uint32_t row) const {
    const float multiplier = global(worker, global_scale, row, Flaw::global_scale_not_finite);
    const float divisor = global(worker, global_divisor, row, Flaw::global_divisor_not_finite);
    if (divisor == 1) return {.multiplier = multiplier, .divisor = 0};
    if (multiplier != 1) worker.report({row, Flaw::two_globals, 0, divisor});
    const float reciprocal = divisor == 0 ? 0 : 1 / divisor;
    if (!std::isfinite(reciprocal) || std::abs(reciprocal) < std::numeric_limits<float>::min()) {
      worker.report({row, Flaw::bad_divisor, 0, divisor});
    }
    return {.multiplier = reciprocal, .divisor = divisor};
  }

  template <class Worker, class Patch>
  BITMILL_PORTABLE void read(Worker& worker, const Packed& weight, Patch& patch) const {
    patch.fill_rows(weight.n, [&](uint32_t row) {
      if constexpr (Patch::kBits == 4) {
        auto strip = nibbles<Patch::kRuns>(worker, weight, row, patch.col);
        if (weight.format.scales == Scales::e4m3) take_over_signs(worker, weight, row, patch.col, strip);
        return strip;
      } else {
        return wide_codes<Patch::kBits, Patch::kRuns>(worker, weight, row, patch.col);
      }
    });
  }

 private:
  // Reports the first code whose bits below the highest exceed `largest`, or that has one of the `forbidden`.
  template <int kBits, size_t kRuns, class Worker>
  BITMILL_PORTABLE static void check(Worker& worker, const Strip<kBits, kRuns>& strip, uint32_t row, uint32_t col,
                                     uint32_t largest, uint32_t forbidden) {
    using Own = Run<kBits>;
    constexpr uint64_t kHighest = Own::kOnes << (kBits - 1);
    const auto word_at = [&](uint32_t word) { return strip[word / Own::kWords].words[word % Own::kWords]; };
    const auto bad_bits = [&](uint64_t bits) {
      // The sum carries into the highest bit of each code that is too large.
      return (((bits & ~kHighest) + (~kHighest - largest * Own::kOnes)) & kHighest) | (bits & forbidden * Own::kOnes);
    };
    uint64_t any = 0;
    BITMILL_UNROLLED
    for (uint32_t word = 0; word < kRuns * Own::kWords; ++word) any |= bad_bits(word_at(word));
    if (any == 0) return;
    BITMILL_VECTORISED
    for (uint32_t word = 0; word < kRuns * Own::kWords; ++word) {
      const uint64_t bits = word_at(word), bad = bad_bits(bits);
      if (bad == 0) continue;
      uint32_t i = 0;
      while ((bad >> i * kBits & Own::kMask) == 0) ++i;
      worker.report(
          {row, Flaw::bad_code, col + word * Own::kPerWord + i, static_cast<double>(bits >> i * kBits & Own::kMask)});
    }
  }

  template <int kBits, size_t kRuns, class Worker>
  BITMILL_PORTABLE Strip<kBits, kRuns> wide_codes(Worker& worker, const Packed& weight, uint32_t row,
                                                  uint32_t col) const {
    using Element = std::conditional_t<kBits == 8, uint8_t, uint16_t>;
    auto strip = load_strip<kBits, Element, kRuns>(worker, codes, row, col, weight.k);
    if (!weight.has_integers()) check(worker, strip, row, col, weight.largest_code, 0);
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < kRuns; ++i) strip[i].flip(offset);
    return strip;
  }

  template <size_t kRuns, class Worker>
  BITMILL_PORTABLE Strip<4, kRuns> nibbles(Worker& worker, const Packed& weight, uint32_t row, uint32_t col) const {
    if (codes.dtype == BITMILL_U4X2)
      return load_strip<4, uint8_t, kRuns>(worker, codes, row, col / 2, cdiv(weight.k, 2U));
    auto bytes = load_strip<8, uint8_t, kRuns>(worker, codes, row, col, weight.k);
    constexpr uint64_t kHighest = Run<8>::kOnes << 7;
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < 2 * kRuns;
         ++i) {  // the highest bits are added apart, so that no byte carries into the next
      uint64_t& word = bytes[i / 2].words[i % 2];
      word = ((word & ~kHighest) + offset * Run<8>::kOnes) ^ (word & kHighest);
    }
    check(worker, bytes, row, col, 15, 0x80);
    return strip_of<kRuns>(0, 1, kRuns, [&](uint32_t i) { return narrowed(bytes[i]); });
  }

  // A stored scale of NVFP4 has no sign and is never zero, so the codes take over both. A run is one group.
  template <size_t kRuns, class Worker>
  BITMILL_PORTABLE void take_over_signs(Worker& worker, const Packed& weight, uint32_t row, uint32_t col,
                                        Strip<4, kRuns>& strip) const {
    constexpr uint32_t kE2m1Sign = 8;
    const uint32_t first = col / kRunCols;
    if (kRuns > 1 && scales.dtype == BITMILL_E4M3 && first + kRuns <= weight.groups) {
      // Nearly all scales are positive, which their bytes show without being decoded.
      int least = 1;
      for (uint32_t i = 0; i < kRuns; ++i) least = std::min<int>(least, load<int8_t>(worker, scales, row, first + i));
      if (least > 0) return;
    }
    strip = strip_of<kRuns>(first, 1, weight.groups, [&](uint32_t group) {
      const float scale = load_number(worker, scales, row, group);
      Run<4> run = strip[kRuns == 1 ? 0 : group - first];
      run.flip(scale < 0 ? kE2m1Sign : 0);
      return scale == 0 ? Run<4>{} : run;
    });
  }

  // Unsigned, and 0 after a fault.
  template <class Worker>
  BITMILL_PORTABLE float zero_point(Worker& worker, const Packed& weight, uint32_t row, uint32_t group) const {
    const Format& format = weight.format;
    const double zero = load_number(worker, zeros, row, group);
    const double shifted = zero + offset;
    const auto refuse = [&](Flaw flaw) {
      worker.report({row, flaw, group, zero});
      return 0.0F;
    };
    if (!std::isfinite(zero)) return refuse(Flaw::zero_not_finite);
    if (format.zeros == Zeros::integer) {
      if (zero != std::floor(zero) || shifted < 0 || shifted > weight.largest_code)
        return refuse(Flaw::zero_out_of_range);
    } else if (nearest_scale(format.scales, shifted) != shifted || shifted - offset != zero ||
               shifted - zero != offset) {
      return refuse(offset == 0 ? Flaw::zero_inexact : Flaw::shifted_zero_inexact);
    }
    return static_cast<float>(shifted);
  }

  // 1 if there is none.
  template <class Worker>
  BITMILL_PORTABLE static float global(Worker& worker, const bitmill_matrix& matrix, uint32_t row, Flaw not_finite) {
    if (matrix.data == nullptr) return 1;
    const float value = load_number(worker, matrix, matrix.rows == 1 ? 0 : row, 0);
    if (!std::isfinite(value)) worker.report({row, not_finite, 0});
    return value;
  }
};

}  // namespace bitmill::packing
