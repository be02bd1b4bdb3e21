// bitmill_matmul with FP8 activations, on each of its routes.
#include <algorithm>
#include <cmath>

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

size_t fp8_workspace_bytes(const Weight& weight, int64_t m) {
  size_t bytes = 0;
  check(bitmill_fp8_workspace_bytes(weight.get(), m, &bytes));
  return bytes;
}

Call call_for(const Rule& rule, bool fast = false) {
  Call call;
  call.activations = rule.group != 0 ? BITMILL_ACTIVATIONS_FP8_PER_128 : BITMILL_ACTIVATIONS_FP8_PER_TOKEN;
  if (rule.static_scale) {
    call.activations = BITMILL_ACTIVATIONS_FP8;
    call.activation_scale = {1, 1, *rule.static_scale};
  }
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

class Fp8Activations : public OnTarget {
 protected:
  static std::vector<bitmill_plan> plans(const Case& given, const std::string& schedule) {
    if (target().is_cpu()) return {sized<bitmill_plan>()};
    return plans_for(
        {.format = given.format,
         .shape = given.shape,
         .device = "cuda:" + std::to_string(device()),
         .schedule = schedule,
         .dtype = given.dtype,
         .fast_accumulation = given.fast,
         .activations = given.rule.group == 0 ? BITMILL_ACTIVATIONS_FP8_PER_TOKEN : BITMILL_ACTIVATIONS_FP8_PER_128});
  }

  // The routes that the device has for a weight with whole groups.
  static std::vector<std::string> routes() {
    if (has_wgmma_kernels(device())) return {"tile=0", "tile=1,fp8=0", "fp8=1"};
    return {""};
  }

  // Small whole codes and powers of two, but a little off, which only quantizing mends.
  Inputs nearly_exact_inputs(const Case& given) {
    const auto [m, n, k] = given.shape;
    const int64_t width = given.rule.group == 0 ? k : given.rule.group;
    double scale = 1;
    const auto value = [&](int64_t, int64_t col) {
      if (col % width != 0) return static_cast<double>(random_.integer(-2, 2)) * scale * (1 + 0x1p-5);
      scale = given.rule.static_scale.value_or(random_.pick({0.25, 0.5, 1.0}));
      return 448 * scale;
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
        coarse_reference_product(values.values(), {given.dtype, through_e4m3(inputs.x, given.rule), inputs.bias}, 0);
    EXPECT_TRUE(within_bound(multiply(Weight(device(), values), inputs, call), exact))
        << given.format << ", M=" << given.shape.m << ", " << plan.kernel << ", " << plan.schedule;
    return plan.kernel;
  }

  static Values run(const Weight& weight, const Inputs& inputs, Call call, const std::string& schedule = "") {
    call.schedule = schedule;
    call.workspace_bytes = fp8_workspace_bytes(weight, inputs.x.rows);
    return multiply(weight, inputs, call);
  }

  Random random_;
};

class PackedWgmmaKernels : public Fp8Activations {
 protected:
  void SetUp() override {
    Fp8Activations::SetUp();
    if (!IsSkipped() && !has_wgmma_kernels(device())) GTEST_SKIP() << "the code that runs here has no wgmma kernels";
  }
};

// Ragged on all sides, in every width, with rings that wrap and a last stage of one tile.
TEST_P(PackedWgmmaKernels, OneCaseEach) {
  for (int line = 0; line < std::ssize(kernels::kSpecs<kernels::W8a8WgmmaSpec>); ++line) {
    const kernels::W8a8WgmmaSpec tile = kernels::kSpecs<kernels::W8a8WgmmaSpec>[line];
    const bool groups = tile.summing == kernels::Summing::groups;
    for (int narrower = line % 2; narrower < 4 && tile.packed; narrower += 2) {
      const int width = tile.shape.tokens - narrower * tile.shape.step, height = tile.shape.warpgroups * 64;
      const Format format(groups ? random_.pick({"fp8-block", "fp8-g128", "fp8-g256"}) : "fp8-channel",
                          random_.pick({BITMILL_F32, BITMILL_BF16, BITMILL_F16}));
      const Case given{format,
                       {width - 3, height + 11, 541},
                       groups ? kPer128 : kPerToken,
                       dtype_of(tile.output),
                       tile.summing == kernels::Summing::fast};
      const std::string split = narrower == 0 ? "pair=1" : "k_blocks=" + std::to_string(narrower);
      const std::string rest = ",fp8=1,prefetch=2,tokens=" + std::to_string(width) + ",rows=" + std::to_string(height);
      EXPECT_EQ(expect_exact(given, split + rest), name_of(tile));
    }
  }
}

TEST_P(PackedWgmmaKernels, BlocksTakeSeveralParts) {
  expect_exact({{"fp8-channel"}, {9, 64 * 133 + 8, 70}, kPerToken}, "fp8=1,rows=64,k_blocks=1,pair=0,prefetch=5");
}

TEST_P(PackedWgmmaKernels, ThePlannerTakesThemForManyTokens) {
  const RestoresRouting restores;
  check(bitmill_use_tables(0));
  for (const char* format : {"fp8-tensor", "fp8-channel", "fp8-block"}) {
    EXPECT_TRUE(has_knob(plans({{format}, {2048, 4096, 4096}, kPerToken}, "").at(0), "fp8")) << format;
    EXPECT_FALSE(has_knob(plans({{format}, {16, 4096, 4096}, kPerToken}, "").at(0), "fp8")) << format;
  }
  EXPECT_FALSE(has_knob(plans({{"fp8-g64"}, {2048, 4096, 4096}, kPerToken}, "").at(0), "fp8"));
  EXPECT_TRUE(plans({{"fp8-g64"}, {2048, 4096, 4096}, kPerToken}, "fp8=1").empty());
}

TEST_P(Fp8Activations, EveryRuleWithEveryFormat) {
  for (const char* format : {"fp8-tensor", "fp8-channel", "fp8-g128", "fp8-block"}) {
    for (const Rule& rule : {kPerToken, kPer128, kStatic}) {
      const Case given{{format}, {random_.integer(1, 20), 133, 300}, rule, random_.pick(dtypes()), random_.one_in(2)};
      for (const std::string& route : routes()) expect_exact(given, route);
    }
  }
  expect_exact({{"fp8-g48"}, {5, 20, 200}, kPer128}, "");
}

TEST_P(Fp8Activations, AnyShapeAndAnyStrides) {
  for (const Shape& shape : std::vector<Shape>{{1, 1, 1}, {2, 16, 34}, {33, 1, 463}, {130, 17, 15}, {3, 40, 129}}) {
    for (const std::string& route : routes()) {
      const Placement x = random_.pick({Placement{}, Placement{.offset = 1, .gap = 3}, Placement{.transposed = true}});
      expect_exact({{"fp8-block"}, shape, random_.pick({kPerToken, kPer128})}, route, x);
    }
  }
}

TEST_P(Fp8Activations, ABodyAndARemainderShareTheWorkspace) {
  if (target().is_cpu()) GTEST_SKIP() << "the CPU has no schedules";
  expect_exact({{"fp8-block"}, {83, 40, 300}, kPer128}, has_wgmma_kernels(device()) ? "fp8=1,body=80" : "body=80");
}

// FP8 tensor cores cut 136 values to 13 bits in 128 of K. The other routes round x and perhaps the weight once.
TEST_P(Fp8Activations, RandomValuesStayWithinTheBound) {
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
          coarse_reference_product(values.values(), {inputs.dtype, through_e4m3(inputs.x, rule), inputs.bias}, share)))
          << route;
      EXPECT_TRUE(same_bits(run(weight, inputs, call_for(rule), route), y)) << route;
    }
  }
}

