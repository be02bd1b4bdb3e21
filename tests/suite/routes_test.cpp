// Plans of a body and a remainder, and the routes through cuBLASLt.
#include <algorithm>

#include "support/numbers.hpp"
#include "support/routing.hpp"
#include "support/scaled.hpp"
#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

class Remainders : public OnTarget {
 protected:
  Random random_;
};

TEST_P(Remainders, MatmulHasTheBitsOfTwoCalls) {
  const Weight weight(device(), random_weight({"int4-g128"}, 40, 264, random_));
  const Inputs inputs{BITMILL_BF16, random_values(BITMILL_BF16, 37, 264, random_),
                      random_values(BITMILL_BF16, 1, 40, random_)};
  const auto rows = [&](int64_t first, int64_t count) {
    return Inputs{inputs.dtype, row_range(inputs.x, first, count), inputs.bias};
  };
  const Values y = multiply(weight, inputs, {.schedule = "tile=0,k_blocks=1,body=32", .y = {.gap = 3}});
  EXPECT_TRUE(same_bits(row_range(y, 0, 32), multiply(weight, rows(0, 32), {"tile=0,k_blocks=1"})));
  EXPECT_TRUE(same_bits(row_range(y, 32, 5), multiply(weight, rows(32, 5))));
  EXPECT_TRUE(same_bits(multiply(weight, inputs, {"tile=0,k_blocks=1,body=37"}),
                        multiply(weight, inputs, {"tile=0,k_blocks=1"})));
}

TEST_P(Remainders, RunBesideAWgmmaKernel) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "the code that runs here has no wgmma kernels";
  const Trial trial(device(), {"int4-g128"}, {35, 72, 264}, BITMILL_F16);
  EXPECT_TRUE(trial.passes({"tile=1,body=32"}));
  const ScaledInputs given = exact_scaled_inputs({35, 72, 272}, ScaleKind::blocks, BITMILL_F16, random_);
  EXPECT_TRUE(scaled_passes(device(), given, {.schedule = "tile=1,body=32"}));
}

TEST_P(Remainders, ScalesFollowTheirTokens) {
  for (const ScaleKind kind : kScaleKinds) {
    const ScaledInputs given = exact_scaled_inputs({21, 24, 272}, kind, BITMILL_F16, random_);
    const ScaledCall call{.scale_a = {.transposed = random_.one_in(2)}, .schedule = "body=16"};
    EXPECT_EQ(knob(scaled_plans(device(), given, call).at(0), "body"), 16);
    EXPECT_TRUE(same_values(ScaledProduct(device(), given, call).run(), scaled_reference(given).exact));
  }
}

class Cublaslt : public OnTarget {
 protected:
  void SetUp() override {
    OnTarget::SetUp();
    if (!IsSkipped() && bitmill_use_cublaslt(device(), 1) == BITMILL_UNSUPPORTED) GTEST_SKIP() << bitmill_last_error();
  }
  void TearDown() override { check(bitmill_use_cublaslt(device(), 0)); }

  static std::string name() { return "cuda:" + std::to_string(device()); }
  static bool finds_no_kernels() { return target().name == "gb10"; }

  static bitmill_status try_product(const Weight& weight, const Inputs& inputs, const Call& call) {
    const Product product(weight, inputs, call);
    const bitmill_matmul_options options = product.options();
    return bitmill_matmul(product.x().matrix(), weight.get(), product.y().matrix(), &options);
  }

  Random random_;
};

// The identity shows every weight as the copy has it. FP32 comes between, so one near a tie may round either way.
TEST_P(Cublaslt, TheCopyRoundsEveryFormatOnce) {
  if (finds_no_kernels()) GTEST_SKIP() << "this emulated device's cuBLASLt multiplies nothing";
  constexpr int64_t kN = 40, kK = 152;
  const Values identity = make_grid(kK, kK, [](int64_t row, int64_t col) { return row == col; });
  for (const Format& format : varied_formats()) {
    const Inputs inputs{random_.pick(dtypes(format)), identity};
    const Quantized values = random_weight(format, kN, kK, random_);
    const bitmill_plan plan = plans_for({format, {kK, kN, kK}, name(), "cublaslt=1", inputs.dtype}).at(0);
    const Values y = multiply(Weight(device(), values), inputs, forcing(plan));
    EXPECT_TRUE(within_bound(y, coarse_reference_product(values.values(), inputs, 0x1p-21))) << format;
  }
}

