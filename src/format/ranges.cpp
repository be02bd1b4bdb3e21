#include "format/ranges.hpp"

#include "format/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

namespace bitmill {
namespace {

constexpr double kF16Top = 60000;  // leaves room for a scale to round up
constexpr int kFloatBias = 127;

// So far inside FP32's range that the decoders' powers of two and a scale's second term fit too.
constexpr int kWideExponent = 90;

// The most that a code, less its zero point, can multiply a scale by.
double reach(Codes codes, double zero) {
  if (codes == Codes::e2m1) return 1;  // its decoder gives small numbers, and the scale itself must fit
  return std::max(std::abs(zero), std::abs(largest_value(codes) - zero));
}

// The least lifted scale. Whole numbers times a 16-bit scale only need it normal. Other codes go down to 2^-9, and
// a wider scale needs room for its second term.
double f16_floor(const Format& format) {
  const bool plain = is_integer(format.codes) && format.scales != Scales::f32 && format.zeros != Zeros::fractional;
  return plain ? 0x1p-14 : 0x1p-5;
}

}  // namespace

RowRange range_of(const Layout& layout, const Row& row) {
  RowRange range{.lift = kFloatBias, .fits = 0};
  if (layout.group % kFragmentCols != 0) return range;  // one instruction would meet two scales

  double top = 0, least = HUGE_VAL;
  for (size_t group = 0; group < row.scales.size(); ++group) {
    const double scale = std::abs(row.scales[group]);
    top = std::max(top, scale * reach(layout.format.codes, row.zeros[group]));
    if (scale != 0) least = std::min(least, scale);
  }
  if (top > std::ldexp(1, kWideExponent) || least < std::ldexp(1, -kWideExponent)) return range;
  range.fits = kFitsBf16;

  const int lift = top == 0 ? 0 : std::ilogb(kF16Top / top);
  if (std::ldexp(least, lift) < f16_floor(layout.format)) return range;
  return {.lift = static_cast<uint8_t>(kFloatBias + lift), .fits = kFitsF16 | kFitsBf16};
}

void share_ranges(const Layout& layout, std::byte* packed) {
  const std::span all(reinterpret_cast<RowRange*>(packed + layout.row_data_offset), layout.n);
  for (size_t first = 0; first < all.size(); first += kRangeRows) {
    const auto ranges = all.subspan(first, std::min<size_t>(kRangeRows, all.size() - first));
    uint8_t fits = kFitsF16 | kFitsBf16;
    for (const RowRange& range : ranges) fits &= range.fits;
    for (RowRange& range : ranges) range.fits = fits;
  }
}

}  // namespace bitmill
