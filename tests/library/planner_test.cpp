// The planner, through bitmill_explain. It needs no GPU.
#include <algorithm>
#include <array>
#include <set>

#include "support/routing.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

// From the data sheets, not from the planner.
struct Limits {
  const char* device;
  int shared_kb, threads_per_sm;
  bool has_clusters;
};

constexpr std::array kDevices = {Limits{"a100", 163, 2048, false},   Limits{"l40s", 99, 1536, false},
                                 Limits{"rtx4090", 99, 1536, false}, Limits{"h100", 227, 2048, true},
                                 Limits{"h200", 227, 2048, true},    Limits{"b200", 227, 2048, true},
                                 Limits{"rtx5090", 99, 1536, true},  Limits{"gb10", 99, 1536, true}};

constexpr Shape kSquare{1, 4096, 4096};
constexpr std::array kShapes = {Shape{1, 1, 1},           kSquare,
                                Shape{16, 28672, 4096},   Shape{9, 512, 16384},
                                Shape{8192, 4096, 14336}, Shape{3, int64_t{1} << 30, int64_t{1} << 24}};

bool is_legal(const bitmill_plan& plan, const Limits& limits, const Shape& shape) {
  const bool tile = knob(plan, "tile") == 1;
  const int warps = knob(plan, "rows") / knob(plan, "warp_rows") * knob(plan, "k_split") + (tile ? 4 : 0);
  const bool takes_turns = tile && knob(plan, "k_blocks") == 1;  // such blocks go on to further parts of y
  const int64_t outputs_per_block = knob(plan, "rows") * knob(plan, "tokens");
  return plan.threads == 32 * warps && plan.threads <= 1024 && plan.blocks_per_sm >= 1 &&
         plan.threads * plan.blocks_per_sm <= limits.threads_per_sm &&
         plan.shared_bytes * plan.blocks_per_sm <= limits.shared_kb * 1024 &&
         (takes_turns || plan.blocks / knob(plan, "k_blocks") * outputs_per_block >= shape.m * shape.n) &&
         (plan.workspace_bytes > 0) == (knob(plan, "k_blocks") > 1 && !limits.has_clusters) && plan.predicted_us > 0;
}

testing::AssertionResult is_refused(const Question& question, const char* words) {
  return rejects(plans_for(question).empty() ? BITMILL_INVALID_ARGUMENT : BITMILL_OK, words);
}

// These are about the cost model, whose place a shipped table would take.
class Planner : public testing::Test {
 protected:
  Planner() { check(bitmill_use_tables(0)); }

 private:
  RestoresRouting restores_;
};

TEST_F(Planner, CandidatesAreLegalDistinctAndBestFirst) {
  Random random;
  for (const Limits& limits : kDevices) {
    for (const Shape& shape : kShapes) {
      const Format format = random.pick(varied_formats());
      SCOPED_TRACE(testing::Message() << limits.device << ", " << format << ", M=" << shape.m << " N=" << shape.n);
      const std::vector<bitmill_plan> plans =
          plans_for({format, shape, limits.device, "", format.x_dtype(BITMILL_BF16)});
      ASSERT_FALSE(plans.empty()) << bitmill_last_error();
      std::set<std::string> schedules;
      for (const bitmill_plan& plan : plans) {
        ASSERT_TRUE(is_legal(plan, limits, shape)) << plan.schedule;
        ASSERT_TRUE(schedules.insert(plan.schedule).second) << plan.schedule;
      }
      const bool is_ruled = std::string(limits.device) == "gb10" && format.kind == Kind::fp8 && shape.m <= 32;
      EXPECT_STREQ(plans[0].chosen_by, is_ruled ? "published rule" : "cost model");
      EXPECT_TRUE(std::ranges::is_sorted(plans.begin() + 1, plans.end(), {}, &bitmill_plan::predicted_us));
      // The first is a quick search's, which may pass over one that is a little better.
      const double best_us = std::ranges::min(plans, {}, &bitmill_plan::predicted_us).predicted_us;
      EXPECT_TRUE(is_ruled || plans[0].predicted_us <= 1.25 * best_us) << plans[0].predicted_us << ", " << best_us;
    }
  }
}

