// bitmill_matmul with FP8 and INT8 activations, on each of its routes.
#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "families/w8a8_mma/specs.hpp"
#include "support/activations.hpp"
#include "support/decoders.hpp"
#include "support/numbers.hpp"
#include "support/routes.hpp"
#include "support/routing.hpp"
#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

const Rule kPerToken{}, kPer128{128}, kStatic{0, 0.5};

size_t workspace_bytes(const Weight& weight, int64_t m, int activations) {
  size_t bytes = 0;
  auto options = sized<bitmill_matmul_options>();
  options.activations = activations;
  check(bitmill_matmul_workspace_bytes(weight.get(), m, &options, &bytes));
  return bytes;
}

Call call_for(const Rule& rule, bool fast = false) {
  Call call;
  call.activations = rule.activations();
  if (rule.static_scale) call.activation_scale = {1, 1, *rule.static_scale};
  call.fast_accumulation = fast;
  return call;
}

struct Case {
  Format format;
  Shape shape;
  Rule rule;
  bitmill_dtype dtype = BITMILL_BF16;
  bool fast = false;
};

class ByteActivations : public OnTarget {
 protected:
  static std::vector<bitmill_plan> plans(const Case& given, const std::string& schedule) {
    if (target().is_cpu()) return {sized<bitmill_plan>()};
    return plans_for({.format = given.format,
                      .shape = given.shape,
                      .device = "cuda:" + std::to_string(device()),
                      .schedule = schedule,
                      .dtype = given.dtype,
                      .fast_accumulation = given.fast,
                      .activations = Rule{given.rule.group, {}, given.rule.codes}.activations()});
  }

  // The routes that the device has for a weight with whole groups.
  static std::vector<std::string> routes(const Rule& rule = {}) {
    std::vector<std::string> all = {target().is_cpu() ? "" : "tile=0,fp8=0"};
    if (has_wgmma_kernels(device())) all.insert(all.end(), {"tile=1,fp8=0", "fp8=1"});
    if (!target().is_cpu() && rule.codes == BITMILL_I8) all.emplace_back("tile=0,fp8=1");
    return all;
  }

  // Small whole codes and powers of two, but a little off, which only quantizing mends.
  Inputs nearly_exact_inputs(const Case& given) {
    const auto [m, n, k] = given.shape;
    const int64_t width = given.rule.group == 0 ? k : given.rule.group;
    double scale = 1;
    const auto value = [&](int64_t, int64_t col) {
      if (col % width != 0) return static_cast<double>(random_.integer(-2, 2)) * scale * (1 + 0x1p-5);
      scale = given.rule.static_scale.value_or(random_.pick({0.25, 0.5, 1.0}));
      return given.rule.largest_code() * scale;
    };
    return {given.dtype, make_grid(m, k, value),
            make_grid(1, n, [&](int64_t, int64_t) { return random_.integer(-2, 2); })};
  }

  // Runs the best plan that agrees with the schedule, with not a byte more workspace than it states.
  std::string expect_exact(const Case& given, const std::string& schedule, const Placement& x = {}) {
    const Quantized values = exact_weight(given.format, given.shape.n, given.shape.k, random_);
    const Inputs inputs = nearly_exact_inputs(given);
    const bitmill_plan plan = plans(given, schedule).at(0);
    Call call = call_for(given.rule, given.fast);
    call.schedule = plan.schedule;
    call.workspace_bytes = plan.workspace_bytes;
    call.x = x;
    const Reference exact =
        coarse_reference_product(values.values(), {given.dtype, through_codes(inputs.x, given.rule), inputs.bias}, 0);
    EXPECT_TRUE(within_bound(multiply(Weight(device(), values), inputs, call), exact))
        << given.format << ", M=" << given.shape.m << ", " << plan.kernel << ", " << plan.schedule;
    return plan.kernel;
  }

  static Values run(const Weight& weight, const Inputs& inputs, Call call, const std::string& schedule = "") {
    call.schedule = schedule;
    call.workspace_bytes = workspace_bytes(weight, inputs.x.rows, call.activations);
    return multiply(weight, inputs, call);
  }

  Random random_;
};

class PackedWgmmaKernels : public OnWgmma<ByteActivations> {};

