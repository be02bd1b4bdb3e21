// Products under routing: the schedules that the published rules name, and following the settings.
#include "support/routing.hpp"

#include <algorithm>

#include "support/scaled.hpp"
#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

class Routed : public OnTarget {
 protected:
  static std::string name() { return "cuda:" + std::to_string(device()); }

  static void set_table(const std::vector<Span>& spans, const Question& question, const char* operation = "matmul") {
    set_table_for(target(), spans, question, operation);
  }

  RestoresRouting restores_;
  RouteLog log_;
  Random random_;
};

class RuledSchedules : public Routed {};

// A rule's shapes are too large for the emulator, so its plan for one is forced on a small, ragged product.
TEST_P(RuledSchedules, EachOneForDecodingIsRight) {
  struct Case {
    Format format;
    int64_t n, k;  // for the rule
    const char* keys;
  };
  const Format fp8{"fp8-g128"}, nvfp4{"nvfp4"};
  for (const auto& [format, n, k, keys] :
       {Case{fp8, 512, 256, "rows=16,k_split=4"}, Case{fp8, 8192, 4096, "rows=16,k_split=8"},
        Case{fp8, 512, 4096, "rows=16,k_split=16"}, Case{nvfp4, 248320, 128, "rows=64,k_split=1"},
        Case{nvfp4, 248320, 2048, "rows=64,k_split=2"}, Case{nvfp4, 512, 128, "rows=16,k_split=1"},
        Case{nvfp4, 512, 256, "rows=16,k_split=2"}, Case{nvfp4, 512, 512, "rows=16,k_split=4"},
        Case{nvfp4, 512, 1024, "rows=16,k_split=8"}, Case{nvfp4, 512, 2048, "rows=16,k_split=16"}}) {
    const int64_t m = random_.integer(1, 16);
    const bitmill_plan plan =
        route_for({.format = format, .shape = {m, n, k}, .device = name(), .policy = "published"});
    ASSERT_TRUE(says(plan.schedule, keys));
    const Trial trial(device(), format, {m, 75, std::min<int64_t>(k, 2048) + 24}, random_.pick(dtypes()));
    EXPECT_TRUE(trial.passes({plan.schedule}));
  }
}

TEST_P(RuledSchedules, The32WaySplitWithARagged33Windows) {
  for (const bitmill_dtype dtype : dtypes()) {
    for (const int64_t m : {1, 4, 8}) {
      const bitmill_plan ruled = route_for({{"fp8-g128"}, {m, 17408, 5120}, "gb10", "", dtype});
      ASSERT_TRUE(says(ruled.schedule, m <= 4 ? "k_split=32,k_blocks=1" : "k_split=16,k_blocks=2"));
      const Trial trial(device(), {"fp8-g128"}, {m, 19, 33 * 64}, dtype);
      EXPECT_TRUE(trial.passes(forcing(trial.plans(ruled.schedule).at(0))));
      if (m == 8 && device_info(device()).shared_bytes_per_block > 128 * 1024) {
        EXPECT_TRUE(trial.passes({"rows=16,k_split=32,k_blocks=1"}));
      }
    }
  }
}

TEST_P(RuledSchedules, PrefetchOnAndOffGiveTheSameBits) {
  const Format format{"int4-g32", BITMILL_F16};
  const Trial trial(device(), format, {1, 75, 1056}, BITMILL_F16);
  for (const int64_t n : {4096, 248320}) {
    const bitmill_plan plan = route_for(
        {.format = format, .shape = {1, n, 1024}, .device = name(), .workspace_bytes = 0, .policy = "published"});
    EXPECT_TRUE(trial.passes({plan.schedule}));
  }
  EXPECT_TRUE(same_bits(trial.run({"tile=0,k_split=2,k_blocks=1,prefetch=0"}),
                        trial.run({"tile=0,k_split=2,k_blocks=1,prefetch=2"})));
}

// From 9 to 32 tokens, the grid's x counts the blocks of tokens too.
TEST_P(RuledSchedules, SixteenRowsTakeSeveralBlocksOfTokens) {
  for (const int64_t m : {9, 17, 32, 33}) {
    const Trial trial(device(), random_.pick({Format{"fp8-g128"}, Format{"nvfp4"}}), {m, 75, 600},
                      random_.pick(dtypes()));
    for (const char* schedule : {"rows=16,k_split=4,k_blocks=1", "rows=16,k_split=2,k_blocks=2",
                                 "rows=16,k_split=1,k_blocks=4", "rows=48,k_split=2,k_blocks=2"}) {
      EXPECT_TRUE(trial.passes(forcing(trial.plans(std::string("tile=0,") + schedule).at(0))));
    }
  }
}

