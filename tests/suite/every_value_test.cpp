// Every code, zero point and scale that a format can store, through dequantizing and through a product.
#include <cmath>

#include "support/numbers.hpp"
#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

// Token i has `value` in column i * step, and so picks out that column of W.
Values picking(int64_t k, int64_t step = 1, double value = 1) {
  return make_grid(k / step, k, [&](int64_t m, int64_t col) { return col == m * step ? value : 0; });
}

std::vector<double> finite_values(bitmill_dtype dtype) {
  // Of F32's values, some with every exponent and mantissas that are no round numbers.
  const uint32_t step = dtype == BITMILL_F32 ? 1048573 : 1;
  std::vector<double> values;
  for (uint64_t bits = 0; bits < uint64_t{1} << 8 * bytes_of(dtype); bits += step) {
    if (const double value = decode(dtype, bits); std::isfinite(value)) values.push_back(value);
  }
  return values;
}

// Each row has one of the format's scales, and all 16 codes.
Quantized every_fp4_value(const Format& format) {
  const std::vector<double> scales = finite_values(format.scale_dtype);
  Quantized weight = uniform_weight(format, std::ssize(scales), 16, 0, 1);
  weight.codes = make_grid<uint8_t>(weight.n(), 16, [](int64_t row, int64_t col) { return (row + col) % 16; });
  weight.scales.cells = scales;
  return weight;
}

class EveryValue : public OnTarget {
 protected:
  // Each picked value must be representable in `dtype`.
  static void expect_exact(const Quantized& values, bitmill_dtype dtype, int64_t step = 1) {
    const Weight weight(device(), values);
    const Values w = values.values();
    EXPECT_TRUE(same_values(weight.dequantize(), w)) << values.format;
    const Values expected =
        make_grid(values.k() / step, values.n(), [&](int64_t m, int64_t n) { return w(n, m * step); });
    for (const std::string& family : families(device())) {
      EXPECT_TRUE(same_values(multiply(weight, {dtype, picking(values.k(), step)}, {family}), expected))
          << values.format << ", " << name_of(dtype) << ", " << family;
    }
  }

  static void expect_within_bound(const Quantized& values, const Inputs& inputs) {
    const Trial trial(device(), values, inputs);
    for (const std::string& family : families(device())) EXPECT_TRUE(trial.passes({family}));
  }
};

// Every code meets every zero point, and lies in every column of a tile.
TEST_P(EveryValue, CodesAndZeroPoints) {
  const std::vector<Format> formats = {{"int4-g128"},
                                       {"int4-g32"},
                                       {"int4-g16"},
                                       {"int4-g128-zeros"},
                                       {"int4-g32-zeros"},
                                       {"int4-g16-zeros"},
                                       {"int4-g128-zeros", BITMILL_F16, BITMILL_F16},
                                       {"int8-g128"},
                                       {"int8-g16"},
                                       {"int8-g128-zeros"},
                                       {"int8-g16-zeros"},
                                       {"int8-g128-zeros", BITMILL_F16, BITMILL_F16},
                                       {"fp8-block"},
                                       {"fp8-g16"},
                                       {"nvfp4"},
                                       {"mxfp4"}};
  for (const Format& format : formats) {
    const int64_t count = 1 << format.bits;
    Quantized weight = uniform_weight(
        format, count, format.bits == 8 && format.zero_dtype == 0 ? 64 : std::max<int64_t>(count, 128), 0, 1);
    weight.codes = make_grid<uint8_t>(weight.n(), weight.k(), [&](int64_t row, int64_t col) {
      const int64_t code = (row + col) % count;
      return format.kind == Kind::fp8 && code % 128 == 127 ? 0 : code;  // NaN cannot be packed
    });
    weight.zeros = make_grid(weight.zeros.rows, weight.zeros.cols, [](int64_t row, int64_t) { return row; });
    for (const bitmill_dtype dtype : dtypes()) expect_exact(weight, dtype);
  }
}