TEST_F(Planner, EveryFormatRunsWithNoWorkspace) {
  for (const Limits& limits : kDevices) {
    for (const Format& format : varied_formats()) {
      const auto plans = plans_for({format, {16, 64, 16384}, limits.device, "", format.x_dtype(BITMILL_F16), 0});
      ASSERT_FALSE(plans.empty()) << bitmill_last_error();
      EXPECT_EQ(std::ranges::max(plans, {}, &bitmill_plan::workspace_bytes).workspace_bytes, 0);
    }
  }
}

TEST_F(Planner, APlansScheduleForcesThatPlan) {
  for (const bitmill_plan& plan : plans_for({{"int4-g128"}, {16, 4096, 4096}, "a100"})) {
    const auto forced = plans_for({{"int4-g128"}, {16, 4096, 4096}, "a100", plan.schedule});
    ASSERT_EQ(forced.size(), 1) << plan.schedule;
    ASSERT_STREQ(forced[0].schedule, plan.schedule);
    ASSERT_STREQ(forced[0].kernel, plan.kernel);
    ASSERT_STREQ(plan.chosen_by, "cost model");
    ASSERT_STREQ(forced[0].chosen_by, "caller");
  }
}

TEST_F(Planner, EachSettingCanBeForcedAlone) {
  const std::vector<std::pair<std::string, int>> settings = {
      {"tokens", 16},  {"warp_rows", 16}, {"rows", 96},    {"k_split", 7}, {"k_split", 32},
      {"k_blocks", 8}, {"prefetch", 0},   {"prefetch", 9}, {"window", 3},  {"resident", 2}};
  for (const Limits& limits : kDevices) {
    for (const auto& [name, value] : settings) {
      const auto plans = plans_for({{"nvfp4"}, kSquare, limits.device, name + "=" + std::to_string(value)});
      ASSERT_FALSE(plans.empty()) << bitmill_last_error();
      for (const bitmill_plan& plan : plans) ASSERT_EQ(knob(plan, name), value) << plan.schedule;
    }
  }
}

TEST_F(Planner, ShrinksAFreeWindowToFit) {
  EXPECT_FALSE(plans_for({{"int4-g128"}, {1, 4096, 14336}, "l40s", "rows=64,k_split=8,prefetch=1"}).empty());
}

TEST_F(Planner, APlansOwnWorkspaceGivesThatPlan) {
  for (const int64_t m : {1, 17, 70}) {
    const Shape shape{m, 128, 16384};
    const bitmill_plan best = plans_for({{"int4-g128"}, shape, "a100"}).at(0);
    ASSERT_GT(best.workspace_bytes, 0);
    EXPECT_STREQ(plans_for({{"int4-g128"}, shape, "a100", "", BITMILL_BF16, best.workspace_bytes}).at(0).schedule,
                 best.schedule);
  }
}

TEST_F(Planner, NeverPredictsMoreThanTheMemorysBandwidth) {
  constexpr double kH100BytesPerUs = 3.352e6;
  const auto plans = plans_for({{"fp8-channel"}, {1, 28672, 4096}, "h100"});
  EXPECT_GT(plans.at(0).predicted_us, 28672.0 * 4096 / kH100BytesPerUs);
  EXPECT_STREQ(plans.at(0).bound, "memory");
}

