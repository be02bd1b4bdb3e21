// Walks the list of stream kernels, so that a kernel is tested by being listed.
#include <set>

#include "families/stream/specs.hpp"
#include "support/decoders.hpp"
#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

constexpr size_t kSampledStreamSchedules = 3;

// One stream kernel of the list, on one device.
class StreamLine {
 public:
  StreamLine(int device, int index)
      : device_(device), kernel_(kernels::kSpecs<kernels::StreamSpec>[index]), random_(index * 8 + device) {}

  [[nodiscard]] const kernels::WarpShape& warp() const { return kernel_.shape; }
  // Tells the kernels of one warp shape apart.
  [[nodiscard]] size_t turn() const { return kernel_.decoder * 2 + static_cast<size_t>(kernel_.activations); }
  Random& random() { return random_; }

  // A problem for this kernel whose last tile along K is ragged. Rows of x are 16-byte aligned.
  Trial trial(int64_t m, int64_t n, int64_t k_tiles) {
    const int64_t k = k_tiles * tile_cols_of(kernel_.decoder) - 24;
    return {device_,
            format_for(kernel_.decoder, random_),
            {m, n, k},
            dtype_of(kernel_.activations),
            Random(random_.bits())};
  }

  // The plans that use this kernel and have these further settings.
  [[nodiscard]] std::vector<bitmill_plan> plans(const Trial& trial, const std::string& settings = "") const {
    return trial.plans("tile=0,tokens=" + std::to_string(warp().tokens) + ",warp_rows=" + std::to_string(warp().rows) +
                       (settings.empty() ? "" : ",") + settings);
  }

 private:
  int device_;
  kernels::StreamSpec kernel_;
  Random random_;
};

class Kernels : public OnTarget {
 protected:
  static bool has_clusters() { return device_info(device()).has_clusters != 0; }

  // Stops at the first kernel that fails, since one bug tends to break them all. Returns how many it has tested.
  // Wide kernels take the emulator long, so it tests one in `wide_stride` of them.
  static int for_each_line(const std::function<void(StreamLine&)>& test, int wide_stride = 5) {
    const bool has_wgmma = has_wgmma_kernels(device());
    const auto& specs = kernels::kSpecs<kernels::StreamSpec>;
    int tested = 0, wide = 0;
    for (int index = 0; index < std::ssize(specs) && !HasFailure(); ++index) {
      if (specs[index].variant != kernels::Variant::plain || !specs[index].exists(has_wgmma)) continue;
      StreamLine line(device(), index);
      if (line.warp().is_wide() && target().is_emulated && wide++ % wide_stride != 0) continue;
      test(line);
      ++tested;
    }
    return tested;
  }
};

// Short enough for compute-sanitizer, yet each case reuses its ring and its windows and splits K both ways.
TEST_P(Kernels, OneCaseEach) {
  std::set<std::string> reached;
  const auto test = [&](StreamLine& line) {
    const Trial trial = line.trial(line.warp().tokens - 1, 37, 13);
    for (const std::string k_blocks : {"1", "2"}) {  // the sums meet at different barriers
      const auto plans = line.plans(trial, "rows=64,k_split=2,prefetch=1,window=1,k_blocks=" + k_blocks);
      ASSERT_FALSE(plans.empty()) << bitmill_last_error();
      EXPECT_TRUE(trial.passes(forcing(plans[0])));
      reached.insert(plans[0].kernel);
      if (plans[0].workspace_bytes > 0) reached.insert("sum-partials/" + std::to_string(trial.inputs().dtype));
    }
  };
  const int tested = for_each_line(test, 1);
  // A GPU with clusters adds the parts there, and has no use for the kernels that add them in the workspace.
  EXPECT_EQ(reached.size(), has_clusters() ? tested : tested + 2);
}

TEST_P(Kernels, CandidateSchedules) {
  for_each_line([](StreamLine& line) {
    const Trial trial = line.trial(line.warp().tokens + 1, 40, 9);
    const auto plans = line.plans(trial);
    ASSERT_FALSE(plans.empty()) << bitmill_last_error();
    for (size_t i = 0; i < kSampledStreamSchedules; ++i) {
      ASSERT_TRUE(trial.passes(forcing(i == 0 ? plans[i] : line.random().pick(plans))));
    }
    if (!all_schedules() && !target().is_gpu()) return;
    // A second block of tokens would double the emulator's time.
    const Trial every = line.trial(line.warp().tokens + (target().is_emulated ? -1 : 1), 40, 9);
    const auto candidates = line.plans(every);
    ASSERT_FALSE(candidates.empty()) << bitmill_last_error();
    const size_t stride = std::max<size_t>(schedule_stride(), 1);
    for (size_t i = line.turn() % stride; i < candidates.size(); i += stride) {
      ASSERT_TRUE(every.passes(forcing(candidates[i])));
    }
  });
}

