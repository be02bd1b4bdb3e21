// With `invariant`, a token's bits depend on nothing but the token and the weight.
#include <bitmill/routing.h>

#include <span>

#include "device/tensors.hpp"
#include "families/stream/specs.hpp"
#include "support/decoders.hpp"
#include "support/fusions.hpp"
#include "support/numbers.hpp"
#include "support/routing.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

constexpr int64_t kLongK = 3080;  // the shortest that is cut into chunks, and ragged

class Invariance : public OnTarget {
 protected:
  // Smaller batches are cut from the end of the largest, so their tokens lie at other places in their tiles.
  void expect_invariant(const Format& format, int64_t n, int64_t k, const std::vector<int64_t>& ms,
                        const Fusing& fusing = {}, Call call = {}) {
    SCOPED_TRACE(testing::Message() << format << " N=" << n << " K=" << k << ", " << fusing);
    const Quantized values = random_weight(format, n, k, random_);
    const Weight weight(device(), values);
    const Inputs all = fused_inputs(random_.pick(dtypes(format)), {ms.back(), n, k}, fusing, random_);
    call.invariant = true;
    const Values expected = multiply_fused(weight, all, call);
    for (const int64_t m : std::span(ms).first(ms.size() - 1)) {
      Inputs some = all;
      some.x = row_range(all.x, ms.back() - m, m);
      if (fusing.residual) some.residual = row_range(all.residual, ms.back() - m, m);
      const Values y = multiply_fused(weight, some, call);
      EXPECT_TRUE(same_bits(y, row_range(expected, ms.back() - m, m))) << "M=" << m;
      if (m > 2 || call.activations != 0) continue;
      EXPECT_TRUE(within_bound(y, fused_reference(values, some, Rounding::operands)));
    }
  }

  static std::string name() { return "cuda:" + std::to_string(device()); }

  Random random_;
};

// Few rows, as the time goes to the host, which makes and compares the values.
TEST_P(Invariance, EveryFormat) {
  for (const Format& format : varied_formats()) {
    target().is_gpu() ? expect_invariant(format, 256, 4096, {1, 2, 17, 64, 300, 4096})
                      : expect_invariant(format, 16, kLongK, {1, 2, 17, 40});
  }
}

TEST_P(Invariance, FromOneTokenToPrefill) {
  expect_invariant({"int4-g128"}, 32, kLongK, {1, 2, 17, 64, 300});
  expect_invariant({"fp8-block"}, 16, 136, {1, 2, 17, 64, 300, 4096});
}

TEST_P(Invariance, WithFusionsAndFp8Activations) {
  expect_invariant({"nvfp4"}, 32, kLongK, {1, 2, 17, 40}, {true, BITMILL_GATE_SILU, true});
  expect_invariant({"int4-g32"}, 32, 264, {1, 2, 17, 40}, {.residual = true});
  expect_invariant({"fp8-channel"}, 32, 264, {1, 17, 130}, {}, {.activations = BITMILL_ACTIVATIONS_FP8});
}

// One token of such an x is aligned, and two are not.
TEST_P(Invariance, WhereverXLies) {
  expect_invariant({"int4-g128"}, 16, 301, {1, 2, 20});
  const Weight weight(device(), random_weight({"int4-g128"}, 16, 264, random_));
  for (const bool norm : {false, true}) {
    const Inputs inputs = fused_inputs(BITMILL_BF16, {5, 16, 264}, {.norm = norm}, random_);
    const Values aligned = multiply_fused(weight, inputs, {.invariant = true});
    for (const Placement& x : {Placement{.offset = 1}, {.transposed = true}}) {
      for (const std::string& family : families(device())) {
        const Call call{.schedule = family, .x = x, .gamma = x, .invariant = true};
        EXPECT_TRUE(same_bits(multiply_fused(weight, inputs, call), aligned)) << family;
      }
    }
  }
}

BITMILL_SUITE(Invariance, main_targets());

