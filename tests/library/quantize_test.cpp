// What rounding to nearest loses, and what a packed weight costs in memory.
#include <algorithm>
#include <cmath>

#include "support/numbers.hpp"
#include "support/reference.hpp"
#include "support/status.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {
namespace {

Values round_trip(const Format& format, const Values& dense) {
  const Weight weight(BITMILL_CPU, format, dense.rows, dense.cols);
  check(bitmill_weight_quantize(weight.get(), Tensor(BITMILL_CPU, BITMILL_F32, dense).matrix(), nullptr));
  return weight.dequantize();
}

// Half a step of the coarsest grid that the format needs for a group from `low` to `high`, which include zero.
double largest_error(const Format& format, double value, double low, double high) {
  const double magnitude = std::max(-low, high);
  const double steps = (1 << format.bits) - 1;
  const double slack = format.has_fractional_zeros() ? 1.1 : 1.01;  // scales and zero points are rounded too
  switch (format.kind) {
    case Kind::integer:
      return slack * (format.zero_dtype == 0 ? 2 * magnitude : high - low) / steps / 2;
    case Kind::fp8:
      return slack * std::max(std::abs(value) / 16, magnitude / 448 * 0x1p-10);
    case Kind::nvfp4:
      return magnitude / 6 * (1 + 1.0 / 16);  // codes 4 and 6 are two apart, and the scale has four bits
    case Kind::mxfp4:
      return magnitude / 4;  // the worst power of two leaves the largest value just over code 4
    case Kind::dense:
      return std::abs(rounded(format.scale_dtype, value) - value);
  }
  return 0;
}

Reference allowed_values(const Format& format, const Values& dense) {
  Values low = uniform_weight(format, dense.rows, dense.cols, 0, 0).scales;
  Values high = low;
  const auto group = [&](Values& grid, int64_t n, int64_t k) -> double& {
    return grid(n / format.rows_per_scale, k / format.cols_per_scale);
  };
  for (int64_t n = 0; n < dense.rows; ++n) {
    for (int64_t k = 0; k < dense.cols; ++k) {
      group(low, n, k) = std::min(group(low, n, k), dense(n, k));
      group(high, n, k) = std::max(group(high, n, k), dense(n, k));
    }
  }
  const auto moved = [&](double direction) {
    return make_grid(dense.rows, dense.cols, [&](int64_t n, int64_t k) {
      return dense(n, k) + direction * largest_error(format, dense(n, k), group(low, n, k), group(high, n, k));
    });
  };
  return {dense, moved(-1), moved(1)};
}

TEST(Quantize, ErrsByAtMostHalfAStep) {
  Random random;
  // Rows differ in size, some have one sign only, and a few values are outliers.
  const Values dense = make_grid(150, 350, [&](int64_t n, int64_t) {
    const double value = random.real(n % 5 == 0 ? 0 : -1, n % 7 == 1 ? 0 : 1) * (random.one_in(100) ? 8 : 1);
    return rounded(BITMILL_F32, std::ldexp(value, static_cast<int>(n % 4)));
  });
  for (const Format& format : varied_formats()) {
    EXPECT_TRUE(within_bound(round_trip(format, dense), allowed_values(format, dense))) << format;
  }
}

TEST(Quantize, KeepsZeros) {
  const Values zeros(3, 200, 0);
  for (const Format& format : varied_formats()) EXPECT_TRUE(same_values(round_trip(format, zeros), zeros)) << format;
}

TEST(Quantize, KeepsValuesThatLieOnTheGrid) {
  const Values integers = make_grid(2, 32, [](int64_t, int64_t k) { return static_cast<double>(k % 16 - 8) / 4; });
  EXPECT_TRUE(same_values(round_trip({"int4-g32"}, integers), integers));
  EXPECT_TRUE(same_values(round_trip({"int4-g32-zeros"}, integers), integers));
  const Values fp4 = make_grid(2, 32, [](int64_t, int64_t k) { return 448 * decode_e2m1(k % 16); });
  EXPECT_TRUE(same_values(round_trip({"nvfp4"}, fp4), fp4));
}

TEST(PackedSize, IsWithinThreePercentOfCodesAndScales) {
  const std::vector<std::pair<int64_t, int64_t>> layer = {{6144, 4096}, {4096, 4096}, {28672, 4096}, {4096, 14336}};
  for (const Format& format : varied_formats()) {
    const int zero_bits = format.has_fractional_zeros() ? 8 * bytes_of(format.zero_dtype) : format.bits;
    const int group_bits = 8 * bytes_of(format.scale_dtype) + (format.zero_dtype == 0 ? 0 : zero_bits);
    int64_t bare_bits = 0;
    size_t packed_bytes = 0;
    for (const auto& [n, k] : layer) {
      const int64_t groups = ((n - 1) / format.rows_per_scale + 1) * ((k - 1) / format.cols_per_scale + 1);
      bare_bits += (format.is_dense() ? 0 : n * k * format.bits) + groups * group_bits;
      const bitmill_weight_spec spec = format.spec(n, k);
      size_t bytes = 0;
      check(bitmill_weight_bytes(&spec, &bytes));
      packed_bytes += bytes;
    }
    EXPECT_LE(packed_bytes * 8 * 100, bare_bits * 103) << format;
  }
}

}  // namespace
}  // namespace bitmill::tests