// Ragged on all sides, in every width, with rings that wrap and a last stage of one tile.
TEST_P(PackedWgmmaKernels, OneCaseEach) {
  for (const kernels::W8a8WgmmaSpec& tile : kernels::kSpecs<kernels::W8a8WgmmaSpec>) {
    const Rule rule = tile.weights.integers ? kInt8 : (tile.summing == kernels::Summing::groups ? kPer128 : kPerToken);
    const bool groups = tile.summing != kernels::Summing::fast &&
                        (tile.weights.source == kernels::ByteSource::bytes || !random_.one_in(3));
    for (int narrower = 0; narrower < 4 && tile.weights.is_packed(); ++narrower) {
      const int width = tile.shape.tokens - narrower * tile.shape.step, height = tile.shape.warpgroups * 64;
      const Case given{format_for(tile.weights, groups, random_),
                       {width - 3, height + 11, 541},
                       rule,
                       dtypes()[narrower % 2],
                       tile.summing == kernels::Summing::fast || tile.summing == kernels::Summing::rescaled};
      const std::string split = narrower == 0 ? "pair=1" : "k_blocks=" + std::to_string(narrower);
      const std::string rest = ",fp8=1,prefetch=2,tokens=" + std::to_string(width) + ",rows=" + std::to_string(height);
      EXPECT_EQ(expect_exact(given, split + rest), name_of(tile));
    }
  }
}

TEST_P(ByteActivations, EveryKernelOnMmaSync) {
  if (target().is_cpu()) GTEST_SKIP() << "the CPU has no schedules";
  for (const auto& [weights, shape] : kernels::kSpecs<kernels::W8a8MmaSpec>) {
    for (int groups = 0; groups < 2 && weights.is_packed(); ++groups) {
      const Case given{format_for(weights, groups == 1, random_),
                       {shape.tokens + 3, shape.rows + 11, 541},
                       kInt8,
                       random_.pick(dtypes())};
      const int prefetch = shape.rows > 64 ? 1 : 1 + groups;
      EXPECT_EQ(expect_exact(given, text("tile=0,fp8=1,prefetch=", prefetch, ",rows=", shape.rows)),
                text("mma/", weights.name(), '/', shape.rows, 'x', shape.rows));
    }
  }
}

// FP8 tensor cores get FP4 in E4M3, under a power of two that brings a stage's largest scale to 32 or more, up to 64.
Values as_fp8_cores_get(const Quantized& weight) {
  if (weight.format.kind != Kind::nvfp4) return weight.values();
  Quantized bare = weight;
  bare.global = {};
  const Values values = bare.values();
  return make_grid(weight.n(), weight.k(), [&](int64_t row, int64_t col) {
    double top = 0;
    for (int64_t group = col / 128 * 8; group < std::min(col / 128 * 8 + 8, weight.scales.cols); ++group) {
      top = std::max(top, std::abs(weight.scales(row, group)));
    }
    const double unit = std::ldexp(1, std::ilogb(std::max(top, 0x1p-22)) - 5);
    return rounded(BITMILL_E4M3, values(row, col) / unit) * unit * weight.global(row, 0);
  });
}

// Each token picks one column, so y shows every code, scale and zero point as the tensor cores get it.
TEST_P(ByteActivations, EveryWeightArrivesWhole) {
  for (const kernels::ByteWeights& weights : kernels::kByteWeights) {
    if (!weights.is_packed()) continue;
    const Rule rule = weights.integers ? kInt8 : kPerToken;
    Quantized values = random_weight(format_for(weights, true, random_), 70, 272, random_);
    if (weights.source == kernels::ByteSource::mxfp4) {
      for (double& scale : values.scales.cells) scale = std::ldexp(1, static_cast<int>(random_.integer(-9, 5)));
    } else if (weights.source == kernels::ByteSource::nvfp4) {
      for (double& scale : values.scales.cells) scale = decode(BITMILL_E4M3, random_.integer(0, 0x7e));
      values.global = make_grid(70, 1, [&](int64_t, int64_t) { return random_.pick({0.5, 0x1p-9}); });
      values.global_divides = false;
    }
    Inputs inputs{BITMILL_BF16,
                  make_grid(272, 272, [&](int64_t i, int64_t j) { return i == j ? rule.largest_code() : 0; })};
    inputs.f32_y = true;
    for (const std::string& route : routes(rule)) {
      if (!target().is_cpu() && !route.ends_with("fp8=1")) continue;
      const Values got = target().is_cpu() ? values.values() : as_fp8_cores_get(values);
      const Inputs in_f32{BITMILL_F32, inputs.x};
      EXPECT_TRUE(within_bound(run({device(), values}, inputs, call_for(rule), route),
                               coarse_reference_product(got, in_f32, 4 * kRoundoff)))
          << values.format << ", " << route;
    }
  }
}

