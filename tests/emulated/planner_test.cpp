// What the planner does on GPUs that the C ABI cannot name, and what it remembers.
#include "plan/planner.hpp"

#include <gtest/gtest.h>

#include <deque>

#include "plan/cache.hpp"
#include "select/selector.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

// The planner remembers a device by its address, so each lives as long as the process.
const plan::Device& h100_with_clusters_of(int blocks) {
  static std::deque<plan::Device> devices;
  plan::Device& device = devices.emplace_back(plan::named_device("h100"));
  device.max_cluster = blocks;
  return device;
}

int cluster_of(const plan::Candidate& candidate) {
  return candidate.schedule.k_blocks * (candidate.schedule.pair == 1 ? 2 : 1);
}

// Few rows and a long K ask for the most blocks along K. The shipped table has routes for the second shape.
TEST(SmallClusters, NoCandidateOrRouteExceedsThem) {
  for (const int most : {8, 4, 1}) {
    const plan::Device& device = h100_with_clusters_of(most);
    for (const select::Subject& subject : {select::Subject{"matmul", "int4-g128", 256, 65536},
                                           {"matmul", "int4-g128", 4096, 14336},
                                           {"matmul-invariant", "nvfp4", 256, 65536},
                                           {"scaled_mm", "fp8-channel", 256, 65536}}) {
      int largest = 0;
      for (const int64_t m : {1, 64}) {
        const plan::Problem problem = select::problem_of(subject, m, device);
        for (const plan::Candidate& each : plan::candidates(problem)) largest = std::max(largest, cluster_of(each));
        EXPECT_LE(cluster_of(select::decide(problem, {}).candidate), most) << to_text(subject);
      }
      EXPECT_EQ(largest, most) << to_text(subject);
    }
  }
}

TEST(SmallClusters, AForcedScheduleSaysHowLargeTheyMayBe) {
  const plan::Problem problem = select::problem_of({"matmul", "nvfp4", 256, 65536}, 1, h100_with_clusters_of(4));
  for (const int tile : {0, 1}) {
    try {
      plan::choose(problem, {.tile = tile, .k_blocks = 8});
      ADD_FAILURE() << "a cluster of 8 was planned";
    } catch (const Failure& failure) {
      EXPECT_TRUE(says(failure.what(), "this GPU allows 4; lower k_blocks"));
    }
  }
}

// Only small output tiles leave room for so deep a ring.
TEST(QuickSearch, PassesOverNothingThatForcedKeysNeed) {
  const plan::Problem problem = select::problem_of({"matmul", "int4-g128", 4096, 4096}, 4096, h100_with_clusters_of(8));
  EXPECT_EQ(plan::choose(problem, {.prefetch = 7}).schedule.tile, 1);
}

TEST(UsualClocks, StandInOnlyForThoseThatAreMissing) {
  const plan::Device& gb10 = plan::named_device("gb10");
  plan::Device reported = gb10;
  reported.clock_ghz = 1.5;
  reported.memory_gb_per_s = 0;
  plan::Device known = plan::with_usual_clocks(reported);
  EXPECT_EQ(std::pair(known.clock_ghz, known.memory_gb_per_s), std::pair(1.5, gb10.memory_gb_per_s));
  reported.clock_ghz = 0;
  reported.memory_gb_per_s = 100;
  known = plan::with_usual_clocks(reported);
  EXPECT_EQ(std::pair(known.clock_ghz, known.memory_gb_per_s), std::pair(gb10.clock_ghz, 100.0));
}

TEST(UsualClocks, ASliceOfAGpuGetsItsShareOfTheBandwidth) {
  const plan::Device& a100 = plan::named_device("a100");
  plan::Device slice = a100;
  slice.sm_count /= 4;
  slice.memory_gb_per_s = 0;
  EXPECT_EQ(plan::with_usual_clocks(slice).memory_gb_per_s, a100.memory_gb_per_s / 4);
}

// Machine code runs on later GPUs of the same major version only.
TEST(BuildWarning, NamesTheFixWhereOnlyPtxWouldRun) {
  const auto warning = [](const char* device, const char* architectures) {
    return plan::warning_about(plan::named_device(device), architectures);
  };
  EXPECT_EQ(warning("h100", "80-real,90a-real,80-virtual"), "");
  EXPECT_EQ(warning("l40s", "80-real"), "");
  EXPECT_EQ(warning("a100", "80"), "");
  EXPECT_EQ(warning("gb10", "120-real"), "");
  EXPECT_TRUE(says(warning("a100", "89-real,80-virtual"), "-DBITMILL_CUDA_ARCHITECTURES=80-real"));
  EXPECT_TRUE(says(warning("h100", "80-real,90-virtual"), "-DBITMILL_CUDA_ARCHITECTURES=90a-real"));
  const std::string on_blackwell = warning("rtx5090", "80-real,90a-real,100-real,80-virtual");
  EXPECT_TRUE(says(on_blackwell, "-DBITMILL_CUDA_ARCHITECTURES=120-real"));
  EXPECT_LT(on_blackwell.size(), sizeof(bitmill_device_info::warning));
}

TEST(PlanCache, PrefillAndTheTunerNeverPushDecodingOut) {
  constexpr int64_t kLargestBatch = 512, kLongestPrompt = 20000;
  plan::Cache<int64_t> cache;
  plan::Problem problem = select::problem_of({"matmul", "nvfp4", 4096, 4096}, 1, plan::named_device("h100"));
  const auto count_made = [&](int64_t least, int64_t most) {
    int64_t made = 0;
    for (problem.m = least; problem.m <= most; ++problem.m) {
      const auto make = [&](const plan::Problem& unknown) { return ++made, unknown.m; };
      EXPECT_EQ(cache.find_or_make(problem, make), problem.m);
    }
    return made;
  };
  EXPECT_EQ(count_made(1, kLongestPrompt), kLongestPrompt);
  for (int rows = 1; rows <= 32; ++rows) {
    problem.options.forced.rows = 16 * rows;
    count_made(1, kLargestBatch);
  }
  problem.options.forced = {};
  EXPECT_EQ(count_made(1, kLargestBatch), 0);
  EXPECT_EQ(count_made(kLargestBatch + 1, kLargestBatch + 1), 1);  // so others were forgotten meanwhile
}

}  // namespace
}  // namespace bitmill::tests
