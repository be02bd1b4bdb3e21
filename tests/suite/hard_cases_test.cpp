// Kinds of fault that other libraries' users have reported. Those that need a real GPU are in library/ and gpu/.
#include <cmath>

#include "support/numbers.hpp"
#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

class HardCases : public OnTarget {
 protected:
  static std::vector<int64_t> token_counts() {
    return target().is_emulated ? std::vector<int64_t>{1, 17} : std::vector<int64_t>{1, 17, 300};
  }

  static void for_each_format(const std::function<void(const Format&, bitmill_dtype)>& test) {
    for (const Format& format : common_formats()) {
      for (const bitmill_dtype dtype : dtypes(format)) test(format, dtype);
    }
  }

  // With every activation equal to `x`, each output must be `y`, rounded to its type.
  static void expect_uniform_product(const Quantized& values, double x, double y,
                                     const std::vector<std::string>& schedules = families(device())) {
    const Weight weight(device(), values);
    for (const bitmill_dtype dtype : dtypes()) {
      for (const int64_t m : token_counts()) {
        for (const std::string& schedule : schedules) {
          EXPECT_TRUE(same_values(multiply(weight, {dtype, {m, values.k(), x}}, {schedule}),
                                  {m, values.n(), rounded(dtype, y)}))
              << name_of(dtype) << ", M=" << m << ", " << schedule;
        }
      }
    }
  }

  static void expect_each_family_passes(const Trial& trial, Call call = {}) {
    for (const std::string& family : families(device())) {
      call.schedule = family;
      EXPECT_TRUE(trial.passes(call));
    }
  }
};

TEST_P(HardCases, ShapesOffTheTileGrid) {
  constexpr std::array<std::array<int64_t, 2>, 5> kShapes = {
      {{1, 7392}, {16, 2880}, {96, 1472}, {576, 464}, {2112, 34}}};
  Random random;
  for (const Format& format : common_formats()) {
    for (const auto [n, k] : kShapes) {
      for (const int64_t m : token_counts()) {
        if (m * n * k > 25'000'000) continue;  // the reference would take most of the run
        const Trial trial(device(), format, {m, n, k}, random.pick(dtypes()));
        expect_each_family_passes(trial, {.x = {.gap = (8 - k % 8) + 8}, .y = {.gap = 32}});  // NaN between rows
      }
    }
  }
}

TEST_P(HardCases, SmallestShapes) {
  for_each_format([](const Format& format, bitmill_dtype dtype) {
    for (const int64_t k : {1, 2, 7, 15}) expect_each_family_passes(Trial(device(), format, {1, 1, k}, dtype));
  });
}

TEST_P(HardCases, OddTokenCounts) {
  Random random;
  for (const int64_t m : {1, 2, 3, 5, 7, 9, 15, 33, 129, 4097}) {
    for (const bitmill_dtype dtype : dtypes()) {
      expect_each_family_passes(Trial(device(), random.pick(common_formats()), {m, 24, 40}, dtype));
    }
  }
}

TEST_P(HardCases, NoTokens) {
  const Weight weight(device(), uniform_weight({"int4-g128"}, 8, 128, 9, 1));
  const bitmill_matrix x{nullptr, BITMILL_BF16, device(), 0, 128, 128, 1};
  const bitmill_matrix y{nullptr, BITMILL_BF16, device(), 0, 8, 8, 1};
  EXPECT_EQ(bitmill_matmul(&x, weight.get(), &y, nullptr), BITMILL_OK) << bitmill_last_error();
}

TEST_P(HardCases, NarrowingComesLast) {
  Quantized weight = uniform_weight({"nvfp4"}, 4, 4096, 7, 448);
  weight.global = Values(1, 1, 0x1p-12);
  expect_uniform_product(weight, 4, 10752);
}

TEST_P(HardCases, LargePartialSumsCancel) {
  Quantized weight = uniform_weight({"int8-g128"}, 4, 1024, 255, 64);
  for (int64_t row = 0; row < 4; ++row) std::fill_n(&weight.scales(row, 0), 4, -64);
  expect_uniform_product(weight, 1024, 0);
}

TEST_P(HardCases, TrueOverflowIsInfinite) {
  expect_uniform_product(uniform_weight({"int4-g128"}, 4, 128, 9, 1), 1024, 131072);
}

TEST_P(HardCases, ZeroPointAtTheCodeGivesZero) {
  expect_uniform_product(uniform_weight({"int4-g128-zeros"}, 4, 128, 8, 1), 1, 0);
}

TEST_P(HardCases, LargeGroupsAreNotAnsweredWithZeros) {
  Quantized weight = uniform_weight({"int4-g512-zeros"}, 4, 2048, 2, 0.5);
  weight.zeros = Values(4, 4, 3);
  expect_uniform_product(weight, 1, -1024);
}

// Not for the wgmma kernels, which may round these weights.
TEST_P(HardCases, FloatScalesKeepEveryBit) {
  for (const char* name : {"int8-g128", "int8-g16", "int4-g32"}) {
    const Format format(name, BITMILL_F32);
    Quantized weight = uniform_weight(format, 1, 256, 1 << (format.bits - 1), 1);
    ++weight.codes(0, 0);
    --weight.codes(0, 128);
    weight.scales(0, 0) = 1 + 0x1p-23;
    expect_uniform_product(weight, 1024, 0x1p-13, {families(device())[0]});
  }
}

