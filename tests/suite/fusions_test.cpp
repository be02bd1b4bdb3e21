// A norm on the way in, and a gate and a residual on the way out.
#include "support/fusions.hpp"

#include <cmath>
#include <numbers>

#include "families/stream/specs.hpp"
#include "families/wgmma/specs.hpp"
#include "support/activations.hpp"
#include "support/decoders.hpp"
#include "support/numbers.hpp"
#include "support/routes.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

constexpr Fusing kAll{true, BITMILL_GATE_SILU, true};
constexpr std::array kFusings = {Fusing{.norm = true},
                                 Fusing{.residual = true},
                                 Fusing{.gate = BITMILL_GATE_GELU},
                                 Fusing{true, BITMILL_GATE_GELU_TANH, false},
                                 Fusing{true, BITMILL_GATE_NONE, true},
                                 kAll};

class Fusions : public OnTarget {
 protected:
  void expect_right(const Format& format, const Shape& shape, bitmill_dtype dtype, const Fusing& fusing,
                    const Call& call = {}, Rounding rounding = Rounding::operands) {
    const Quantized weight = random_weight(format, shape.n, shape.k, random_);
    Inputs inputs = fused_inputs(dtype, shape, fusing, random_);
    inputs.f32_y = random_.one_in(4);
    inputs.f32_residual = random_.one_in(4);
    const bool rounds_weights = call.schedule == "cublaslt=1" || may_run_wgmma(device(), shape.m, call.schedule);
    if (target().is_cpu() || !(fusing.norm || rounds_weights)) rounding = Rounding::sums;
    EXPECT_TRUE(
        within_bound(multiply_fused({device(), weight}, inputs, call), fused_reference(weight, inputs, rounding)))
        << format << " M=" << shape.m << " N=" << shape.n << " K=" << shape.k << ", " << name_of(dtype) << ", "
        << fusing << ", y " << name_of(inputs.y_dtype()) << ", " << call.schedule;
  }

  Format format_taking(bitmill_dtype dtype) {
    Format format = random_.pick(common_formats());
    while (format.x_dtype(dtype) != dtype) format = random_.pick(common_formats());
    return format;
  }

  // On each family of kernels, with few tokens and with more than a fused kernel's block holds.
  static void for_each_route(const std::function<void(int64_t, const Call&)>& test) {
    for (const std::string& family : families(device())) {
      for (const int64_t m : {3, 40}) test(m, {family});
    }
  }

  Random random_;
};

TEST_P(Fusions, EveryFormat) {
  for (const Format& format : varied_formats()) {
    for_each_route([&](int64_t m, const Call& call) {
      expect_right(format, {m, 38, 200}, random_.pick(dtypes(format)), random_.pick(kFusings), call);
    });
  }
}

TEST_P(Fusions, EachAloneAndTogether) {
  for (const Fusing& fusing : kFusings) {
    for (const bitmill_dtype dtype : dtypes()) {
      for_each_route([&](int64_t m, const Call& call) { expect_right({"nvfp4"}, {m, 50, 264}, dtype, fusing, call); });
    }
  }
}

TEST_P(Fusions, ShapesOffTheTileGrid) {
  for (const Shape& shape : {Shape{1, 2, 1}, {1, 2, 7}, {5, 2, 9000}, {2, 2114, 34}, {17, 96, 1471}, {300, 18, 40}}) {
    for (const bitmill_dtype dtype : dtypes()) expect_right(format_taking(dtype), shape, dtype, kAll);
  }
  expect_right({"int4-g128"}, {4, 33, 128}, BITMILL_BF16, {.norm = true, .residual = true});
}

TEST_P(Fusions, AnyStrides) {
  for (const Placement& odd : {Placement{.offset = 1}, {.gap = 8}, {.step = 3}, {.transposed = true}}) {
    for (Placement Call::*member : {&Call::x, &Call::y, &Call::bias, &Call::gamma, &Call::residual}) {
      for_each_route([&](int64_t m, Call call) {
        call.*member = odd;
        expect_right({"int4-g128"}, {m, 32, 136}, BITMILL_BF16, kAll, call);
        expect_right({"int4-g128"}, {m, 32, 136}, BITMILL_BF16, {.norm = true, .residual = true}, call);
      });
    }
  }
}

