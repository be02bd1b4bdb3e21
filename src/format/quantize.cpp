// Dense values into the packed layout, by rounding to nearest. docs/formats.md gives the rules.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "base/threads.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
#include "format/rows.hpp"
#include "format/scales.hpp"

namespace bitmill {
namespace {

constexpr double kMaxFloat = std::numeric_limits<float>::max();

struct Range {
  double low, high;
  [[nodiscard]] double magnitude() const { return std::max(std::abs(low), std::abs(high)); }
};

// A group's value is (code - zero) * scale.
struct Grid {
  float scale, zero;
};

// Compares floats as integers, because the compiler may not vectorise a float minimum.
Range range_of(std::span<const float> values) {
  const auto reorder = [](int32_t bits) { return bits ^ (bits >> 31 & std::numeric_limits<int32_t>::max()); };
  int32_t low = std::numeric_limits<int32_t>::max();
  int32_t high = std::numeric_limits<int32_t>::min();
  for (const float& value : values) {
    const int32_t key = reorder(std::bit_cast<int32_t>(value));
    low = std::min(low, key);
    high = std::max(high, key);
  }
  return {std::bit_cast<float>(reorder(low)), std::bit_cast<float>(reorder(high))};
}

// ---- Choosing scales. One that its type cannot hold comes back as infinity. ----

// The codes reach one step further down than up, so the scale's sign turns the largest value downwards.
Grid symmetric_grid(const Format& format, Range range) {
  const auto middle = static_cast<float>(middle_code(format.codes));
  const bool flip = range.high > -range.low;
  const double opposite = flip ? -range.low : range.high;
  const float scale = scale_at_least(format.scales, std::max(range.magnitude() / middle, opposite / (middle - 0.5)));
  return {flip ? -scale : scale, middle};
}

Grid integer_zero_grid(Scales type, Range range, int top) {
  const double below = std::max(0.0, -range.low);
  const float scale = scale_at_least(type, (std::max(0.0, range.high) + below) / top);
  return {scale, scale == 0 ? 0 : static_cast<float>(std::nearbyint(below / scale))};
}

Grid fractional_zero_grid(Scales type, Range range, int top) {
  if (range.magnitude() == 0) return {0, 0};
  // Far from 0, rounding the zero point can push the range off the codes. A coarser grid has a smaller zero point.
  for (double step = range.high > range.low ? (range.high - range.low) / top : range.magnitude();;) {
    const float scale = scale_at_least(type, step);
    const float zero = nearest_scale(type, -range.low / scale);
    const bool covers = range.low / scale + zero >= -0.5 && range.high / scale + zero <= top + 0.5;
    if (covers || !std::isfinite(scale)) return {scale, zero};
    step = scale * (1 + 0x1p-5);
  }
}

// The nearest scale, unless it is a subnormal so coarse that it would clip the group.
float float_code_scale(Scales type, double magnitude, double largest_code, double reach) {
  const float nearest = nearest_scale(type, magnitude / largest_code);
  return magnitude <= nearest * reach ? nearest : scale_at_least(type, magnitude / largest_code);
}

Grid choose_grid(const Format& format, Range range, double multiplier) {
  const int top = code_type(format.codes).largest;
  if (format.zeros == Zeros::integer) return integer_zero_grid(format.scales, range, top);
  if (format.zeros == Zeros::fractional) return fractional_zero_grid(format.scales, range, top);
  if (is_integer(format.codes)) return symmetric_grid(format, range);
  const double magnitude = range.magnitude() / multiplier, largest = largest_value(format.codes);
  if (format.is_dense()) return {magnitude < reach_of(format.codes) ? 1 : HUGE_VALF, 0};
  if (format.scales == Scales::e8m0) return {scale_at_least(format.scales, magnitude / largest), 0};
  return {float_code_scale(format.scales, magnitude, largest, reach_of(format.codes)), 0};
}

// ---- Choosing codes. None is used whose value would overflow a float. ----

void round_to_integers(const Format& format, Grid grid, std::span<const float> values, uint8_t* codes) {
  const double scale = grid.scale;
  const double reach = kMaxFloat / std::abs(scale);
  const auto low = static_cast<int>(std::ceil(std::max(0.0, grid.zero - reach)));
  const auto high = static_cast<int>(std::min((1 << code_bits(format.codes)) - 1.0, grid.zero + reach));
  // A whole zero point is added after rounding, so that ties go to even steps from it.
  const double before = format.zeros == Zeros::fractional ? grid.zero : 0;
  const int after = format.zeros == Zeros::fractional ? 0 : static_cast<int>(grid.zero);
  std::ranges::transform(values, codes, [=](double value) {
    // Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits, with no call of the maths library.
    const auto steps = static_cast<int32_t>(std::bit_cast<int64_t>(value / scale + before + 0x1.8p52));
    return static_cast<uint8_t>(std::clamp(steps + after, low, high));
  });
}

// For the group that starts at `col`.
template <Codes kCodes>
void choose_codes(const Format& format, Grid grid, std::span<const float> values, Row& row, int64_t col) {
  Code<kCodes>* codes = row.codes_of<kCodes>() + col;
  if (grid.scale == 0) {
    std::fill_n(codes, values.size(), static_cast<uint8_t>(grid.zero));
  } else if constexpr (is_integer(kCodes)) {
    round_to_integers(format, grid, values, codes);
  } else {
    const double scale = grid.scale * double{row.factor.multiplier};
    int top = code_type(kCodes).largest;
    while (code_value<kCodes>(top) * scale > kMaxFloat) --top;
    std::ranges::transform(values, codes, [=](double value) { return CodeFloat<kCodes>::encode(value / scale, top); });
  }
}

// ---- Scales that span rows ----

// The largest magnitude of every 128 rows by `cols` columns, in row-major order.
std::vector<double> block_magnitudes(const bitmill_matrix& dense, int64_t cols) {
  const int64_t bands = cdiv(dense.rows, kBlockSide);
  const int64_t blocks = cdiv(dense.cols, cols);
  std::vector<double> magnitudes(bands * blocks);
  parallel_for(bands, [&](int64_t band) {
    std::vector<float> values(dense.cols);
    for (int64_t row = band * kBlockSide; row < std::min(dense.rows, (band + 1) * kBlockSide); ++row) {
      load_finite_row(dense, "dense", row, values);
      for (int64_t block = 0; block < blocks; ++block) {
        const auto part = std::span(values).subspan(block * cols, std::min(cols, dense.cols - block * cols));
        double& magnitude = magnitudes[band * blocks + block];
        magnitude = std::max(magnitude, range_of(part).magnitude());
      }
    }
  });
  return magnitudes;
}

// NVFP4's global scale gives the largest value the largest code and the largest block scale.
float nvfp4_multiplier(double largest) {
  constexpr double kLargestCode = largest_value(Codes::e2m1);
  if (largest == 0) return 1;
  return float_code_scale(Scales::f32, largest, kLargestCode * kMaxE4m3, kLargestCode * reach_of(Codes::e4m3));
}

}  // namespace

void quantize(const Layout& layout, const bitmill_matrix& dense, std::byte* packed) {
  const Format& format = layout.format;
  std::vector<double> shared;  // the largest magnitude under each scale that spans rows
  if (format.sharing == Sharing::block) shared = block_magnitudes(dense, layout.group);
  if (format.sharing == Sharing::tensor || format.has_row_factors())
    shared = {std::ranges::max(block_magnitudes(dense, layout.k))};
  write_rows(layout, packed, [&](int64_t index, std::span<float> values, Row& row) {
    load_finite_row(dense, "dense", index, values);
    if (format.has_row_factors()) row.factor.multiplier = nvfp4_multiplier(shared[0]);
    const int64_t first_scale = index / rows_per_scale(layout) * std::ssize(row.scales);
    for (int64_t group = 0; group < std::ssize(row.scales); ++group) {
      const auto part = group_of(layout, values.data(), group);
      const Range range = format.sharing == Sharing::row ? range_of(part) : Range{0, shared[first_scale + group]};
      const Grid grid = choose_grid(format, range, row.factor.multiplier);
      if (!std::isfinite(grid.scale) && format.is_dense()) {
        reject("dense has a magnitude of ", range.magnitude(), " in row ", index, ", which overflows ",
               format_name(format), "; use a format with a wider range");
      }
      if (!std::isfinite(grid.scale)) {
        reject("dense has a magnitude of ", range.magnitude(), " in the group at [", index, ", ", group * layout.group,
               "], whose scale overflows ", dtype_name(scale_dtype(format.scales)), "; use ",
               format.scales == Scales::f16 ? "bfloat16 or float32" : "float32", " scales");
      }
      row.scales[group] = grid.scale;
      row.zeros[group] = grid.zero;
      with_codes(format.codes,
                 [&](auto codes) { choose_codes<codes.value>(format, grid, part, row, group * layout.group); });
    }
  });
}

}  // namespace bitmill