// FP32 sums that differ seldom round to different outputs, so the cases above would miss a changed order. This makes
// the first and the last term of each sum large and lets them cancel, so that what is left shows the order.
void cancel_large_terms(Quantized& weight, Inputs& inputs) {
  for (Values* values : {&weight.scales, &weight.zeros}) {
    for (int64_t row = 0; row < values->rows; ++row) (*values)(row, values->cols - 1) = (*values)(row, 0);
  }
  for (int64_t row = 0; row < weight.n(); ++row) weight.codes(row, weight.k() - 1) = weight.codes(row, 0);
  for (int64_t token = 0; token < inputs.x.rows; ++token) {
    inputs.x(token, 0) = 0x1p15;
    inputs.x(token, weight.k() - 1) = -0x1p15;
  }
}

class InvariantPlans : public Invariance {
 protected:
  static Question question(const Shape& shape, const std::string& schedule = "") {
    return {.format = {"int4-g128"}, .shape = shape, .device = name(), .schedule = schedule, .invariant = true};
  }
};

TEST_P(InvariantPlans, EveryCandidateKeepsTheOrderOfTheSums) {
  Quantized values = random_weight({"int4-g128"}, 64, kLongK, random_);
  Inputs inputs = fused_inputs(BITMILL_BF16, {40, 64, kLongK}, {}, random_);
  cancel_large_terms(values, inputs);
  const Weight weight(device(), values);
  const Values expected = multiply_fused(weight, inputs, {.invariant = true});
  EXPECT_FALSE(same_bits(multiply_fused(weight, inputs, {"k_split=1,k_blocks=1"}), expected));
  for (const int64_t m : {1, 9, 40}) {
    Inputs some = inputs;
    some.x = row_range(inputs.x, 0, m);
    const std::vector<bitmill_plan> plans = plans_for(question({m, 64, kLongK}));
    for (size_t i = 0; i < (target().is_gpu() ? plans.size() : 6); ++i) {
      const bitmill_plan plan = target().is_gpu() ? plans[i] : random_.pick(plans);
      EXPECT_TRUE(same_bits(multiply_fused(weight, some, {.schedule = plan.schedule, .invariant = true}),
                            row_range(expected, 0, m)))
          << plan.schedule;
    }
  }
}

TEST_P(InvariantPlans, NoMHasAnotherOrderOrRoute) {
  for (const auto& [n, k] : {std::pair(4096, 14336), {28672, 4096}, {16, 1 << 20}, {7, 9}}) {
    const bitmill_plan first = route_for(question({1, n, k}));
    for (const int64_t m : {2, 17, 257, 4097}) {
      for (const bitmill_plan& plan : plans_for(question({m, n, k}))) {
        for (const char* key : {"k_split", "k_blocks"}) ASSERT_EQ(knob(plan, key), knob(first, key));
        ASSERT_TRUE(m <= kernels::kTokenTile || (knob(plan, "tile") == 1) == has_wgmma_kernels(device()));
        ASSERT_FALSE(has_knob(plan, "body") || has_knob(plan, "cublaslt"));
      }
    }
  }
}

TEST_P(InvariantPlans, NoAuthorityChangesTheOrder) {
  const RestoresRouting restores;
  const Question asked = question({1, 4096, 4096});
  const bitmill_plan usual = route_for(asked);
  EXPECT_TRUE(plans_for(question(asked.shape, "k_blocks=8")).empty());
  EXPECT_TRUE(says(bitmill_last_error(), "with invariant set, this weight has "));

  check(bitmill_set_overrides("k_blocks=8"));
  EXPECT_STREQ(route_for(asked).schedule, usual.schedule);
  EXPECT_TRUE(says(route_for(asked).reason, "with invariant set, this weight has "));
  // Each suits only kernels that have another order.
  check(bitmill_set_overrides(has_wgmma_kernels(device()) ? "warp_rows=32" : "tokens=256"));
  EXPECT_STREQ(route_for(asked).schedule, usual.schedule);
  EXPECT_TRUE(says(route_for(asked).reason, "was skipped"));
  check(bitmill_set_overrides("tile=0"));
  EXPECT_EQ(knob(route_for(question({4096, 4096, 4096})), "tile"), has_wgmma_kernels(device()) ? 1 : 0);
  check(bitmill_set_overrides("prefetch=2"));
  EXPECT_EQ(knob(route_for(asked), "prefetch"), 2);
  check(bitmill_set_overrides(""));

  set_table_for(target(), {{1, 1, "k_blocks=8"}, {2, 2, "prefetch=2"}}, asked, "matmul-invariant");
  EXPECT_STREQ(route_for(asked).schedule, usual.schedule);
  const bitmill_plan routed = route_for(question({2, 4096, 4096}));
  EXPECT_STREQ(routed.chosen_by, "user table") << routed.reason;
}