TEST_P(EveryValue, FloatScales) {
  for (const char* name : {"int4-channel", "int4-g32-zeros", "int8-g16", "fp8-g16"}) {
    for (const bitmill_dtype type : {BITMILL_F16, BITMILL_BF16, BITMILL_F32}) {
      const Format format(name, type);
      const int64_t step = format.cols_per_scale > 32 ? 1 : format.cols_per_scale;
      const int64_t groups = step == 1 ? 1 : 128 / step;
      const std::vector<double> scales = finite_values(type);
      const uint8_t one = format.kind == Kind::fp8 ? encode(BITMILL_E4M3, 1) : (1 << (format.bits - 1)) + 1;
      Quantized weight = uniform_weight(format, std::ssize(scales) / groups + 1, groups * step, one, 1);
      std::ranges::copy(scales, weight.scales.cells.begin());
      if (type == BITMILL_F32 && !target().is_cpu()) {
        expect_within_bound(weight, {BITMILL_BF16, picking(weight.k(), step)});
      } else {
        expect_exact(weight, type, step);
      }
    }
  }
}

TEST_P(EveryValue, DenseWeights) {
  for (const Format& format : {Format{"bf16"}, Format{"fp16"}}) {
    const std::vector<double> values = finite_values(format.scale_dtype);
    Quantized weight = uniform_weight(format, std::ssize(values) / 32, 32, 0, 1);
    weight.scales.cells = values;
    expect_exact(weight, format.scale_dtype);
  }
}

TEST_P(EveryValue, Nvfp4Scales) {
  for (const bitmill_dtype dtype : dtypes()) expect_exact(every_fp4_value({"nvfp4"}), dtype);
}

// No output type spans these scales, so activations of several sizes bring each part of the range into view.
TEST_P(EveryValue, Mxfp4Scales) {
  const Quantized weight = every_fp4_value({"mxfp4"});
  EXPECT_TRUE(same_values(Weight(device(), weight).dequantize(), dequantized(weight)));
  for (const bitmill_dtype dtype : dtypes()) {
    for (const double x : {0x1p-24, 0x1p-4, 1.0, 0x1p15}) {
      SCOPED_TRACE(testing::Message() << "x = " << x);
      expect_within_bound(weight, {dtype, picking(16, 1, x)});
    }
  }
}

// A kernel may take another path for a tile with a scale that is far from 1. Each panel here has one such.
TEST_P(EveryValue, OneMxfp4ScaleApartFromItsTiles) {
  constexpr std::array kPowers = {-127, -120, -56, -55, 8, 9, 12, 73, 100};
  Quantized weight = uniform_weight({"mxfp4"}, 32 * std::ssize(kPowers), 128, 0, 1);
  weight.codes = make_grid<uint8_t>(weight.n(), 128, [](int64_t row, int64_t /*col*/) { return row % 7 + 1; });
  for (int64_t i = 0; i < std::ssize(kPowers); ++i)
    weight.scales(32 * i + i * 11 % 32, i % 4) = std::ldexp(1, kPowers[i]);
  expect_within_bound(weight, {BITMILL_BF16, picking(128, 32, 0x1p15)});
}

TEST_P(EveryValue, Activations) {
  for (const bitmill_dtype dtype : {BITMILL_F16, BITMILL_BF16}) {
    const std::vector<double> values = finite_values(dtype);
    Values x(std::ssize(values) / 128, 128);
    x.cells = values;
    Quantized identity = uniform_weight({"int4-g128"}, 128, 128, 8, 1);
    for (int64_t i = 0; i < 128; ++i) identity.codes(i, i) = 9;
    for (const std::string& family : families(device())) {
      EXPECT_TRUE(same_values(multiply(Weight(device(), identity), {dtype, x}, {family}), x))
          << name_of(dtype) << family;
    }
  }
}

BITMILL_SUITE(EveryValue, main_targets());

}  // namespace
}  // namespace bitmill::tests
