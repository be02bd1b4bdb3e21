// bitmill_quantize_activations. Every target is held to one reference, bit for bit.
#include <algorithm>
#include <cmath>

#include "support/activations.hpp"
#include "support/numbers.hpp"
#include "support/scaled.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

struct Places {
  Placement x{}, out{}, scales{};
};

struct Quantizer {
  Quantizer(int device, bitmill_dtype dtype, const Values& values, const Rule& rule, const Places& places = {})
      : x(device, dtype, values, places.x),
        out(device, rule.codes, values.rows, values.cols, places.out),
        scales(device, BITMILL_F32, rule.static_scale ? 0 : values.rows,
               rule.static_scale ? 0 : scales_per_token(values, rule), places.scales),
        static_scale(device, BITMILL_F32, rule.static_scale ? Values{1, 1, *rule.static_scale} : Values{}) {
    options.group = rule.group;
    options.static_scale = static_scale.optional();
  }

  void launch() const {
    const bitmill_matrix* out_scales = options.static_scale != nullptr ? nullptr : scales.matrix();
    check(bitmill_quantize_activations(x.matrix(), out.matrix(), out_scales, &options));
  }

  Tensor x, out, scales, static_scale;
  bitmill_activation_options options = sized<bitmill_activation_options>();
};

class QuantizeActivations : public OnTarget {
 protected:
  static void expect_reference(bitmill_dtype dtype, const Values& x, const Rule& rule, const Places& places = {}) {
    SCOPED_TRACE(testing::Message() << name_of(dtype) << " [" << x.rows << ", " << x.cols << "], group " << rule.group
                                    << ", static scale " << rule.static_scale.value_or(0));
    const Quantizer quantizer(device(), dtype, x, rule, places);
    quantizer.launch();
    const QuantizedActivations expected = quantized_activations(x, rule);
    EXPECT_TRUE(same_bits(quantizer.out.read(), expected.codes));
    EXPECT_TRUE(same_bits(quantizer.scales.read(), expected.scales));
  }

  Random random_;
};

TEST_P(QuantizeActivations, EveryRuleTypeAndShape) {
  for (const auto& [m, k] : {std::pair{1, 1}, {3, 34}, {5, 128}, {2, 1040}, {2, 7392}, {67, 200}, {0, 64}, {2, 0}}) {
    for (const bitmill_dtype dtype : dtypes()) {
      for (Rule rule : kRules) {
        expect_reference(dtype, random_values(dtype, m, k, random_), rule);
        rule.codes = BITMILL_I8;
        expect_reference(dtype, random_values(dtype, m, k, random_), rule);
      }
    }
  }
}

