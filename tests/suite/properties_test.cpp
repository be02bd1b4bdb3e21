// Properties of shape, group, stride and packing. RapidCheck shrinks a case that fails.
#include <rapidcheck.h>

#include <array>
#include <cstdlib>

#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

int64_t draw(const char* name, int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1)).as(name);
}

Random draw_random() { return Random(draw("seed", 0, 1 << 30)); }

Format draw_format() { return varied_formats()[draw("format", 0, static_cast<int>(varied_formats().size()) - 1)]; }

Placement draw_placement() {
  return {draw("offset", 0, 9), draw("gap", 0, 17), draw("step", 1, 3), draw("transposed", 0, 1) == 1};
}

void require(const testing::AssertionResult& verdict) {
  if (!verdict) RC_FAIL(verdict.message());
}

class Properties : public OnTarget {
 protected:
  static bitmill_dtype draw_dtype() { return dtypes()[draw("dtype", 0, static_cast<int>(dtypes().size()) - 1)]; }

  // The planner's choice, or a wgmma kernel.
  static Call draw_call(int64_t k) {
    if (has_wgmma_kernels(device()) && draw("tile", 0, 1) == 1) return {.schedule = "tile=1", .x = aligned_rows(k)};
    return {};
  }

  // RapidCheck takes its settings from the environment, where a caller's own come first.
  static void SetUpTestSuite() { setenv("RC_PARAMS", ("max_success=60 seed=" + std::to_string(seed())).c_str(), 0); }

  static bool holds(const std::function<void()>& property) { return rc::check(property); }
};

TEST_P(Properties, AnyShapeIsRight) {
  EXPECT_TRUE(holds([] {
    const Shape shape{draw("m", 1, 35), draw("n", 1, 140), draw("k", 1, 700)};
    require(Trial(device(), draw_format(), shape, draw_dtype(), draw_random()).passes(draw_call(shape.k)));
  }));
}

TEST_P(Properties, AnyGroupIsRight) {
  EXPECT_TRUE(holds([] {
    constexpr std::array kFamilies = {"int4", "int8", "fp8"};
    const int64_t family = draw("family", 0, 2);
    const std::string group = "-g" + std::to_string(draw("group", 16, draw("small", 0, 1) == 1 ? 40 : 600));
    const char* zeros = family < 2 && draw("zeros", 0, 1) == 1 ? "-zeros" : "";
    const Shape shape{3, 20, draw("k", 1, 1200)};
    const Trial trial(device(), {kFamilies[family] + group + zeros}, shape, draw_dtype(), draw_random());
    require(trial.passes(draw_call(shape.k)));
  }));
}

TEST_P(Properties, StridesKeepTheBits) {
  EXPECT_TRUE(holds([] {
    const Shape shape{draw("m", 1, 20), draw("n", 1, 40), draw("k", 1, 300)};
    const Trial trial(device(), draw_format(), shape, draw_dtype(), draw_random());
    const Call plain{.schedule = draw_call(shape.k).schedule.empty() ? families(device())[0] : "tile=1",
                     .x = aligned_rows(shape.k)};
    Call strided{.schedule = plain.schedule, .x = draw_placement(), .y = draw_placement(), .bias = draw_placement()};
    if (plain.schedule == "tile=1") strided.x = {8 * strided.x.offset, plain.x.gap + 8 * strided.x.gap};
    require(same_bits(trial.run(strided), trial.run(plain)));
  }));
}

TEST_P(Properties, DequantizingUndoesPacking) {
  EXPECT_TRUE(holds([] {
    Random random = draw_random();
    const auto draw_device = [] { return draw("on the host", 0, 1) == 1 ? BITMILL_CPU : device(); };
    const Quantized values = random_weight(random_format(random), draw("n", 1, 270), draw("k", 1, 400), random);
    const Weight weight(device(), values.format, values.n(), values.k());
    check(weight.try_pack(Sources(values, draw_device(), draw_placement()).codes()));
    const Tensor out(draw_device(), BITMILL_F32, values.n(), values.k(), draw_placement());
    check(bitmill_weight_dequantize(weight.get(), out.matrix(), nullptr));
    require(same_values(out.read(), dequantized(values)) << " for " << values.format);
  }));
}

BITMILL_SUITE(Properties, main_targets());

}  // namespace
}  // namespace bitmill::tests
