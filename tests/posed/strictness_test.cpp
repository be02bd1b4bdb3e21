// The twin must catch each kind of mistake under every seed, and pass the same kernel without it.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "kernels/ptx/ptx.cuh"
#include "twin/run.hpp"

namespace bitmill::ptx {
namespace {

constexpr int kSeeds = 8;
constexpr Array<uint32_t, 4> kVector = {1, 2, 3, 4};

uint32_t thread() { return thread_index().x; }
uint32_t rank() { return block_index().y; }
Shared at(uint32_t offset) { return shared_start() + offset; }
Shared barrier() { return at(0); }
Shared slot(uint32_t index) { return at(16 + 16 * index); }

void store(Shared to) { store_shared_x4(to, kVector); }

void init_barrier(uint32_t arrivals, bool fence = true) {
  if (thread() == 0) mbarrier_init(barrier(), arrivals);
  if (fence && has_sm90()) fence_mbarrier_init();
  sync_block();
}

class Strictness : public testing::Test {
 protected:
  std::string fault_of(const std::function<void()>& kernel, uint64_t seed) {
    job_.kernel = kernel;
    job_.seed = seed;
    try {
      twin::run(job_);
      return "";
    } catch (const Failure& failure) {
      return failure.what();
    }
  }

  // The kernel's argument says whether to behave.
  testing::AssertionResult catches(const char* words, const std::function<void(bool)>& kernel) {
    for (int seed = 0; seed < kSeeds; ++seed) {
      const std::string alarm = fault_of([&] { kernel(true); }, seed);
      if (!alarm.empty()) return testing::AssertionFailure() << "a false alarm: " << alarm;
      const std::string fault = fault_of([&] { kernel(false); }, seed);
      if (fault.find(words) == std::string::npos) return testing::AssertionFailure() << "got \"" << fault << '"';
    }
    return testing::AssertionSuccess();
  }

  void use_cluster() { job_.grid.y = job_.cluster_y = 2; }

  // Thread 0 starts a bulk copy into slot 0.
  void fetch(uint32_t expected_bytes = 16) {
    if (thread() != 0) return;
    mbarrier_arrive_expecting(barrier(), expected_bytes);
    copy_bulk(slot(0), weight(), 16, barrier());
  }

  uint32_t* weight() { return memory_.data(); }
  uint32_t* activations() { return &memory_[4]; }