TEST_P(Cublaslt, MatmulTakesABiasAndRaggedSizes) {
  const Quantized values = random_weight({"int4-g128"}, 37, 301, random_);
  const Weight weight(device(), values);
  const Inputs inputs{BITMILL_F16, random_values(BITMILL_F16, 9, 301, random_),
                      random_values(BITMILL_F16, 1, 37, random_)};
  Call call{
      .schedule = "cublaslt=1", .workspace_bytes = size_t{37} * 304 * 2, .x = aligned_rows(301), .y = aligned_rows(37)};
  if (finds_no_kernels()) {
    EXPECT_TRUE(fails(try_product(weight, inputs, call), BITMILL_UNSUPPORTED, "leave cublaslt=1 out"));
  } else {
    EXPECT_TRUE(
        within_bound(multiply(weight, inputs, call), coarse_reference_product(values.values(), inputs, 0x1.1p-11)));
  }
  --call.workspace_bytes;
  EXPECT_TRUE(rejects(try_product(weight, inputs, call), "needs a workspace of 22496 bytes"));
  call.y = {};
  EXPECT_TRUE(rejects(try_product(weight, inputs, call), "multiples of 16 bytes"));
  call.schedule = "cublaslt=1,rows=64";
  EXPECT_TRUE(rejects(try_product(weight, inputs, call), "takes no other key"));
}

TEST_P(Cublaslt, ThePlannerWeighsTheCopyOnlyWhereItIsAskedTo) {
  const RestoresRouting restores;
  check(bitmill_use_tables(0));
  const auto is_weighed = [](bitmill_dtype dtype, size_t workspace_bytes) {
    const auto plans = plans_for({{"int4-g128"}, {8192, 4096, 4096}, name(), "", dtype, workspace_bytes});
    return std::ranges::any_of(plans, [](const bitmill_plan& plan) { return has_knob(plan, "cublaslt"); });
  };
  const Weight weight(device(), {"int4-g128"}, 4096, 4096);
  const size_t bytes = weight.workspace_bytes(8192);
  EXPECT_EQ(is_weighed(BITMILL_BF16, bytes), !has_wgmma_kernels(device()));
  EXPECT_FALSE(is_weighed(BITMILL_BF16, bytes / 2));
  EXPECT_FALSE(is_weighed(BITMILL_F16, bytes));
  check(bitmill_use_cublaslt(device(), 0));
  EXPECT_FALSE(is_weighed(BITMILL_BF16, kAmpleWorkspace));
  EXPECT_LE(weight.workspace_bytes(8192), size_t{8} << 20);
}

TEST_P(Cublaslt, ScaledMmGoesThereWhereItApplies) {
  const int capability = device_info(device()).capability;
  for (const ScaleKind kind : kScaleKinds) {
    ScaledInputs given = exact_scaled_inputs({20, 144, 512}, kind, random_.pick(dtypes()), random_);
    const bool blocks = kind == ScaleKind::blocks, vectors = kind == ScaleKind::token_and_output;
    if (blocks) given.bias = {};
    const ScaledProduct product(
        device(), given,
        {.scale_a = {.transposed = true}, .scale_b = {.transposed = blocks}, .schedule = "cublaslt=1"});
    const bitmill_scaled_mm_options options = product.options();
    const bitmill_status status = bitmill_scaled_mm(product.a.matrix(), product.b.matrix(), product.scale_a.matrix(),
                                                    product.scale_b.matrix(), product.y.matrix(), &options);
    if (kind == ScaleKind::tensor ? capability < 89 : capability != 90 || !(blocks || vectors)) {
      EXPECT_TRUE(rejects(status, "cuBLASLt"));
    } else if (finds_no_kernels()) {
      EXPECT_TRUE(fails(status, BITMILL_UNSUPPORTED, "has no kernel"));
    } else {
      ASSERT_EQ(status, BITMILL_OK) << bitmill_last_error();
      EXPECT_TRUE(within_bound(product.y.read(), scaled_reference(given))) << static_cast<int>(kind);
    }
  }
}

// Where it has no kernel, ours run.
TEST_P(Cublaslt, AFreeChoiceAlwaysGivesTheProduct) {
  const Shape shape{260, 272, 2048};
  const ScaledInputs given = exact_scaled_inputs(shape, ScaleKind::tensor, BITMILL_BF16, random_);
  if (finds_no_kernels()) {
    const Question question{
        .format = {"fp8-tensor"}, .shape = shape, .device = name(), .operation = BITMILL_OPERATION_SCALED_MM};
    ASSERT_STREQ(plans_for(question).at(0).kernel, "cublaslt");
  }
  EXPECT_TRUE(within_bound(ScaledProduct(device(), given).run(), scaled_reference(given)));
}

TEST_P(Cublaslt, TheCpuHasNone) { EXPECT_TRUE(rejects(bitmill_use_cublaslt(BITMILL_CPU, 1), "device is -1")); }

BITMILL_SUITE(Remainders, kernel_targets());
BITMILL_SUITE(Cublaslt, kernel_targets());

}  // namespace
}  // namespace bitmill::tests