// Cublaslt.ScaledMmGoesThereWhereItApplies runs the other side of rule 1.
TEST_P(RuledSchedules, ScaledMmFollowsTheFirstTwoRules) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "the code that runs here has no wgmma kernels";
  check(bitmill_set_policy("published"));
  for (const auto& [m, kind, words] : {std::tuple{20, ScaleKind::token_and_output, "rule 1"},
                                       {33, ScaleKind::blocks, "tokens=16,"},
                                       {4, ScaleKind::blocks, "tokens=128,"}}) {
    EXPECT_TRUE(scaled_passes(device(), random_scaled_inputs({m, 136, 272}, kind, random_.pick(dtypes()), random_)));
    const std::string line = log_.take();
    EXPECT_TRUE(says(line, "chosen by the published rule"));
    EXPECT_TRUE(says(line, words));
  }
}

TEST_P(Routed, AProductFollowsEachChangeOfTheSettings) {
  const Question question{{"nvfp4"}, {3, 40, 1100}, name(), "", BITMILL_F16, 0};
  const Trial trial(device(), question.format, question.shape, question.dtype);
  const auto expect_route = [&](const std::string& chooser, const std::string& keys) {
    const std::string schedule = route_for(question).schedule;
    EXPECT_TRUE(says(schedule, keys));
    const Values y = trial.run();
    EXPECT_TRUE(says(log_.take(), "runs " + schedule + ", chosen by the " + chooser));
    EXPECT_TRUE(trial.admits(y));
    EXPECT_TRUE(same_bits(y, trial.run({schedule})));
  };
  expect_route("cost model", "");
  set_table({{1, 8, "k_split=3"}}, question);
  expect_route("user table", "k_split=3");
  check(bitmill_set_policy("published"));
  expect_route("published rule", "rows=16,k_split=8");
  check(bitmill_set_overrides("n=40:k_split=5"));
  expect_route("override", "k_split=5");

  check(bitmill_set_overrides("k_blocks=8,tile=1"));  // rows of 1100 are not aligned
  const Product product(trial.weight(), trial.inputs());
  EXPECT_TRUE(rejects(bitmill_matmul(product.x().matrix(), trial.weight().get(), product.y().matrix(), nullptr),
                      "override \"k_blocks=8,tile=1\""));
  EXPECT_TRUE(trial.passes({"k_split=2"}));
}

TEST_P(Routed, EachRouteIsLoggedOnce) {
  const std::string keys = "tile=0,tokens=8,warp_rows=16,rows=16,k_split=1,k_blocks=1,prefetch=0,window=1,resident=0";
  const Weight weight(device(), random_weight({"mxfp4"}, 8, 64, random_));
  const auto multiply_tokens = [&](int64_t m, const Call& call = {}) {
    static_cast<void>(multiply(weight, {BITMILL_BF16, {m, 64}}, call));
  };
  check(bitmill_set_overrides(("m=1-4:" + keys).c_str()));
  route_for({{"mxfp4"}, {1, 8, 64}, name()});
  EXPECT_EQ(log_.take(), "");
  for (const int64_t m : {2, 2, 3, 1}) multiply_tokens(m);
  check(bitmill_use_tables(0));
  multiply_tokens(2);
  const std::string line = log_.take();
  EXPECT_TRUE(says(line, "matmul mxfp4 N=8 K=64 M=2"));
  EXPECT_EQ(std::ranges::count(line, '\n'), 1) << line;
  multiply_tokens(5);
  EXPECT_TRUE(says(log_.take(), "M=5"));

  testing::internal::CaptureStderr();
  check(bitmill_set_log(BITMILL_LOG_OFF, nullptr, nullptr));
  multiply_tokens(3);
  check(bitmill_set_log(BITMILL_LOG_ROUTES, nullptr, nullptr));  // a new log starts afresh
  multiply_tokens(2);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), line);
}

class RoutedToCublaslt : public Routed {
 protected:
  void SetUp() override {
    Routed::SetUp();
    if (!IsSkipped() && bitmill_use_cublaslt(device(), 1) == BITMILL_UNSUPPORTED) GTEST_SKIP() << bitmill_last_error();
  }
  void TearDown() override { check(bitmill_use_cublaslt(device(), 0)); }