TEST_P(HardCases, NanInPaddingRowsStaysThere) {
  for_each_format([](const Format& format, bitmill_dtype dtype) {
    const Trial trial(device(), format, {64, 20, 136}, dtype);
    const auto padded = [&](int64_t real_rows, double padding, const std::string& family) {
      Inputs inputs = trial.inputs();
      std::fill(inputs.x.cells.begin() + real_rows * inputs.x.cols, inputs.x.cells.end(), padding);
      return row_range(multiply(trial.weight(), inputs, {family}), 0, real_rows);
    };
    for (const std::string& family : families(device())) {
      for (const int64_t real_rows : {3, 8}) {
        EXPECT_TRUE(same_bits(padded(real_rows, NAN, family), padded(real_rows, 0, family))) << format << family;
      }
    }
  });
}

TEST_P(HardCases, JoinedPartsKeepTheirGlobalScales) {
  Random random;
  Quantized joined = random_weight({"nvfp4"}, 40, 64, random);
  joined.codes = make_grid<uint8_t>(40, 64, [&](int64_t row, int64_t col) { return joined.codes(row % 20, col); });
  joined.scales = Values(40, 4, 224);
  joined.global = make_grid(40, 1, [](int64_t row, int64_t) { return row < 20 ? 1024 : 2048; });
  joined.global_divides = true;
  const Inputs inputs{BITMILL_BF16, random_values(BITMILL_BF16, 3, 64, random)};
  for (const std::string& family : families(device())) {
    const Values y = multiply(Weight(device(), joined), inputs, {family});
    EXPECT_TRUE(
        same_values(y, make_grid(3, 40, [&](int64_t m, int64_t n) { return n < 20 ? y(m, n) : y(m, n - 20) / 2; })));
    EXPECT_NE(y(0, 0), 0);
  }
}

TEST_P(HardCases, SquareLayersAreNotTransposed) {
  const Values bias = make_grid(1, 64, [](int64_t, int64_t n) { return n; });
  for (const bitmill_dtype dtype : dtypes()) {
    const Trial trial(device(), {"int8-channel"}, {64, 64, 64}, dtype);
    expect_each_family_passes(trial);
    EXPECT_TRUE(same_values(multiply(trial.weight(), {dtype, {64, 64, 0}, bias}),
                            make_grid(64, 64, [](int64_t, int64_t n) { return n; })));
  }
}

// The wgmma kernels cannot read every x. So where the planner may choose them, its strides can change the bits.
TEST_P(HardCases, StridesAndOffsetsKeepTheBits) {
  const std::vector<Call> calls = {{.x = {.gap = 64}},
                                   {.x = {.transposed = true}, .y = {.transposed = true}},
                                   {.x = {.offset = 1}, .y = {.offset = 1}, .bias = {.offset = 1}},
                                   {.x = {.gap = 1}, .y = {.gap = 257 - 24}},
                                   {.x = {.step = 2}, .y = {.step = 3}, .bias = {.step = 5}},
                                   {.no_dependent_launch = true}};
  for_each_format([&](const Format& format, bitmill_dtype dtype) {
    const Trial trial(device(), format, {11, 24, 512}, dtype);
    const std::string family = families(device())[0];
    const Values contiguous = trial.run({family});
    EXPECT_TRUE(trial.admits(contiguous, family)) << format;
    for (size_t i = 0; i < calls.size(); ++i) {
      Call call = calls[i];
      EXPECT_TRUE(trial.passes(call)) << "call " << i;
      call.schedule = family;
      EXPECT_TRUE(same_bits(trial.run(call), contiguous)) << format << i;
    }
  });
}

TEST_P(HardCases, AnXThatTmaCannotReadIsCopiedOnce) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "no wgmma kernels";
  constexpr size_t kRoom = 1 << 16;
  for (const int64_t k : {256, 260}) {
    const Trial trial(device(), {"int4-g128"}, {37, 72, k}, BITMILL_BF16);
    const std::string schedule = "tile=1,k_blocks=1";
    const Values aligned = trial.run({.schedule = schedule, .x = aligned_rows(k)});
    for (const Placement& x : {Placement{.offset = 1}, {.gap = 3}, {.step = 2}, {.transposed = true}}) {
      EXPECT_TRUE(same_bits(trial.run({.schedule = schedule, .workspace_bytes = kRoom, .x = x}), aligned)) << k;
    }
  }
}

TEST_P(HardCases, OneRowOfXRepeatedByAZeroStride) {
  const Trial trial(device(), {"int4-g32"}, {1, 24, 96}, BITMILL_F16);
  const Tensor row(device(), BITMILL_F16, trial.inputs().x);
  const Tensor y(device(), BITMILL_F16, 5, 24);
  const bitmill_matrix x{row.matrix()->data, BITMILL_F16, device(), 5, 96, 0, 1};
  check(bitmill_matmul(&x, trial.weight().get(), y.matrix(), nullptr));
  const Inputs copies{BITMILL_F16, make_grid(5, 96, [&](int64_t, int64_t k) { return trial.inputs().x(0, k); })};
  EXPECT_TRUE(same_bits(y.read(), multiply(trial.weight(), copies)));
}

// Narrow and deep, so that the planner splits K as far as it can.
TEST_P(HardCases, SplitSumsRepeatWithOrWithoutAWorkspace) {
  for (const int64_t m : {1, 9, 33}) {
    const Trial trial(device(), {"int4-g128"}, {m, 32, 16384}, BITMILL_BF16);
    EXPECT_TRUE(trial.passes({.workspace_bytes = trial.weight().workspace_bytes(m)}, 3));
    EXPECT_TRUE(trial.passes({.workspace_bytes = 16}));
    EXPECT_TRUE(trial.passes());
  }
}

BITMILL_SUITE(HardCases, main_targets());

}  // namespace
}  // namespace bitmill::tests