TEST_P(Fusions, TheResidualMayBeY) {
  const Weight weight(device(), random_weight({"int4-g32"}, 48, 384, random_));
  for (const Fusing& fusing : {Fusing{.residual = true}, kAll}) {
    const auto test = [&](int64_t m, Call call) {
      const Inputs inputs = fused_inputs(BITMILL_BF16, {m, 48, 384}, fusing, random_);
      const Values apart = multiply_fused(weight, inputs, call);
      call.workspace_bytes = size_t{1} << 20;
      const Product product(weight, inputs, call);
      product.y().write(inputs.residual);
      bitmill_matmul_options options = product.options();
      options.residual = product.y().matrix();
      check(bitmill_matmul(product.x().matrix(), weight.get(), product.y().matrix(), &options));
      EXPECT_TRUE(same_bits(product.result(), apart)) << call.schedule;
    };
    for_each_route(test);
    if (has_wgmma_kernels(device())) test(133, {"tile=1,k_blocks=3,body=128"});
  }
}

// A residual stream's outliers times gamma pass fp16's largest value, and its small values fall below the smallest.
TEST_P(Fusions, OnlyTheNormalizedXNeedsToFitItsType) {
  const Weight weight(device(), uniform_weight({"int4-g128"}, 2, 256, 9, 1));
  for (const bitmill_dtype dtype : dtypes()) {
    for (const auto& [x, gamma] : {std::pair(0x1p15, 16.0), std::pair(0x1p-20, 0x1p-10)}) {
      for_each_route([&, x = x, gamma = gamma](int64_t m, const Call& call) {
        const Inputs inputs{.dtype = dtype, .x = {m, 256, x}, .gamma = {1, 256, gamma}};
        EXPECT_TRUE(same_values(multiply_fused(weight, inputs, call), {m, 2, 256 * gamma})) << name_of(dtype);
      });
    }
  }
}

TEST_P(Fusions, TheBiasComesBeforeAnyRoundingToFloat16) {
  const Weight weight(device(), uniform_weight({"int4-g128"}, 8, 128, 9, 1));
  for_each_route([&](int64_t m, const Call& call) {
    const Inputs inputs{.dtype = BITMILL_F16, .x = {m, 128, 512}, .bias = {1, 8, -0x1p15}, .residual = {m, 8, 32}};
    EXPECT_TRUE(same_values(multiply_fused(weight, inputs, call), {m, 8, 0x1p15 + 32})) << call.schedule;
  });
}

TEST_P(Fusions, AShutGateHidesSumsThatOverflowFloat16) {
  const Weight weight(device(), uniform_weight({"int4-g128"}, 8, 128, 9, 1));
  for (const int gate : {BITMILL_GATE_SILU, BITMILL_GATE_GELU, BITMILL_GATE_GELU_TANH}) {
    for_each_route([&](int64_t m, const Call& call) {
      Inputs inputs{.dtype = BITMILL_F16, .x = {m, 128, -1024}, .gate = gate, .residual = {m, 4, 3}};
      EXPECT_TRUE(same_values(multiply_fused(weight, inputs, call), {m, 4, 3})) << call.schedule;
      inputs.x(0, 0) = NAN;
      EXPECT_TRUE(std::isnan(multiply_fused(weight, inputs, call)(0, 0))) << call.schedule;
    });
  }
}

TEST_P(Fusions, AZeroTokenGivesTheBiasAndTheResidual) {
  const Weight weight(device(), random_weight({"nvfp4"}, 16, 128, random_));
  for_each_route([&](int64_t m, const Call& call) {
    const Inputs inputs{.dtype = BITMILL_BF16,
                        .x = {m, 128, 0},
                        .bias = {1, 16, 3},
                        .gamma = {1, 128, 1},
                        .epsilon = 1e-6,
                        .residual = {m, 16, 4}};
    EXPECT_TRUE(same_values(multiply_fused(weight, inputs, call), {m, 16, 7}));
  });
}

TEST_P(Fusions, AGateFarFromZeroIsOpenOrShut) {
  const Weight weight(device(), uniform_weight({"int4-g128"}, 4, 128, 8, 1));
  for (const int gate : {BITMILL_GATE_SILU, BITMILL_GATE_GELU, BITMILL_GATE_GELU_TANH}) {
    for_each_route([&](int64_t m, const Call& call) {
      Inputs inputs{.dtype = BITMILL_BF16, .x = {m, 128, 1}, .bias = {2, 2, 2}, .gate = gate};
      inputs.bias(0, 0) = 0x1p100;
      inputs.bias(0, 1) = -0x1p100;
      EXPECT_TRUE(same_values(multiply_fused(weight, inputs, call),
                              make_grid(m, 2, [](int64_t, int64_t col) { return col == 0 ? 0x1p101 : 0; })));
    });
  }
}