TEST_P(QuantizeActivations, ATokenLongerThanABlockHolds) {
  Values x = random_values(BITMILL_BF16, 2, 50'000, random_);
  x(0, 33'000) = -3;
  x(1, 49'999) = 5;
  expect_reference(BITMILL_BF16, x, {});
}

// With a scale of 1 these hold every tie, every subnormal code, both infinities and every NaN.
TEST_P(QuantizeActivations, EveryValue) {
  for (const bitmill_dtype dtype : {BITMILL_F16, BITMILL_BF16}) {
    const Values x = make_grid(64, 1024, [&](int64_t row, int64_t col) { return decode(dtype, row * 1024 + col); });
    expect_reference(dtype, x, {0, 1.0});
    expect_reference(dtype, x, {128});
    expect_reference(dtype, x, {0, 1.0, BITMILL_I8});
    expect_reference(dtype, x, {128, {}, BITMILL_I8});
  }
}

TEST_P(QuantizeActivations, ZerosStayFiniteAndNanStaysInItsGroup) {
  Values x = random_values(BITMILL_F16, 5, 384, random_);
  std::fill_n(&x(0, 0), 384 + 128, 0);
  x(2, 130) = std::nan("");
  x(3, 383) = -HUGE_VAL;
  for (const Rule& rule : kRules) expect_reference(BITMILL_F16, x, rule);
}

TEST_P(QuantizeActivations, StridedAndMisalignedTensors) {
  const Placement columns{.transposed = true};
  const Values x = random_values(BITMILL_BF16, 3, 296, random_);
  for (const Places& places : std::vector<Places>{{.x = {.gap = 8}, .out = {.gap = 8}, .scales = columns},
                                                  {.x = {.offset = 1}, .out = {.offset = 1, .gap = 8}},
                                                  {.x = columns, .out = {.step = 2}, .scales = {.gap = 1, .step = 2}},
                                                  {.x = {.step = 3}, .out = columns}}) {
    for (const Rule& rule : kRules) expect_reference(BITMILL_BF16, x, rule, places);
  }
}

TEST_P(QuantizeActivations, FeedsScaledMmAndAZeroRowGivesTheBias) {
  Values x = random_values(BITMILL_BF16, 3, 272, random_);
  std::fill_n(&x(0, 0), 272 + 128, 0);
  for (const Rule& rule : {kRules[0], kRules[1]}) {
    const ScaleKind kind = rule.group == 0 ? ScaleKind::token_and_output : ScaleKind::blocks;
    ScaledInputs inputs = random_scaled_inputs({3, 40, 272}, kind, BITMILL_BF16, random_);
    const ScaledProduct product(device(), inputs);
    const Quantizer quantizer(device(), BITMILL_BF16, x, rule);
    const bitmill_scaled_mm_options options = product.options();
    quantizer.launch();
    check(bitmill_scaled_mm(quantizer.out.matrix(), product.b.matrix(), quantizer.scales.matrix(),
                            product.scale_b.matrix(), product.y.matrix(), &options));
    const QuantizedActivations quantized = quantized_activations(x, rule);
    inputs.a = quantized.codes;
    inputs.scale_a = quantized.scales;
    const Precision precision = precision_of(scaled_plans(device(), inputs).at(0).kernel, false);
    EXPECT_TRUE(within_bound(product.y.read(), scaled_reference(inputs, precision)));
    EXPECT_TRUE(same_values(row_range(product.y.read(), 0, 1), inputs.bias));
  }
}

TEST_P(QuantizeActivations, BadCallsAreRejected) {
  const Quantizer good(device(), BITMILL_F16, {3, 256, 1}, {});
  const Tensor one(device(), BITMILL_F32, Values{1, 1, 1});
  struct Arguments {
    bitmill_matrix x, out, scales;
    const bitmill_matrix* out_scales;
    bitmill_activation_options options;
  };
  const auto with = [&](const auto& change) {
    Arguments it{*good.x.matrix(), *good.out.matrix(), *good.scales.matrix(), &it.scales, good.options};
    change(it);
    return bitmill_quantize_activations(&it.x, &it.out, it.out_scales, &it.options);
  };
  const auto with_static = [&](const bitmill_matrix* scale, int64_t group) {
    return with([&](auto& it) { it.out_scales = nullptr, it.options.static_scale = scale, it.options.group = group; });
  };
  EXPECT_TRUE(rejects(bitmill_quantize_activations(nullptr, nullptr, nullptr, nullptr), "x is NULL"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.out_scales = nullptr; }), "out_scales is NULL"));
  EXPECT_TRUE(
      rejects(with([](auto& it) { it.x.dtype = target().is_cpu() ? BITMILL_U8 : BITMILL_F32; }), "x has dtype"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.out.dtype = BITMILL_E8M0; }), "out has dtype"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.out.rows = 2; }), "it must be [3, 256]"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.options.group = 64; }), "group is 64"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.options.group = 128; }), "it must be [3, 2]"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.scales.dtype = BITMILL_F16; }), "out_scales has dtype"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.out.data = it.x.data; }), "out overlaps x"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.scales.data = it.out.data; }), "out overlaps out_scales"));
  EXPECT_TRUE(rejects(with([](auto& it) { ++it.out.device; }), "out is on cuda:"));
  EXPECT_TRUE(rejects(with([&](auto& it) { it.options.static_scale = one.matrix(); }), "leave one out"));
  EXPECT_TRUE(rejects(with_static(one.matrix(), 128), "leave one out"));
  EXPECT_TRUE(rejects(with_static(good.scales.matrix(), 0), "one value"));
}

BITMILL_SUITE(QuantizeActivations, main_targets());

}  // namespace
}  // namespace bitmill::tests
