// Plans for scaled_mm, and the C++ wrapper of the FP8 calls.
#include <array>
#include <bitmill/bitmill.hpp>

#include "support/plans.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

Question scaled(const char* format, const Shape& shape, const char* device, const std::string& schedule = "") {
  return {.format = {format},
          .shape = shape,
          .device = device,
          .schedule = schedule,
          .operation = BITMILL_OPERATION_SCALED_MM};
}

TEST(ScaledPlans, EachCandidateCanBeForcedAndNeedsNoWorkspace) {
  for (const char* device : {"a100", "l40s", "h100", "b200", "gb10"}) {
    for (const Shape& shape : {Shape{1, 1, 1}, Shape{16, 4096, 14336}, Shape{262141, 128256, 128}}) {
      const auto plans = plans_for(scaled("fp8-block", shape, device));
      ASSERT_FALSE(plans.empty()) << bitmill_last_error();
      for (const bitmill_plan& plan : plans) {
        EXPECT_EQ(plan.workspace_bytes, 0);
        EXPECT_GE(plan.blocks_per_sm, 1);
        EXPECT_STREQ(plans_for(scaled("fp8-block", shape, device, plan.schedule)).at(0).schedule, plan.schedule);
      }
    }
  }
}

TEST(ScaledPlans, FewTokensGoNarrowAndManyWide) {
  for (const char* device : {"a100", "rtx4090", "b200"}) {
    EXPECT_EQ(knob(plans_for(scaled("fp8-channel", {1, 4096, 4096}, device)).at(0), "tokens"), 8);
    EXPECT_EQ(knob(plans_for(scaled("fp8-channel", {8192, 4096, 4096}, device)).at(0), "tokens"), 128);
  }
}

TEST(ScaledPlans, BadQuestionsAreRejected) {
  const auto refusal = [](const Question& question) {
    return plans_for(question).empty() ? BITMILL_INVALID_ARGUMENT : BITMILL_OK;
  };
  EXPECT_TRUE(rejects(refusal(scaled("fp8-g128", {1, 256, 256}, "h100")), "scaled_mm takes"));
  EXPECT_TRUE(rejects(refusal(scaled("fp8-block", {1, 256, 256}, "a100", "tile=1")), "tile=0"));
  Question question = scaled("fp8-block", {1, 256, 256}, "h100");
  question.operation = 7;
  EXPECT_TRUE(rejects(refusal(question), "operation is 7"));
  question.operation = BITMILL_OPERATION_MATMUL;
  question.fast_accumulation = true;
  EXPECT_TRUE(rejects(refusal(question), "only scaled_mm"));
}

TEST(ScaledWrapper, QuantizesAndMultiplies) {
  const std::array<float, 2> x = {448, -224};
  const std::array<uint8_t, 6> w = {0x38, 0, 0, 0x38, 0x38, 0x38};  // 0x38 is 1
  const float w_scale = 0x1p-5F;
  std::array<uint8_t, 2> codes{};
  std::array<uint16_t, 3> y{};
  float x_scale = 0;
  const bitmill_matrix a = matrix(codes.data(), BITMILL_E4M3, 1, 2), scale_a = matrix(&x_scale, BITMILL_F32, 1, 1);
  quantize_activations(matrix(x.data(), BITMILL_F32, 1, 2), a, &scale_a);
  scaled_mm(a, transposed(matrix(w.data(), BITMILL_E4M3, 3, 2)), scale_a, matrix(&w_scale, BITMILL_F32, 1, 1),
            matrix(y.data(), BITMILL_BF16, 1, 3));
  EXPECT_EQ(y, (std::array<uint16_t, 3>{0x4160, 0xc0e0, 0x40e0}));  // 14, -7 and 7
}

}  // namespace
}  // namespace bitmill::tests