TEST_P(Fp8Activations, TheDefaultFollowsTheWeight) {
  const Inputs inputs{BITMILL_BF16, random_values(BITMILL_BF16, 3, 400, random_)};
  for (const auto& [format, rule] : {std::pair{"fp8-channel", kPerToken}, {"fp8-block", kPer128}}) {
    const Weight weight(device(), random_weight({format}, 20, 400, random_));
    EXPECT_TRUE(
        same_bits(run(weight, inputs, {.activations = BITMILL_ACTIVATIONS_FP8}), run(weight, inputs, call_for(rule))));
  }
}

// The code nearest to 65504 / 256 stands for 65536, which FP16 does not hold.
TEST_P(Fp8Activations, TheLargestFp16StaysFiniteUnderAStaticScale) {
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

TEST_P(Fp8Activations, NanStaysInItsTokenAndZerosGiveTheBias) {
  const Weight weight(device(), random_weight({"fp8-block"}, 24, 200, random_));
  const Inputs clean{BITMILL_BF16, random_values(BITMILL_BF16, 4, 200, random_),
                     random_values(BITMILL_BF16, 1, 24, random_)};
  Inputs inputs = clean;
  std::fill_n(&inputs.x(2, 0), 200, 0.0);
  inputs.x(3, 150) = std::nan("");
  for (const Rule& rule : kRules) {
    for (const std::string& route : routes()) {
      const Values y = run(weight, inputs, call_for(rule), route);
      EXPECT_TRUE(same_bits(row_range(y, 0, 2), row_range(run(weight, clean, call_for(rule), route), 0, 2)));
      EXPECT_TRUE(same_values(row_range(y, 2, 1), clean.bias));
      EXPECT_TRUE(std::ranges::all_of(row_range(y, 3, 1).cells, [](double value) { return std::isnan(value); }));
    }
  }
}

TEST_P(Fp8Activations, BadCallsAreRejectedAndWriteNothing) {
  const Weight weight(device(), random_weight({"fp8-channel"}, 8, 64, random_));
  const Weight int4(device(), random_weight({"int4-g32"}, 8, 64, random_));
  Call call = call_for(kStatic);
  call.workspace_bytes = fp8_workspace_bytes(weight, 3);
  const Product product(weight, {BITMILL_F16, random_values(BITMILL_F16, 3, 64, random_)}, call);
  const auto with = [&](const auto& change, const Weight& used) {
    bitmill_matmul_options options = product.options();
    bitmill_matrix scale = *options.activation_scale;
    options.activation_scale = &scale;
    change(options, scale);
    return bitmill_matmul(product.x().matrix(), used.get(), product.y().matrix(), &options);
  };
  EXPECT_TRUE(rejects(with([](auto&, auto&) {}, int4), "the weight is int4-g32"));
  EXPECT_TRUE(rejects(with([](auto& it, auto&) { it.activations = 4; }, weight), "activations is 4"));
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
  EXPECT_TRUE(rejects(bitmill_fp8_workspace_bytes(int4.get(), 3, &bytes), "use an FP8 weight"));
  EXPECT_TRUE(std::ranges::all_of(product.result().cells, [](double value) { return std::isnan(value); }));
}

BITMILL_SUITE(PackedWgmmaKernels, wgmma_targets());
BITMILL_SUITE(Fp8Activations, main_targets());

}  // namespace
}  // namespace bitmill::tests
