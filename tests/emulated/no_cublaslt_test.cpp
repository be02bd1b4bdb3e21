// Routes that name cuBLASLt, on a machine that lacks it.
#include "emulated/devices.hpp"
#include "support/routing.hpp"
#include "support/scaled.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

class NoCublaslt : public testing::Test {
 protected:
  void TearDown() override {
    emulator::lacks_cublaslt = false;
    check(bitmill_use_cublaslt(0, 0));
  }

  void expect_right_product() {
    const ScaledInputs given = exact_scaled_inputs(kShape, ScaleKind::tensor, BITMILL_F16, random_);
    EXPECT_TRUE(within_bound(ScaledProduct(0, given, {}).run(), scaled_reference(given)));
  }

  static constexpr Shape kShape{20, 48, 272};
  RestoresRouting restores_;
  Random random_;
};

// A table stands in for published rule 1, whose least problem is too large for the emulator.
TEST_F(NoCublaslt, OurKernelsTakeOverARouteThatNobodyForced) {
  const Table table({{{{1, 99, "cublaslt=1"}}, "fp8-tensor", kShape.n, kShape.k, "scaled_mm"}});
  check(bitmill_set_table(table.get()));
  check(bitmill_use_cublaslt(0, 1));
  ASSERT_STREQ(route_for(question_for("scaled_mm", "fp8-tensor", kShape, "cuda:0")).schedule, "cublaslt=1");
  emulator::lacks_cublaslt = true;
  expect_right_product();
}

TEST_F(NoCublaslt, AnOverrideSaysWhatIsMissing) {
  emulator::lacks_cublaslt = true;
  check(bitmill_set_overrides("cublaslt=1"));
  try {
    expect_right_product();
    ADD_FAILURE() << "the override was passed over";
  } catch (const std::exception& error) {
    EXPECT_TRUE(says(error.what(), "must also be installed"));
  }
}

}  // namespace
}  // namespace bitmill::tests