  alignas(16) std::array<uint32_t, 12> memory_{};  // the last four words belong to no allocation
  twin::Job job_{.name = "test",
                 .kernel = {},
                 .block = {64, 1, 1},
                 .shared_bytes = 2048,
                 .memory = {{memory_.data(), 32}},
                 .weight = {memory_.data(), 16}};
};

TEST_F(Strictness, DroppedBarrierBeforeARead) {
  EXPECT_TRUE(catches("race", [](bool right) {
    store(slot(thread()));  // so that the read finds something, in whatever order the warps run
    sync_block();
    store(slot(thread()));
    right ? sync_block() : sync_warp();
    load_shared<uint16_t>(slot(thread() ^ 32));
  }));
}

TEST_F(Strictness, DroppedBarrierBeforeAnOverwrite) {
  EXPECT_TRUE(catches("race", [](bool right) {
    if (thread() == 0) store(slot(0));
    sync_block();
    load_shared<uint16_t>(slot(0));
    right ? sync_block() : sync_warp();
    if (thread() == 0) store(slot(0));
  }));
}

TEST_F(Strictness, LanesDoNotRunInLockstep) {
  EXPECT_TRUE(catches("race", [](bool right) {
    if (thread() == 0) store(slot(0));
    right ? sync_warp() : static_cast<void>(warp_uniform(0));
    if (thread() == 1) load_shared<uint16_t>(slot(0));
  }));
}

TEST_F(Strictness, SharedMemoryStartsPoisoned) {
  EXPECT_TRUE(catches("poisoned", [](bool right) {
    store(slot(thread()));
    load_shared<uint8_t>(slot(right ? thread() : 64));
  }));
}

TEST_F(Strictness, BadSharedAddresses) {
  EXPECT_TRUE(catches("misaligned", [](bool right) { store(slot(thread()) + (right ? 0 : 8)); }));
  EXPECT_TRUE(catches("out of bounds", [](bool right) { store(slot(thread() + (right ? 63 : 64))); }));
  EXPECT_TRUE(catches("out of bounds", [](bool right) { store((right ? at(0) : 0) + 16 * thread()); }));
}

TEST_F(Strictness, BadGlobalAddresses) {
  job_.has_sm90 = false;
  EXPECT_TRUE(catches("out of bounds", [&](bool right) { load_global(&memory_[right ? 7 : 8]); }));
  EXPECT_TRUE(catches("out of bounds", [&](bool right) { store_global(&memory_[right ? 7 : 8], 0U); }));
  EXPECT_TRUE(catches("out of bounds", [&](bool right) { prefetch_l2(&memory_[right ? 7 : 8]); }));
  EXPECT_TRUE(catches("misaligned", [&](bool right) {
    init_barrier(64);
    copy_async(slot(thread()), &memory_[right ? 0 : 1]);
    mbarrier_arrive_after_copies(barrier());
    mbarrier_wait(barrier(), 0);
  }));
}

TEST_F(Strictness, GlobalMemoryBeforeTheDependencyWait) {
  EXPECT_TRUE(catches("before wait_for_previous_kernel", [&](bool right) {
    load_global(weight());
    prefetch_l2(activations());
    if (right || thread() != 40) wait_for_previous_kernel();
    load_global(activations());
  }));
  EXPECT_TRUE(catches("before wait_for_previous_kernel", [&](bool right) {
    if (right) wait_for_previous_kernel();
    store_global(weight(), 0U);
  }));
}

TEST_F(Strictness, CopiesLandOnlyWhenWaitedFor) {
  EXPECT_TRUE(catches("with a copy in flight", [&](bool right) {
    init_barrier(64);
    copy_async(slot(thread()), weight());
    mbarrier_arrive_after_copies(barrier());
    right ? mbarrier_wait(barrier(), 0) : sync_block();
    load_shared<uint32_t>(slot(thread()));
    mbarrier_wait(barrier(), 0);
  }));
}

TEST_F(Strictness, AnArrivalCoversOnlyEarlierCopies) {
  EXPECT_TRUE(catches("a read of shared byte", [&](bool right) {
    init_barrier(64);
    if (right) copy_async(slot(thread()), weight());
    mbarrier_arrive_after_copies(barrier());
    if (!right) copy_async(slot(thread()), weight());
    mbarrier_wait(barrier(), 0);
    load_shared<uint32_t>(slot(thread()));
  }));
}

TEST_F(Strictness, EveryReaderMustWaitAtTheMbarrier) {
  EXPECT_TRUE(catches("shared byte 16", [&](bool right) {
    init_barrier(1);
    fetch();
    if (right || thread() < 32) mbarrier_wait(barrier(), 0);
    load_shared<uint32_t>(slot(0));
  }));
}

TEST_F(Strictness, AStaleParityWaitsForNothing) {
  EXPECT_TRUE(catches("parity", [&](bool right) {
    init_barrier(64);
    for (uint32_t phase = 0; phase < 3; ++phase) {
      copy_async(slot(thread()), weight());
      mbarrier_arrive_after_copies(barrier());
      sync_block();
      mbarrier_wait(barrier(), right ? phase % 2 : 0);
      load_shared<uint32_t>(slot(thread() ^ 32));
      sync_block();
    }
  }));
}

TEST_F(Strictness, CopyInFlightAtTheEnd) {
  EXPECT_TRUE(catches("ended with a copy in flight", [&](bool right) {
    init_barrier(1);
    fetch();
    if (right) mbarrier_wait(barrier(), 0);
  }));
}

TEST_F(Strictness, UnfencedMbarrier) {
  EXPECT_TRUE(catches("fence_mbarrier_init", [&](bool right) {
    init_barrier(1, right);
    fetch();
    mbarrier_wait(barrier(), 0);
  }));
}

TEST_F(Strictness, DeadlocksNameTheBarrier) {
  EXPECT_TRUE(catches("deadlock; 64 threads wait at mbarrier_wait for shared byte 0", [&](bool right) {
    init_barrier(1);
    fetch(right ? 16 : 32);
    mbarrier_wait(barrier(), 0);
  }));
  EXPECT_TRUE(catches("63 threads wait at sync_block",
                      [](bool right) { right || thread() != 5 ? sync_block() : sync_warp(); }));
}

TEST_F(Strictness, DivergedWarp) {
  EXPECT_TRUE(catches("diverged",
                      [](bool right) { right || thread() != 5 ? sync_warp() : static_cast<void>(warp_uniform(0)); }));
}

TEST_F(Strictness, Sm90InstructionOnAnOlderGpu) {
  job_.has_sm90 = false;
  EXPECT_TRUE(catches("needs SM90", [](bool right) { right ? wait_for_previous_kernel() : cluster_arrive_relaxed(); }));
}

// Thread 0 of each block sends a vector to the other block.
void exchange(bool waits_for_start, bool waits_for_data) {
  init_barrier(1);
  if (thread() == 0) mbarrier_arrive_expecting(barrier(), 16);
  cluster_arrive_relaxed();
  if (waits_for_start) cluster_wait();
  if (thread() == 0) send_x4(rank() ^ 1, slot(0), kVector, barrier());
  if (waits_for_data) mbarrier_wait(barrier(), 0);
}

TEST_F(Strictness, StoreToABlockThatHasNotStartedOrHasEnded) {
  use_cluster();
  EXPECT_TRUE(catches("not have started", [](bool right) { exchange(right, true); }));
  EXPECT_TRUE(catches("has ended", [](bool right) { exchange(true, right); }));
}

TEST_F(Strictness, TheSeedSetsTheOrderOfBlocksWarpsAndLanes) {
  job_.grid.x = 4;
  const auto order = [&](uint64_t seed) {
    std::vector<uint32_t> threads;
    EXPECT_EQ(fault_of([&] { threads.push_back(block_index().x * 64 + thread()); }, seed), "");
    return threads;
  };
  EXPECT_EQ(order(1), order(1));
  std::array<bool, 256> ran_first{};
  for (int seed = 0; seed < 4000; ++seed) ran_first.at(order(seed).at(0)) = true;
  EXPECT_EQ(std::ranges::count(ran_first, false), 0);
}

}  // namespace
}  // namespace bitmill::ptx
