// Whether a weight's scales may be multiplied into its codes in a 16-bit type, as the wgmma kernels would like to.
//
// The answer depends on the values, and a refill must not change which kernel runs. So it is stored with the weight,
// and the kernel reads it.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "format/packing/packed.hpp"
#include "format/packing/worker.hpp"

namespace bitmill::packing {

// Rows that multiply together, and so must get the same answer.
constexpr uint32_t kRangeRows = 64;

// An item is one row on its own, whose scales have been written.
struct WriteRanges {
  Packed weight;

  [[nodiscard]] Extent extent() const { return {weight.panels, kPanelRows, lanes_for(weight.groups)}; }

  template <class Worker>
  BITMILL_PORTABLE void operator()(Worker& worker, uint32_t panel, uint32_t item) const {
    const uint32_t row = panel * kPanelRows + item;
    double top = 0, least = HUGE_VAL;
    for (uint32_t group = worker.lane; group < weight.groups; group += worker.lanes) {
      const Grid grid = weight.read_grid(worker, row, group);
      const double scale = std::abs(grid.scale);
      top = std::max(top, scale * reach(grid.zero));
      if (scale != 0) least = std::min(least, scale);
    }
    // Magnitudes are ordered as their bits are.
    top = std::bit_cast<double>(worker.largest(std::bit_cast<int64_t>(top)));
    least = std::bit_cast<double>(-worker.largest(-std::bit_cast<int64_t>(least)));
    if (worker.lane != 0) return;
    worker.store(weight.range_at(row), std::bit_cast<uint16_t>(row < weight.n ? range_of(top, least) : RowRange{}));
  }

 private:
  // The most that a code, less its zero point, can multiply a scale by.
  [[nodiscard]] BITMILL_PORTABLE double reach(double zero) const {
    if (weight.format.codes == Codes::e2m1) return 1;  // its decoder gives small numbers, and the scale itself must fit
    return std::max(std::abs(zero), std::abs(weight.largest - zero));
  }

  // The least lifted scale. Whole numbers times a 16-bit scale only need it normal. Other codes go down to 2^-9, and
  // a wider scale needs room for its second term.
  [[nodiscard]] BITMILL_PORTABLE double f16_floor() const {
    const Format& format = weight.format;
    const bool plain = weight.has_integers() && format.scales != Scales::f32 && format.zeros != Zeros::fractional;
    return plain ? 0x1p-14 : 0x1p-5;
  }

  // From the row's largest weight and its least scale that is not 0.
  [[nodiscard]] BITMILL_PORTABLE RowRange range_of(double top, double least) const {
    constexpr double kF16Top = 60000;  // leaves room for a scale to round up
    constexpr int kFloatBias = 127;
    // So far inside FP32's range that the decoders' powers of two and a scale's second term fit too.
    constexpr double kWide = 0x1p90;
    if (top > kWide || least < 1 / kWide) return {.lift = kFloatBias, .fits = 0};
    const int lift = top == 0 ? 0 : std::ilogb(kF16Top / top);
    if (least * power_of_two(lift) < f16_floor()) return {.lift = kFloatBias, .fits = kFitsBf16};
    return {.lift = static_cast<uint8_t>(kFloatBias + lift), .fits = kFitsF16 | kFitsBf16};
  }
};

// Leaves in each row's `fits` only what holds for all its kRangeRows.
struct ShareRanges {
  Packed weight;

  [[nodiscard]] Extent extent() const { return {cdiv(weight.n, kRangeRows), 1, 32}; }

  template <class Worker>
  BITMILL_PORTABLE void operator()(Worker& worker, uint32_t band, uint32_t /*item*/) const {
    const uint32_t first = band * kRangeRows + worker.lane, end = std::min((band + 1) * kRangeRows, weight.n);
    const auto fits_at = [&](uint32_t row) { return weight.range_at(row) + offsetof(RowRange, fits); };
    int64_t fits = kFitsF16 | kFitsBf16;
    for (uint32_t row = first; row < end; row += worker.lanes) fits &= load<uint8_t>(worker, fits_at(row));
    fits = -worker.largest(-fits);  // what fits F16 also fits BF16, so the least has just the common bits
    for (uint32_t row = first; row < end; row += worker.lanes) worker.store(fits_at(row), static_cast<uint8_t>(fits));
  }
};

}  // namespace bitmill::packing
