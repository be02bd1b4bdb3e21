// scaled_mm where 32-bit offsets and the limits of a grid would show. Only the last token is checked.
#include "support/scaled.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

class ScaledLarge : public OnTarget {
 protected:
  // Every token is the same, through a stride of 0.
  void expect_last_token(int64_t m, int64_t n, const char* schedule) {
    const ScaledInputs inputs = exact_scaled_inputs({1, n, 16}, ScaleKind::output, BITMILL_F16, random_);
    const ScaledProduct one(device(), inputs, {.schedule = target().is_cpu() ? "" : schedule});
    const size_t row_bytes = n * sizeof(uint16_t);
    const Memory all(device(), m * row_bytes);
    std::byte* last = all.data() + (m - 1) * row_bytes;
    void* copy = one.y.matrix()->data;
    check(bitmill_copy(last, device(), copy, device(), row_bytes, nullptr));  // NaN, as yet

    const bitmill_matrix a{one.a.matrix()->data, BITMILL_E4M3, device(), m, 16, 0, 1};
    const bitmill_matrix y{all.data(), BITMILL_F16, device(), m, n, n, 1};
    const bitmill_scaled_mm_options options = one.options();
    check(bitmill_scaled_mm(&a, one.b.matrix(), one.scale_a.matrix(), one.scale_b.matrix(), &y, &options));
    check(bitmill_copy(copy, device(), last, device(), row_bytes, nullptr));
    EXPECT_TRUE(same_values(one.y.read(), scaled_reference(inputs).exact));
  }

  Random random_;
};

TEST_P(ScaledLarge, MoreBlocksOfTokensThanAGridsSideHolds) { expect_last_token(8 * 65536 + 5, 3, "tokens=8"); }

TEST_P(ScaledLarge, MoreThanTwoToThe31Outputs) {
  if (target().is_cpu() || device_info(device()).memory_bytes < int64_t{12} << 30) GTEST_SKIP() << "y takes 4 GB";
  expect_last_token(16744, 128256, "");
}

BITMILL_SUITE(ScaledLarge, all_targets());

}  // namespace
}  // namespace bitmill::tests