// The weight is zero, so the biases are the gates and the ups.
TEST_P(Fusions, GatesWithALimitAndThoseOfExperts) {
  const Weight weight(device(), uniform_weight({"int4-g128"}, 6, 128, 8, 1));
  const std::array gates = {3.0, 64.0, -128.0}, ups = {-40.0, 0.5, 2.0};
  const double opened = 3 / (1 + std::exp(-1.702 * 3));
  for (const auto& [gate, limit, wanted] :
       {std::tuple(BITMILL_GATE_RELU2, 0.0, std::array{-360.0, 2048.0, 0.0}),
        {BITMILL_GATE_RELU2, 32, {-288, 512, 0}},
        {BITMILL_GATE_GELU, 2, {-2 * (1 + std::erf(std::numbers::sqrt2)), 0.97725, 0}},
        {BITMILL_GATE_GPT_OSS, 0, {-39 * opened, 96, 0}},
        {BITMILL_GATE_GPT_OSS, 32, {-31 * opened, 48, 0}}}) {
    for_each_route([&, gate = gate, limit = limit, wanted = wanted](int64_t m, const Call& call) {
      Inputs inputs{.dtype = BITMILL_F16, .x = {m, 128, 1}, .gate = gate, .residual = {m, 3, 1}, .gate_limit = limit};
      inputs.bias = make_grid(2, 3, [&](int64_t side, int64_t col) { return (side == 0 ? gates : ups).at(col); });
      const Values expected =
          make_grid(m, 3, [&](int64_t, int64_t col) { return rounded(BITMILL_F16, wanted.at(col) + 1); });
      EXPECT_TRUE(same_values(multiply_fused(weight, inputs, call), expected))
          << gate << ' ' << limit << ' ' << call.schedule;
    });
  }
}

TEST_P(Fusions, NaNInPaddingRowsStaysThere) {
  const Weight weight(device(), random_weight({"int4-g128"}, 32, 264, random_));
  for (const int64_t m : {2, 7, 16, 64}) {
    Inputs inputs = fused_inputs(BITMILL_BF16, {m, 32, 264}, kAll, random_);
    const Values clean = multiply_fused(weight, inputs);
    std::fill(&inputs.x(1, 0), inputs.x.cells.data() + inputs.x.cells.size(), NAN);
    EXPECT_TRUE(same_bits(row_range(multiply_fused(weight, inputs), 0, 1), row_range(clean, 0, 1))) << "M=" << m;
  }
}

// The quantizer does the norm itself, unless a token is too long for one of its blocks.
TEST_P(Fusions, ActivationsAreQuantizedAfterTheNorm) {
  for (const Shape& shape : {Shape{3, 32, 256}, {80, 32, 250}, {3, 32, 1100}, {2, 2, 32784}}) {
    for (const Rule& rule : {Rule{}, Rule{128}, kInt8}) {
      const Quantized weight =
          random_weight({rule.codes == BITMILL_I8 ? "int4-g128" : "fp8-channel"}, shape.n, shape.k, random_);
      // With squares that sum to K, the normalized x rounds to gamma, and so no code is in doubt.
      Inputs inputs = fused_inputs(BITMILL_BF16, shape, kAll, random_);
      inputs.x = make_grid(shape.m, shape.k, [&](int64_t, int64_t) { return random_.pick({-4.0, 4.0}); });
      inputs.gamma = random_values(BITMILL_BF16, 1, shape.k, random_);
      inputs.epsilon = 0;
      Inputs quantized = inputs;
      quantized.x = through_codes(normalized(inputs), rule);
      quantized.gamma = {};
      Call call{.activations = rule.activations()};
      if (shape.m > 64 && !target().is_cpu() && (has_wgmma_kernels(device()) || rule.codes == BITMILL_I8))
        call.schedule = "fp8=1";
      EXPECT_TRUE(within_bound(multiply_fused({device(), weight}, inputs, call),
                               fused_reference(weight, quantized, Rounding::operands)))
          << shape.k << ' ' << call.activations;
    }
  }
}