TEST_F(Planner, SaysWhyAScheduleCannotRun) {
  const auto forcing = [](const char* schedule, const char* device = "h100") {
    return Question{{"int4-g128"}, kSquare, device, schedule, BITMILL_BF16, 0};
  };
  EXPECT_TRUE(is_refused(forcing("rows"), "key=value"));
  EXPECT_TRUE(is_refused(forcing("colour=3"), "k_split"));
  EXPECT_TRUE(is_refused(forcing("k_split=33"), "1 to 32"));
  EXPECT_TRUE(is_refused(forcing("k_split=four"), "k_split=four"));
  EXPECT_TRUE(is_refused(forcing("k_blocks=3"), "1, 2, 4 or 8"));
  EXPECT_TRUE(is_refused(forcing("rows=32,rows=64"), "twice"));
  EXPECT_TRUE(is_refused(forcing("rows=40"), "multiple"));
  EXPECT_TRUE(is_refused(forcing("rows=256,k_split=32"), "warps"));
  EXPECT_TRUE(is_refused(forcing("rows=256,k_split=1,prefetch=15", "l40s"), "shared memory"));
  EXPECT_TRUE(is_refused(forcing("k_blocks=2", "a100"), "workspace"));
}

TEST_F(Planner, OnlyHopperHasWgmmaKernels) {
  for (const Limits& limits : kDevices) {
    const bool is_hopper = std::string(limits.device).starts_with('h');
    for (const Format& format : common_formats()) {
      for (const int64_t m : {64, 300, 8192}) {
        EXPECT_EQ(
            knob(plans_for({format, {m, 4096, 4096}, limits.device, "", format.x_dtype(BITMILL_BF16)}).at(0), "tile"),
            is_hopper ? 1 : 0)
            << limits.device << ", " << format << ", M=" << m;
      }
    }
  }
}

TEST_F(Planner, AWgmmaPlansScheduleForcesThatPlan) {
  constexpr Shape kShape{100, 4096, 4096};
  for (const bitmill_plan& plan : plans_for({{"int4-g128"}, kShape, "h100", "tile=1"})) {
    const auto forced = plans_for({{"int4-g128"}, kShape, "h100", plan.schedule});
    ASSERT_EQ(forced.size(), 1) << plan.schedule;
    ASSERT_STREQ(forced[0].schedule, plan.schedule);
    ASSERT_STREQ(forced[0].kernel, plan.kernel);
  }
}

TEST_F(Planner, SaysWhyAWgmmaScheduleCannotRun) {
  const auto forcing = [](const char* schedule, int64_t k = 4096, const char* device = "h100") {
    return Question{{"int4-g128"}, {64, 4096, k}, device, schedule};
  };
  EXPECT_TRUE(is_refused(forcing("tile=1", 4096, "b200"), "SM90"));
  Question without_room = forcing("tile=1", 4095);
  without_room.workspace_bytes = 0;
  EXPECT_TRUE(is_refused(without_room, "16 bytes"));
  EXPECT_TRUE(is_refused(forcing("tokens=144"), "128, 160"));
  EXPECT_TRUE(is_refused(forcing("tile=1,prefetch=0"), "prefetch of 1"));
  EXPECT_TRUE(is_refused(forcing("tile=1,k_split=2"), "k_split=1"));
  EXPECT_TRUE(is_refused(forcing("tile=1,rows=96"), "multiple of 64"));
  EXPECT_TRUE(is_refused(forcing("tokens=256,rows=192"), "up to 128"));
  EXPECT_TRUE(is_refused(forcing("tile=1,k_blocks=3", 256), "lower k_blocks"));
  EXPECT_TRUE(is_refused(forcing("tokens=256,prefetch=5"), "shared memory"));
}

TEST_F(Planner, RejectsBadProblems) {
  EXPECT_TRUE(is_refused({{"nvfp4"}, kSquare, "h1000"}, "h100, "));
  EXPECT_TRUE(is_refused({{"nvfp4"}, {-1, 64, 64}, "h100"}, "m is -1"));
  EXPECT_TRUE(is_refused({{"nvfp4"}, {1, 0, 64}, "h100"}, "N = 0"));
  EXPECT_TRUE(is_refused({{"nvfp4"}, kSquare, "h100", "", BITMILL_F32}, "float32"));
}

}  // namespace
}  // namespace bitmill::tests