// The token's scale brings back what the weight's alone would take out of FP32's range, or the other way round.
TEST_P(ByteActivations, ScalesAtTheEndsOfTheirRange) {
  for (const auto& [name, rule] : {std::pair{"int4-g128", kPerToken},
                                   {"mxfp4", kPerToken},
                                   {"fp8-g128", kPerToken},
                                   {"int4-channel", kInt8},
                                   {"int8-g128", kInt8},
                                   {"int8-channel", kInt8}}) {
    for (const double scale : {0x1p116, 0x1p-116}) {
      Quantized values = whole_weight({name}, {40, 256, 2});
      std::ranges::fill(values.scales.cells, scale);
      const Inputs inputs{BITMILL_BF16, {20, 256, rule.largest_code() / 256 / scale}};
      for (const std::string& route : routes(rule)) {
        EXPECT_TRUE(
            same_values(run({device(), values}, inputs, call_for(rule), route), {20, 40, 2 * rule.largest_code()}))
            << name << ", " << scale << ", " << route;
      }
    }
  }
}

TEST_P(PackedWgmmaKernels, BlocksTakeSeveralParts) {
  expect_exact({{"fp8-channel"}, {9, 64 * 133 + 8, 70}, kPerToken}, "fp8=1,rows=64,k_blocks=1,pair=0,prefetch=5");
}

TEST_P(PackedWgmmaKernels, ThePlannerTakesThemForManyTokens) {
  const RestoresRouting restores;
  check(bitmill_use_tables(0));
  for (const char* format : {"fp8-tensor", "fp8-channel", "fp8-block", "int4-g128", "mxfp4", "nvfp4"}) {
    EXPECT_TRUE(has_knob(plans({{format}, {2048, 4096, 4096}, kPerToken}, "").at(0), "fp8")) << format;
    EXPECT_FALSE(has_knob(plans({{format}, {16, 4096, 4096}, kPerToken}, "").at(0), "fp8")) << format;
  }
  EXPECT_FALSE(has_knob(plans({{"fp8-g64"}, {2048, 4096, 4096}, kPerToken}, "").at(0), "fp8"));
  EXPECT_TRUE(plans({{"fp8-g64"}, {2048, 4096, 4096}, kPerToken}, "fp8=1").empty());
}

TEST_P(ByteActivations, EveryRuleWithEveryFormat) {
  for (const char* format : {"fp8-tensor", "fp8-channel", "fp8-g128", "fp8-block"}) {
    for (const Rule& rule : {kPerToken, kPer128, kStatic}) {
      const Case given{{format}, {random_.integer(1, 20), 133, 300}, rule, random_.pick(dtypes()), random_.one_in(2)};
      for (const std::string& route : routes()) expect_exact(given, route);
    }
  }
  for (const char* format : {"int4-g128", "int4-channel-zeros", "int8-channel", "int8-g256", "mxfp4", "nvfp4"}) {
    for (const Rule& rule : {kPerToken, kStatic, kInt8, Rule{0, 0.5, BITMILL_I8}}) {
      const Format known(format);
      if (rule.codes == BITMILL_I8 ? known.kind != Kind::integer : known.bits != 4) continue;
      const Case given{known, {random_.integer(1, 20), 133, 300}, rule, random_.pick(dtypes())};
      for (const std::string& route : routes(rule)) expect_exact(given, route);
    }
  }
  // These have only 16-bit routes.
  expect_exact({{"fp8-g48"}, {5, 20, 200}, kPer128}, "");
  expect_exact({{"int4-g32"}, {70, 20, 200}, kPerToken}, "");
  expect_exact({{"mxfp4"}, {70, 20, 200}, kPer128}, "");
  expect_exact({{"int8-channel-zeros"}, {70, 20, 200}, kInt8}, "");
}