TEST_P(Fusions, AGatheredWeightIsNormalizedInTheInputsOrder) {
  const Quantized stored = random_weight({"int4-g32"}, 32, 128, random_);
  bitmill_weight_spec spec = stored.format.spec(32, 128);
  spec.gathered_k = 128;
  const Weight weight(device(), spec);
  const Sources sources(stored);
  const Tensor columns(device(), BITMILL_I32, make_grid(1, 128, [](int64_t, int64_t col) { return 127 - col; }));
  bitmill_codes codes = sources.codes();
  codes.columns = columns.matrix();
  check(weight.try_pack(codes));
  const auto reversed = [](const Values& values) {
    return make_grid(values.rows, 128, [&](int64_t row, int64_t col) { return values(row, 127 - col); });
  };
  for_each_route([&](int64_t m, const Call& call) {
    Inputs inputs = fused_inputs(BITMILL_BF16, {m, 32, 128}, kAll, random_);
    const Values y = multiply_fused(weight, inputs, call);
    inputs.x = reversed(inputs.x);
    inputs.gamma = reversed(inputs.gamma);
    EXPECT_TRUE(within_bound(y, fused_reference(stored, inputs, Rounding::operands)));
  });
}

TEST_P(Fusions, BadOptionsAreNamed) {
  const Weight weight(device(), uniform_weight({"int4-g128"}, 8, 128, 9, 1));
  const Product product(weight, fused_inputs(BITMILL_BF16, {2, 8, 128}, kAll, random_), {.workspace_bytes = 4096});
  const bitmill_matrix *x = product.x().matrix(), *y = product.y().matrix();
  const auto call_with = [&](const std::function<void(bitmill_matmul_options&)>& change) {
    bitmill_matmul_options options = product.options();
    change(options);
    return bitmill_matmul(x, weight.get(), y, &options);
  };
  EXPECT_EQ(call_with([](auto&) {}), BITMILL_OK) << bitmill_last_error();
  EXPECT_TRUE(rejects(call_with([](auto& options) { options.gate = 6; }), "gate is 6"));
  EXPECT_TRUE(rejects(call_with([](auto& options) { options.gate_limit = -1; }), "gate_limit is -1"));
  EXPECT_TRUE(rejects(call_with([](auto& options) { options.gate = 0; }), "y has shape [2, 4]; it must be [2, 8]"));
  EXPECT_TRUE(rejects(call_with([](auto& options) { options.norm_epsilon = -1; }), "norm_epsilon is -1"));
  EXPECT_TRUE(rejects(call_with([](auto& options) { options.norm_epsilon = NAN; }), "norm_epsilon is nan"));
  EXPECT_TRUE(rejects(call_with([](auto& options) { options.norm_gamma = nullptr; }), "norm_gamma is NULL"));
  EXPECT_TRUE(rejects(call_with([&](auto& options) { options.norm_gamma = x; }), "it must be [1, 128]"));
  EXPECT_TRUE(rejects(call_with([&](auto& options) { options.residual = x; }), "residual has shape [2, 128]"));
  EXPECT_TRUE(rejects(call_with([](auto& options) { options.bias = options.norm_gamma; }), "it must be [2, 4]"));
  bitmill_matrix first_row = *y;
  first_row.row_stride = 0;
  EXPECT_TRUE(rejects(call_with([&](auto& options) { options.residual = &first_row; }), "y overlaps residual"));

  const Weight odd(device(), uniform_weight({"int4-g128"}, 9, 128, 9, 1));
  const bitmill_matmul_options gated = product.options();
  EXPECT_TRUE(rejects(bitmill_matmul(x, odd.get(), y, &gated), "an odd N = 9"));
  if (target().is_cpu()) return;
  EXPECT_TRUE(
      rejects(call_with([](auto& options) { options.workspace_bytes = 16; }), "bitmill_matmul_workspace_bytes"));
}

BITMILL_SUITE(Fusions, main_targets());

class FusedKernels : public Fusions {};

// Walks the list. Only an fp16 norm runs apart, so all else must be as exact as one rounding leaves it.
TEST_P(FusedKernels, OneCaseEach) {
  for (const kernels::StreamSpec& kernel : kernels::kSpecs<kernels::StreamSpec>) {
    if (kernel.variant != kernels::Variant::fused) continue;
    const Fusing fusing{dtype_of(kernel.activations) == BITMILL_BF16, random_.pick({0, 1, 2, 3}), true};
    const Shape shape{kernel.shape.tokens - 1, 38, 13 * tile_cols_of(kernel.decoder) - 24};
    for (const std::string k_blocks : {"1", "2"}) {
      if (k_blocks != "1" && device_info(device()).has_clusters == 0) continue;
      const std::string schedule = "tile=0,tokens=" + std::to_string(kernel.shape.tokens) +
                                   ",warp_rows=" + std::to_string(kernel.shape.rows) +
                                   ",rows=64,k_split=2,prefetch=1,window=1,k_blocks=" + k_blocks;
      expect_right(format_for(kernel.decoder, random_), shape, dtype_of(kernel.activations), fusing, {schedule},
                   Rounding::sums);
      if (HasFailure()) return;
    }
  }
}

