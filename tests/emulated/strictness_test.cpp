// Mistakes with barriers, addresses, copies and clusters.
#include "emulated/strictness.hpp"

#include <algorithm>

namespace bitmill::ptx {
namespace {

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

// Lane 0 of the second warp hands slot 0 over to lane 0 of the first, on behalf of each warp's lane 1.
void hand_over(bool syncs_before, bool syncs_after) {
  if (thread() == 33) store(slot(0));
  init_barrier(1);
  if (thread() == 33) load_shared<uint32_t>(slot(0));
  if (syncs_before && thread() >= 32) sync_warp();
  if (thread() == 32) mbarrier_arrive(barrier());
  if (thread() == 0) mbarrier_wait(barrier(), 0);
  if (syncs_after) sync_warp();
  if (thread() == 1) store(slot(0));
}

TEST_F(Strictness, AnArrivalSpeaksOnlyForLanesThatHaveMet) {
  EXPECT_TRUE(catches("race", [](bool right) { hand_over(right, true); }));
  EXPECT_TRUE(catches("race", [](bool right) { hand_over(true, right); }));
}

TEST_F(Strictness, AnArrivalPublishesOnlyEarlierWrites) {
  EXPECT_TRUE(catches("race", [](bool right) {
    store(slot(thread()));
    init_barrier(64);
    if (right) store(slot(thread()));
    mbarrier_arrive(barrier());
    if (!right) store(slot(thread()));
    mbarrier_wait(barrier(), 0);
    load_shared<uint32_t>(slot(thread() ^ 33));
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