TEST_P(ByteActivations, AnyShapeAndAnyStrides) {
  for (const Shape& shape : std::vector<Shape>{{1, 1, 1}, {2, 16, 34}, {33, 1, 463}, {130, 17, 15}, {3, 40, 129}}) {
    const auto x = [&] { return random_.pick({Placement{}, {.offset = 1, .gap = 3}, {.transposed = true}}); };
    for (const std::string& route : routes()) {
      expect_exact({{"fp8-block"}, shape, random_.pick({kPerToken, kPer128})}, route, x());
      expect_exact({{random_.pick({"int4-g128", "nvfp4", "mxfp4"})}, shape, kPerToken}, route, x());
    }
    for (const std::string& route : routes(kInt8)) {
      expect_exact({{random_.pick({"int4-g128-zeros", "int8-channel"})}, shape, kInt8}, route, x());
    }
  }
}

TEST_P(ByteActivations, ABodyAndARemainderShareTheWorkspace) {
  if (target().is_cpu()) GTEST_SKIP() << "the CPU has no schedules";
  expect_exact({{"fp8-block"}, {83, 40, 300}, kPer128}, has_wgmma_kernels(device()) ? "fp8=1,body=80" : "body=80");
}

// FP8 tensor cores cut 136 values to 13 bits in 128 of K. The other routes round x and perhaps the weight once.
TEST_P(ByteActivations, RandomValuesStayWithinTheBound) {
  for (const Rule& rule : kRules) {
    const Quantized values = random_weight({random_.pick({"fp8-channel", "fp8-block"})}, 50, 272, random_);
    const Weight weight(device(), values);
    const Inputs inputs{BITMILL_F16, random_values(BITMILL_F16, 19, 272, random_),
                        random_values(BITMILL_F16, 1, 50, random_)};
    for (const std::string& route : routes()) {
      const double share = 0x1p-14 + (target().is_cpu() ? 0 : (route == "fp8=1" ? 136 * 0x1p-13 : 0x1p-10));
      const Values y = run(weight, inputs, call_for(rule), route);
      EXPECT_TRUE(within_bound(
          y,
          coarse_reference_product(values.values(), {inputs.dtype, through_codes(inputs.x, rule), inputs.bias}, share)))
          << route;
      EXPECT_TRUE(same_bits(run(weight, inputs, call_for(rule), route), y)) << route;
    }
  }
}

TEST_P(ByteActivations, TheDefaultFollowsTheWeight) {
  const Inputs inputs{BITMILL_BF16, random_values(BITMILL_BF16, 3, 400, random_)};
  for (const auto& [format, rule] :
       {std::pair{"fp8-channel", kPerToken}, {"fp8-block", kPer128}, {"int4-g128", kPerToken}}) {
    const Weight weight(device(), random_weight({format}, 20, 400, random_));
    EXPECT_TRUE(
        same_bits(run(weight, inputs, {.activations = BITMILL_ACTIVATIONS_FP8}), run(weight, inputs, call_for(rule))));
  }
}

// The code nearest to 65504 / 256 stands for 65536, which FP16 does not hold.
TEST_P(ByteActivations, TheLargestFp16StaysFiniteUnderAStaticScale) {
  const Weight weight(device(), uniform_weight({"fp8-channel"}, 8, 16, encode(BITMILL_E4M3, 1), 0x1p-6));
  Inputs inputs{BITMILL_F16, {2, 16, 0}};
  inputs.x(0, 3) = 65504;
  inputs.x(1, 3) = -65504;
  for (const std::string& route : routes()) {
    const Values y = run(weight, inputs, call_for({.static_scale = 256}), route);
    EXPECT_NEAR(y(0, 0), 1024, 0.5) << route;
    EXPECT_NEAR(y(1, 7), -1024, 0.5) << route;
  }
}

TEST_P(PackedWgmmaKernels, NoRemainderTakesThemOnceTheyAreRuledOut) {
  const Case given{{"fp8-channel"}, {1092, 4096, 4096}, kPerToken};
  const auto is_split = [](const bitmill_plan& plan) { return has_knob(plan, "body"); };
  EXPECT_TRUE(std::ranges::any_of(plans(given, ""), is_split));
  EXPECT_TRUE(std::ranges::none_of(plans(given, "fp8=0"), is_split));
}