// Walks the list. The first 64 rows scale their weights, and the rest take the exact path where there is one.
TEST_P(InvariantPlans, EveryStreamKernelHasTheWgmmaKernelsBits) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "only Hopper has these kernels";
  constexpr int64_t kRows = 70;
  constexpr std::array<int64_t, 7> kLengths = {776, kLongK, 6920, 776, 776, 776, 37640};  // of 1, 2, 3 and 7 chunks
  const auto test = [&](const kernels::StreamSpec& kernel, int64_t k, bool wgmma_scaled) {
    const Shape shape{kernel.shape.tokens - random_.integer(0, 7), kRows, k};
    Quantized values = random_weight(format_for(kernel.decoder, random_, wgmma_scaled), shape.n, shape.k, random_);
    Inputs inputs = fused_inputs(dtype_of(kernel.activations), shape, {}, random_);
    spread_scales(values, kRows - 1);
    cancel_large_terms(values, inputs);
    const Weight weight(device(), values);
    const std::string schedule = "tile=0,tokens=" + std::to_string(kernel.shape.tokens) +
                                 ",rows=48,window=3,prefetch=" + std::to_string(random_.integer(0, 3));
    EXPECT_TRUE(same_bits(multiply_fused(weight, inputs, {.schedule = schedule, .invariant = true}),
                          multiply_fused(weight, inputs, {.schedule = "tile=1", .invariant = true})))
        << values.format << ", " << name_of(inputs.dtype) << ", K=" << shape.k << ", " << schedule;
  };
  size_t line = 0;
  for (const kernels::StreamSpec& kernel : kernels::kSpecs<kernels::StreamSpec>) {
    if (kernel.variant != kernels::Variant::invariant || HasFailure()) continue;
    test(kernel, kLengths[line++ % kLengths.size()], false);
    // Most of these groups send all rows down the exact path.
    if (kernels::kDecoders[kernel.decoder].scaling == kernels::Scaling::any_group) test(kernel, kLengths[0], true);
  }
}

// The last tile has fewer groups than the next one would, and with a deep ring nothing has ever been written past them.
TEST_P(InvariantPlans, GroupsThatStraddleTiles) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "only Hopper has these kernels";
  for (const char* format : {"int4-g48", "int4-g80-zeros", "int8-g96"}) {
    for (const int64_t k : {128, 192, 512}) {
      const Weight weight(device(), random_weight({format}, 16, k, random_));
      const Inputs inputs = fused_inputs(BITMILL_BF16, {1, 16, k}, {}, random_);
      EXPECT_TRUE(same_bits(multiply_fused(weight, inputs, {.schedule = "tile=0,prefetch=7", .invariant = true}),
                            multiply_fused(weight, inputs, {.schedule = "tile=1", .invariant = true})))
          << format << ", K=" << k;
    }
  }
}

TEST_P(InvariantPlans, AZeroHasOneSign) {
  const Weight weight(device(), uniform_weight({"int4-channel"}, 16, 128, 9, -1));
  Inputs inputs{BITMILL_BF16, make_grid(40, 128, [](int64_t, int64_t) { return 0.0; }),
                make_grid(1, 16, [](int64_t, int64_t) { return -0.0; })};
  const Values all = multiply_fused(weight, inputs, {.invariant = true});
  inputs.x = row_range(inputs.x, 0, 1);
  EXPECT_TRUE(
      same_bits(multiply_fused(weight, inputs, {.schedule = "tile=0", .invariant = true}), row_range(all, 0, 1)));
}

BITMILL_SUITE(InvariantPlans, main_kernel_targets());

}  // namespace
}  // namespace bitmill::tests
