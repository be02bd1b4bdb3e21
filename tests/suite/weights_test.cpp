// Where a weight lives, and the ways to fill it.
#include <cmath>
#include <tuple>

#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

class Weights : public OnTarget {
 protected:
  Quantized some_weight(const Format& format) { return random_weight(format, 37, 203, random_); }

  // Both what it dequantizes to and what it multiplies by.
  testing::AssertionResult holds(const Weight& weight, const Quantized& values) {
    testing::AssertionResult verdict = same_values(weight.dequantize(), dequantized(values));
    const bitmill_dtype dtype = values.format.x_dtype(BITMILL_BF16);
    const Inputs inputs{dtype, random_values(dtype, 2, values.k(), random_)};
    if (verdict) verdict = is_right(multiply(weight, inputs), values, inputs, weight.info().device);
    return verdict << " for " << values.format;
  }

  Random random_;
};

TEST_P(Weights, LiveInTheCallersBufferAndAreRefilledThere) {
  for (const Format& format : varied_formats()) {
    const bitmill_weight_spec spec = format.spec(37, 203);
    size_t bytes = 0;
    check(bitmill_weight_bytes(&spec, &bytes));
    const Tensor buffer(device(), BITMILL_U8, 1, static_cast<int64_t>(bytes), {.offset = 16});
    const Weight weight(device(), format, 37, 203, buffer.matrix()->data, bytes);
    for (int fill = 0; fill < 2; ++fill) {
      const Quantized values = some_weight(format);
      weight.pack(values);
      EXPECT_TRUE(holds(weight, values));
    }
    EXPECT_EQ(weight.info().data, buffer.matrix()->data);
    EXPECT_EQ(weight.info().bytes, bytes);
    EXPECT_NO_THROW(static_cast<void>(buffer.read())) << format;
  }
}

TEST_P(Weights, AreAttachedToBytesFromAnotherDevice) {
  for (const Format& format : common_formats()) {
    const Quantized values = some_weight(format);
    const Weight source(BITMILL_CPU, values);
    const bitmill_weight_info info = source.info();
    const Memory bytes(device(), info.bytes);
    check(bitmill_copy(bytes.data(), device(), info.data, BITMILL_CPU, info.bytes, nullptr));
    EXPECT_TRUE(holds(Weight(info, device(), bytes.data()), values));
  }
}

TEST_P(Weights, DescribeThemselves) {
  for (const Format& format : varied_formats()) {
    const Weight weight(device(), format, 5, 70);
    const bitmill_weight_info info = weight.info();
    EXPECT_EQ(info.format, format.name);
    EXPECT_EQ(std::tuple(info.n, info.k, info.device), std::tuple(5, 70, device()));
    EXPECT_EQ(std::pair(info.scale_dtype, info.zero_dtype),
              std::pair(format.spec(5, 70).scale_dtype, format.zero_dtype));
  }
}

TEST_P(Weights, AreCopiedToAndFromTheHost) {
  for (const Format& format : common_formats()) {
    const Quantized values = some_weight(format);
    Weight source(BITMILL_CPU, values);
    for (const int next : {device(), device(), BITMILL_CPU}) {
      Weight copy(next, format, values.n(), values.k());
      check(bitmill_weight_copy(copy.get(), source.get(), nullptr));
      source = std::move(copy);
      EXPECT_TRUE(holds(source, values));
    }
  }
}

TEST_P(Weights, AreQuantizedAlikeFromAnyDevice) {
  const Values dense = random_values(BITMILL_F16, 37, 203, random_);
  for (const Format& format : common_formats()) {
    const auto quantized = [&](int place, bitmill_dtype dtype, const Placement& placement) {
      const Weight weight(place, format, dense.rows, dense.cols);
      check(bitmill_weight_quantize(weight.get(), Tensor(place, dtype, dense, placement).matrix(), nullptr));
      return weight.dequantize();
    };
    EXPECT_TRUE(same_bits(quantized(device(), BITMILL_F16, {.gap = 3, .transposed = true}),
                          quantized(BITMILL_CPU, BITMILL_F32, {})))
        << format;
  }
}

TEST_P(Weights, TakeTwoCodesToAByte) {
  for (const char* name : {"int4-g32", "nvfp4", "mxfp4"}) {
    const Quantized values = some_weight({name});
    const Tensor pairs(device(), BITMILL_U4X2, make_grid(values.n(), (values.k() + 1) / 2, [&](int64_t n, int64_t i) {
                         return values.codes(n, 2 * i) +
                                16 * (2 * i + 1 < values.k() ? values.codes(n, 2 * i + 1) : 15);
                       }));
    const Sources sources(values);
    bitmill_codes codes = sources.codes();
    codes.codes = pairs.matrix();
    const Weight weight(device(), values.format, values.n(), values.k());
    check(weight.try_pack(codes));
    EXPECT_TRUE(holds(weight, values));
  }
}

TEST_P(Weights, TakeSignedCodesAndWiderScales) {
  for (const char* name : {"int4-g32", "int4-g32-zeros", "int8-g64", "int8-channel-zeros"}) {
    const Quantized values = some_weight({name});
    const auto as_signed = [&](const auto& grid) {
      const int middle = 1 << (values.format.bits - 1);
      return make_grid(grid.rows, grid.cols, [&](int64_t row, int64_t col) { return grid(row, col) - middle; });
    };
    const Tensor codes(device(), BITMILL_I8, as_signed(values.codes));
    const Tensor zeros(device(), BITMILL_I8, as_signed(values.zeros));
    const Tensor scales(device(), BITMILL_F32, values.scales);
    const Weight weight(device(), values.format, values.n(), values.k());
    check(weight.try_pack(
        {sizeof(bitmill_codes), codes.matrix(), scales.matrix(), zeros.optional(), nullptr, nullptr, nullptr}));
    EXPECT_TRUE(holds(weight, values));
  }
}

TEST_P(Weights, KeepTheirValuesAfterAFailedFill) {
  const Quantized values = some_weight({"int4-g32"});
  const Weight weight(device(), values);
  Quantized spoiled = some_weight({"int4-g32"});
  spoiled.scales.cells.back() = NAN;
  EXPECT_TRUE(rejects(weight.try_pack(Sources(spoiled).codes()), "finite"));
  const Tensor dense(device(), BITMILL_F32, spoiled.values());
  EXPECT_TRUE(rejects(bitmill_weight_quantize(weight.get(), dense.matrix(), nullptr), "finite"));
  EXPECT_TRUE(holds(weight, values));
}

BITMILL_SUITE(Weights, main_targets());

}  // namespace
}  // namespace bitmill::tests