TEST_P(ByteActivations, NanStaysInItsTokenAndZerosGiveTheBias) {
  const Inputs clean{BITMILL_BF16, random_values(BITMILL_BF16, 4, 200, random_),
                     random_values(BITMILL_BF16, 1, 24, random_)};
  Inputs inputs = clean;
  std::fill_n(&inputs.x(2, 0), 200, 0.0);
  inputs.x(3, 150) = std::nan("");
  for (const auto& [format, rule] : {std::pair{"fp8-block", kRules[0]},
                                     {"fp8-block", kRules[1]},
                                     {"fp8-block", kRules[2]},
                                     {"nvfp4", kPerToken},
                                     {"int4-g128", kPerToken},
                                     {"int4-g128", kInt8},
                                     {"int8-channel", kInt8}}) {
    const Weight weight(device(), random_weight({format}, 24, 200, random_));
    for (const std::string& route : routes(rule)) {
      const Values y = run(weight, inputs, call_for(rule), route);
      EXPECT_TRUE(same_bits(row_range(y, 0, 2), row_range(run(weight, clean, call_for(rule), route), 0, 2)));
      EXPECT_TRUE(same_values(row_range(y, 2, 1), clean.bias));
      EXPECT_TRUE(std::ranges::all_of(row_range(y, 3, 1).cells, [](double value) { return std::isnan(value); }));
    }
  }
}

TEST_P(ByteActivations, BadCallsAreRejectedAndWriteNothing) {
  const Weight weight(device(), random_weight({"fp8-channel"}, 8, 64, random_));
  const Weight int8(device(), random_weight({"int8-g32"}, 8, 64, random_));
  Call call = call_for(kStatic);
  call.workspace_bytes = workspace_bytes(weight, 3, call.activations);
  const Product product(weight, {BITMILL_F16, random_values(BITMILL_F16, 3, 64, random_)}, call);
  const auto with = [&](const auto& change, const Weight& used) {
    bitmill_matmul_options options = product.options();
    bitmill_matrix scale = *options.activation_scale;
    options.activation_scale = &scale;
    change(options, scale);
    return bitmill_matmul(product.x().matrix(), used.get(), product.y().matrix(), &options);
  };
  EXPECT_TRUE(rejects(with([](auto&, auto&) {}, int8), "the weight is int8-g32"));
  EXPECT_TRUE(rejects(with([](auto& it, auto&) { it.activations = 4; }, weight), "use an INT4 or INT8 weight"));
  EXPECT_TRUE(rejects(with([](auto& it, auto&) { it.activations = 6; }, weight), "activations is 6"));
  EXPECT_TRUE(rejects(with([](auto& it, auto&) { it.activations = 0; }, weight), "activation_scale is set"));
  EXPECT_TRUE(rejects(with([](auto& it, auto&) { it.activations = 3; }, weight), "leave one out"));
  EXPECT_TRUE(rejects(with([](auto&, auto& scale) { scale.dtype = BITMILL_F16; }, weight), "has dtype float16"));
  EXPECT_TRUE(rejects(with([](auto&, auto& scale) { scale.rows = 3; }, weight), "one value"));
  EXPECT_TRUE(rejects(with([](auto&, auto& scale) { ++scale.device; }, weight), "activation_scale is on"));
  EXPECT_TRUE(
      rejects(with([&](auto&, auto& scale) { scale.data = product.y().matrix()->data; }, weight), "y overlaps"));
  if (!target().is_cpu()) {
    EXPECT_TRUE(
        rejects(with([](auto& it, auto&) { it.workspace_bytes = 16; }, weight), "bitmill_matmul_workspace_bytes"));
  }
  size_t bytes = 0;
  EXPECT_TRUE(rejects(bitmill_fp8_workspace_bytes(int8.get(), 3, &bytes), "use an FP8 or 4-bit weight"));
  EXPECT_TRUE(std::ranges::all_of(product.result().cells, [](double value) { return std::isnan(value); }));
}

BITMILL_SUITE(PackedWgmmaKernels, wgmma_targets());
BITMILL_SUITE(ByteActivations, main_targets());

}  // namespace
}  // namespace bitmill::tests