// How the lanes share a window depends on M and on the schedule.
TEST_P(FusedKernels, EveryTokenCountInRandomSchedules) {
  for (const int64_t m : {1, 2, 3, 4, 5, 8, 9, 16, 17, 35}) {
    const Format format = format_taking(BITMILL_BF16);
    const Shape shape{m, 70, 8 * random_.integer(130, 300)};
    std::vector plans = plans_for({format, shape, "cuda:" + std::to_string(device()), "tile=0", BITMILL_BF16, 0});
    std::erase_if(plans, [](const bitmill_plan& plan) {
      return knob(plan, "tokens") > kernels::kNarrowTokens || plan.shared_bytes > 96 * 1024;
    });
    for (int i = 0; i < (target().is_gpu() ? 100 : 6) && !HasFailure(); ++i) {
      expect_right(format, shape, BITMILL_BF16, random_.pick(kFusings), {random_.pick(plans).schedule}, Rounding::sums);
    }
  }
}

// y has two parts along the tokens, and its last vector is ragged.
TEST_P(FusedKernels, EveryWgmmaKernel) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "the code that runs here has no wgmma kernels";
  for (const kernels::WgmmaSpec& kernel : kernels::kSpecs<kernels::WgmmaSpec>) {
    if (HasFailure()) return;
    const int64_t tokens = kernel.shape.tokens - random_.integer(0, 3) * kernel.shape.step;
    const int gate = random_.pick({0, 0, 1, 2, 3});
    const Fusing fusing{false, gate, gate == BITMILL_GATE_NONE || random_.pick({false, true})};
    const Shape shape{tokens + random_.integer(1, 40), 54, 3 * tile_cols_of(kernel.decoder) - 24};
    const std::string schedule =
        "tile=1,rows=64,tokens=" + std::to_string(tokens) + ",k_blocks=" + std::to_string(random_.pick({1, 1, 2, 3}));
    expect_right(format_for(kernel.decoder, random_), shape, dtype_of(kernel.activations), fusing, {schedule});
  }
}

TEST_P(FusedKernels, WgmmaTilesOfManyRowsInLargeClustersOrManyToABlock) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "the code that runs here has no wgmma kernels";
  for (const Fusing& fusing : {Fusing{.residual = true}, kAll}) {
    for (const char* schedule : {"tile=1,tokens=96,rows=192,k_blocks=5", "tile=1,tokens=160,rows=128,k_blocks=8"}) {
      expect_right({"fp8-channel"}, {150, 210, 512}, BITMILL_BF16, fusing, {schedule});
    }
    expect_right({"fp8-channel"}, {390, 800, 64}, BITMILL_F16, fusing, {"tile=1,tokens=16,rows=64,prefetch=14"});
  }
}

TEST_P(FusedKernels, ARemainderGetsItsOwnRowsOfTheResidual) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "the code that runs here has no wgmma kernels";
  for (const char* format : {"int4-g128", "int4-g48"}) {
    for (const int64_t m : {133, 170}) expect_right({format}, {m, 32, 192}, BITMILL_BF16, kAll, {"tile=1,body=128"});
  }
}

TEST_P(FusedKernels, AGateMayBeTooLargeForFloat16) {
  for (const Route& route : routes_on(device(), BITMILL_F16)) {
    if (route.quantizes()) continue;
    const Weight weight(device(), whole_weight(route.format, {8, 512, 1}));
    Inputs gated{.dtype = BITMILL_F16, .x = {route.m, 512, 0x1p6}, .bias = {2, 4, 0x1p15}, .gate = BITMILL_GATE_SILU};
    for (int64_t col = 0; col < 4; ++col) gated.bias(1, col) = -0x1p15;
    gated.x(0, 0) = 0x1p6 + 0.25;  // the first token's gate is just past 2^16, and its up is a quarter
    EXPECT_EQ(multiply_fused(weight, gated, route.call)(0, 3), 0x1p14) << route;
  }
}

TEST_P(FusedKernels, OtherRoutesFuseThroughSmallKernels) {
  expect_right({"int4-g128"}, {5, 32, 512}, BITMILL_BF16, kAll, {"tile=0,k_blocks=2"});
  if (target().is_emulated) expect_right({"int4-g128"}, {70, 32, 128}, BITMILL_BF16, kAll, {"cublaslt=1", 1 << 16});
}

BITMILL_SUITE(FusedKernels, main_kernel_targets());

}  // namespace
}  // namespace bitmill::tests