  // The schedule of the last line that the product logs, which is the one that ran.
  static std::string route_of(const std::function<void()>& product) {
    RouteLog log;
    product();
    const std::string lines = log.take();
    const size_t first = lines.rfind(" runs ") + 6;
    return lines.substr(first, lines.find(", chosen by the user table", first) - first);
  }

  static constexpr const char* kOurs =
      "tile=0,tokens=8,warp_rows=16,rows=16,k_split=3,k_blocks=1,prefetch=0,window=1,resident=0";
  static std::string library_or(const std::string& ours) { return target().name == "gb10" ? ours : "cublaslt=1"; }
};

TEST_P(RoutedToCublaslt, MatmulGoesThereOnlyWhereAllAllowsIt) {
  constexpr int64_t kM = 3, kN = 40, kK = 512;
  constexpr size_t kCopyBytes = kN * kK * 2;
  const Quantized values = random_weight({"int4-g128"}, kN, kK, random_);
  const Weight weight(device(), values);
  const size_t usual_bytes = weight.workspace_bytes(kM);
  ASSERT_LT(usual_bytes, kCopyBytes);
  set_table({{1, 8, kOurs}, {kM, 8, "cublaslt=1"}}, {{"int4-g128"}, {kM, kN, kK}, name()});
  const auto route_with = [&](bitmill_dtype dtype, const Call& call) {
    const Inputs inputs{dtype, random_values(dtype, kM, kK, random_)};
    const Reference reference = coarse_reference_product(values.values(), inputs, 0x1.1p-8);
    return route_of([&] { EXPECT_TRUE(within_bound(multiply(weight, inputs, call), reference)); });
  };
  const size_t bytes = weight.workspace_bytes(kM);
  EXPECT_GE(bytes, kCopyBytes);
  EXPECT_LT(weight.workspace_bytes(kM - 1), kCopyBytes);
  EXPECT_EQ(route_with(BITMILL_BF16, {.workspace_bytes = bytes}), library_or(kOurs));
  EXPECT_EQ(route_with(BITMILL_F16, {.workspace_bytes = bytes}), kOurs);
  EXPECT_EQ(route_with(BITMILL_BF16, {.workspace_bytes = kCopyBytes - 1}), kOurs);
  EXPECT_EQ(route_with(BITMILL_BF16, {.workspace_bytes = bytes, .y = {.gap = 1}}), kOurs);

  check(bitmill_set_policy("published"));
  EXPECT_EQ(weight.workspace_bytes(kM), usual_bytes);
  check(bitmill_set_policy("measured"));
  check(bitmill_use_cublaslt(device(), 0));
  EXPECT_EQ(weight.workspace_bytes(kM), usual_bytes);
  EXPECT_EQ(route_with(BITMILL_BF16, {.workspace_bytes = bytes}), kOurs);
  check(bitmill_set_overrides("n=40:cublaslt=1"));  // as the schedule does, this needs no switch
  EXPECT_EQ(weight.workspace_bytes(kM), bytes);
}

TEST_P(RoutedToCublaslt, ScaledMmFallsBackToTheRouteBeneath) {
  const Question question = question_for("scaled_mm", "fp8-tensor", {20, 48, 272}, name());
  Question forced = question;
  forced.schedule = "tile=0,tokens=8";
  const std::string ours = route_for(forced).schedule;
  set_table({{1, 99, ours}, {1, 99, "cublaslt=1"}}, question, "scaled_mm");
  const ScaledInputs given = exact_scaled_inputs(question.shape, ScaleKind::tensor, BITMILL_F16, random_);
  const auto route_with = [&](const ScaledCall& call) {
    const ScaledProduct product(device(), given, call);
    return route_of([&] { EXPECT_TRUE(within_bound(product.run(), scaled_reference(given))); });
  };
  EXPECT_EQ(route_with({}), device_info(device()).capability >= 89 ? library_or(ours) : ours);
  EXPECT_EQ(route_with({.y = {.gap = 1}}), ours);
  check(bitmill_use_cublaslt(device(), 0));
  EXPECT_EQ(route_with({}), ours);
}

BITMILL_SUITE(RuledSchedules, kernel_targets());
BITMILL_SUITE(Routed, kernel_targets());
BITMILL_SUITE(RoutedToCublaslt, kernel_targets());

}  // namespace
}  // namespace bitmill::tests