// The blocks that the planner picks for large layers, with idle warps past the weight's edge.
TEST_P(Kernels, WideBlocks) {
  for_each_line([](StreamLine& line) {
    const Trial trial = line.trial(line.warp().tokens, line.warp().is_wide() ? 200 : 470, 8);
    const int rows = line.warp().rows * (line.warp().is_wide() ? 6 : line.random().pick({7, 10, 14}));
    const int k_blocks = line.random().pick({2, 8});
    const auto plans = line.plans(trial, "rows=" + std::to_string(rows) + ",k_blocks=" + std::to_string(k_blocks));
    ASSERT_FALSE(plans.empty()) << bitmill_last_error();
    EXPECT_TRUE(trial.passes(forcing(line.random().pick(plans))));
  });
}

// One warp has two tiles and the others have one.
TEST_P(Kernels, WidestSplitOfRaggedK) {
  int with_32_warps = 0;
  for_each_line([&](StreamLine& line) {
    if (line.warp().is_wide()) return;
    const Trial trial = line.trial(2, line.warp().rows - 3, 33);
    std::vector<bitmill_plan> plans;
    for (int warps = 32; plans.empty() && warps >= 8; warps /= 2) {  // registers or shared memory may allow fewer
      plans = line.plans(trial, "k_blocks=1,k_split=" + std::to_string(warps));
    }
    ASSERT_FALSE(plans.empty()) << bitmill_last_error();
    EXPECT_TRUE(trial.passes(forcing(plans[0])));
    with_32_warps += knob(plans[0], "k_split") == 32 ? 1 : 0;
  });
  EXPECT_GE(with_32_warps, std::ranges::count_if(kernels::kDecoders,
                                                 [](const auto& each) { return each.tier <= kernels::Tier::dense; }) *
                               3 / 2);
}

TEST_P(Kernels, KSplitOverBlocks) {
  for_each_line([](StreamLine& line) {
    const Trial trial = line.trial(line.random().integer(1, line.warp().tokens + 2), 33, 11);
    const auto plans = line.plans(trial, "k_blocks=" + std::to_string(line.random().pick({2, 4, 8})));
    ASSERT_FALSE(plans.empty()) << bitmill_last_error();
    const bitmill_plan plan = line.random().pick(plans);
    EXPECT_EQ(plan.workspace_bytes == 0, has_clusters());
    EXPECT_LE(plan.workspace_bytes, trial.weight().workspace_bytes(trial.inputs().x.rows));
    EXPECT_TRUE(trial.passes(forcing(plan)));
  });
}

TEST_P(Kernels, PrefetchAndWindowKeepTheBits) {
  for_each_line([](StreamLine& line) {
    const Trial trial = line.trial(3, 16, 11);
    const auto run = [&](const std::string& settings) {
      const auto plans = line.plans(trial, "rows=32,k_split=2,k_blocks=1," + settings);
      if (plans.empty()) throw std::runtime_error(bitmill_last_error());
      return trial.run(forcing(plans[0]));
    };
    const Values shallow = run("prefetch=0,window=1");
    EXPECT_TRUE(within_bound(shallow, trial.reference()));
    const std::string deeper = "prefetch=" + std::to_string(line.random().integer(1, 4)) +
                               ",window=" + std::to_string(line.random().integer(1, 4));
    EXPECT_TRUE(same_bits(run(deeper), shallow)) << deeper;
  });
}

// The L40S runs the A100's code in the GB10's shared memory, so a walk there would find nothing new.
std::vector<Target> walk_targets() {
  std::vector<Target> targets = kernel_targets();
  std::erase_if(targets, [](const Target& target) { return target.name == "l40s"; });
  return targets;
}

BITMILL_SUITE(Kernels, walk_targets());

}  // namespace
}  // namespace bitmill::tests
