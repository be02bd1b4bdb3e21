// Mistakes with boxes, wgmma, registers, and a ring of stages between a producer and consumers.
#include <vector>

#include "emulated/strictness.hpp"

namespace bitmill::ptx {
namespace {

constexpr uint32_t kTokens = 16, kBoxBytes = kTokens * kTmaRowBytes;
constexpr uint32_t kStages = 2, kRounds = 5;
constexpr uint32_t kConsumerWarps = 8, kProducerWarp = kConsumerWarps;
constexpr uint32_t kOnes = 0x3c003c00;  // two in F16
constexpr Array<uint32_t, 4> kFragment = {kOnes, kOnes, kOnes, kOnes};

using Accumulators = Array<float, kTokens / 2>;

uint32_t warp() { return thread() / 32; }
Shared box(uint32_t stage = 0) { return (at(0) / kTmaAlignment + 1) * kTmaAlignment + stage * kBoxBytes; }
Shared full(uint32_t stage) { return at(16 * stage); }
Shared empty(uint32_t stage) { return full(stage) + 8; }

void start_product(Accumulators& sums, uint32_t operand = smem_operand(box())) {
  warpgroup_fence();
  wgmma<F16, kTokens>(sums, kFragment, operand);
  warpgroup_commit();
}

enum class Slip : uint8_t {
  none,
  early_release,
  uncounted_warp,
  no_wait_for_empty,
  no_wait_for_full,
  early_send,
  no_wait_for_start,
  no_wait_for_mate
};

class WarpgroupStrictness : public Strictness {
 protected:
  WarpgroupStrictness() {
    job_.block.x = 128;
    job_.shared_bytes = kTmaAlignment + kStages * kBoxBytes;
    job_.memory = {{ones_.data(), kBoxBytes}};
  }

  static void fetch_box(const TensorMap& map, Shared to = box(), uint32_t byte = 0, bool waits = true) {
    init_barrier(1);
    if (waits) wait_for_previous_kernel();
    if (thread() == 0) {
      mbarrier_arrive_expecting(barrier(), kBoxBytes);
      tma_load(to, map, byte, 0, barrier());
    }
    mbarrier_wait(barrier(), 0);
  }

  void produce(Slip slip) {
    wait_for_previous_kernel();
    for (uint32_t round = 0; round < kRounds; ++round) {
      const uint32_t stage = round % kStages;
      if (round >= kStages && slip != Slip::no_wait_for_empty) mbarrier_wait(empty(stage), (round / kStages - 1) % 2);
      if (!elect_one()) continue;
      mbarrier_arrive_expecting(full(stage), kBoxBytes);
      tma_load(box(stage), map_, 0, 0, full(stage));
    }
  }

  static void consume(Slip slip) {
    Accumulators sums{};
    for (uint32_t round = 0; round < kRounds; ++round) {
      const uint32_t stage = round % kStages;
      const auto release = [&] {
        sync_warp();
        if (elect_one() && (slip != Slip::uncounted_warp || warp() != 5)) mbarrier_arrive(empty(stage));
      };
      if (slip != Slip::no_wait_for_full) mbarrier_wait(full(stage), round / kStages % 2);
      start_product(sums, smem_operand(box(stage)));
      if (slip == Slip::early_release) release();
      if (slip == Slip::early_send && round + 1 == kRounds) cluster_arrive_relaxed();
      warpgroup_wait<0>();
      if (slip != Slip::early_release) release();
    }
    EXPECT_EQ(sums[0], 16 * kRounds);
  }

  // As in the wgmma kernels, the producer ends early and the consumers then reuse the other block's ring.
  void run_ring(Slip slip) {
    const Shared sent = full(kStages);
    if (thread() == kProducerWarp * 32) {
      for (uint32_t stage = 0; stage < kStages; ++stage) {
        mbarrier_init(full(stage), 1);
        mbarrier_init(empty(stage), kConsumerWarps - (slip == Slip::uncounted_warp ? 1 : 0));
      }
      mbarrier_init(sent, 1);
      mbarrier_arrive_expecting(sent, 16);
      fence_mbarrier_init();
    }
    sync_block();
    if (warp() == kProducerWarp) return produce(slip);
    consume(slip);
    if (slip != Slip::early_send) cluster_arrive_relaxed();
    cluster_wait();
    if (thread() == 0) send_x4(rank() ^ 1, box(), kVector, sent);
    mbarrier_wait_for_cluster(sent);
  }

  // Block 0 copies a box for both blocks, twice.
  void run_pair(Slip slip) {
    if (thread() == 0) {
      mbarrier_init(full(0), 1);
      mbarrier_init(empty(0), slip == Slip::no_wait_for_mate ? 1 : 2);
      fence_mbarrier_init();
    }
    cluster_arrive_relaxed();
    if (slip != Slip::no_wait_for_start) cluster_wait();
    wait_for_previous_kernel();
    if (thread() != 0) return;
    for (uint32_t round = 0; round < 2; ++round) {
      mbarrier_arrive_expecting(full(0), kBoxBytes);
      if (rank() == 0) tma_load_multicast(box(), map_, 0, 0, full(0));
      mbarrier_wait(full(0), round);
      load_shared<uint32_t>(box());
      if (rank() == 0 || slip != Slip::no_wait_for_mate) mbarrier_arrive_in_block(0, empty(0));
      if (rank() == 0) mbarrier_wait(empty(0), round);
    }
  }

  testing::AssertionResult catches_in_ring(const char* words, Slip slip) {
    use_cluster();
    job_.block.x = (kProducerWarp + 1) * 32;
    return catches(words, [&](bool right) { run_ring(right ? Slip::none : slip); });
  }

  std::vector<uint32_t> ones_ = std::vector<uint32_t>(kBoxBytes / 4, kOnes);
  const TensorMap map_{ones_.data(), kTokens, kTmaRowBytes, kTmaRowBytes, kTokens};
};

TEST_F(WarpgroupStrictness, MistakesInARing) {
  EXPECT_TRUE(catches_in_ring("race", Slip::early_release));
  EXPECT_TRUE(catches_in_ring("shared byte", Slip::uncounted_warp));
  EXPECT_TRUE(catches_in_ring("arrivals with no wait", Slip::no_wait_for_empty));
  EXPECT_TRUE(catches_in_ring("a read of shared byte", Slip::no_wait_for_full));
  EXPECT_TRUE(catches_in_ring("race", Slip::early_send));
}

TEST_F(WarpgroupStrictness, MistakesInAPair) {
  use_cluster();
  const auto catches_in_pair = [&](const char* words, Slip slip) {
    return catches(words, [&](bool right) { run_pair(right ? Slip::none : slip); });
  };
  EXPECT_TRUE(catches_in_pair("not have started", Slip::no_wait_for_start));
  EXPECT_TRUE(catches_in_pair("shared byte", Slip::no_wait_for_mate));
}

TEST_F(WarpgroupStrictness, BadBoxes) {
  const auto catches_in_map = [&](const char* words, const TensorMap& bad) {
    return catches(words, [&](bool right) { fetch_box(right ? map_ : bad); });
  };
  EXPECT_TRUE(catches_in_map("rows is 0", {ones_.data(), 0, 128, 128, kTokens}));
  EXPECT_TRUE(catches_in_map("pitch is 0", {ones_.data(), 2, 128, 0, kTokens}));
  EXPECT_TRUE(catches_in_map("tile_rows is 257", {ones_.data(), 2, 128, 128, 257}));
  EXPECT_TRUE(catches_in_map("misaligned", {ones_.data(), 2, 128, 136, kTokens}));
  EXPECT_TRUE(catches_in_map("misaligned", {&ones_[2], 2, 128, 128, kTokens}));
  EXPECT_TRUE(catches_in_map("out of bounds", {ones_.data(), kTokens + 1, 128, 128, kTokens}));
  EXPECT_TRUE(catches("misaligned", [&](bool right) { fetch_box(map_, box() + (right ? 0 : 512)); }));
  EXPECT_TRUE(catches("misaligned", [&](bool right) { fetch_box(map_, box(), right ? 16 : 8); }));
  EXPECT_TRUE(catches("before wait_for_previous_kernel", [&](bool right) { fetch_box(map_, box(), 0, right); }));
  EXPECT_TRUE(catches("misaligned", [&](bool right) {
    fetch_box(map_);
    Accumulators sums{};
    start_product(sums, smem_operand(box()) + (right ? 6 : 8));
    warpgroup_wait<0>();
  }));
}

TEST_F(WarpgroupStrictness, SumsAppearAtTheWaitThatCoversTheirBatch) {
  const auto kernel = [&] {
    fetch_box(map_);
    Accumulators first{}, second{};
    start_product(first);
    start_product(second);
    EXPECT_EQ(first[0], 0);
    warpgroup_wait<1>();
    EXPECT_EQ(first[0], 16);
    EXPECT_EQ(second[0], 0);
    warpgroup_wait<0>();
    EXPECT_EQ(second[0], 16);
  };
  EXPECT_EQ(fault_of(kernel, 0), "");
}

TEST_F(WarpgroupStrictness, ProductsInFlight) {
  EXPECT_TRUE(catches("sums were changed", [&](bool right) {
    fetch_box(map_);
    Accumulators sums{};
    start_product(sums);
    if (right) warpgroup_wait<0>();
    sums[3] = 1;
    warpgroup_wait<0>();
  }));
  EXPECT_TRUE(catches("ended with a wgmma in flight", [&](bool right) {
    fetch_box(map_);
    Accumulators sums{};
    start_product(sums);
    right ? warpgroup_wait<0>() : warpgroup_wait<1>();
  }));
  EXPECT_TRUE(catches("no warpgroup_fence", [&](bool right) {
    fetch_box(map_);
    Accumulators sums{};
    start_product(sums);
    if (right) warpgroup_fence();
    wgmma<F16, kTokens>(sums, kFragment, smem_operand(box()));
    warpgroup_commit();
    warpgroup_wait<0>();
  }));
}

TEST_F(WarpgroupStrictness, DivergedWarpgroup) {
  EXPECT_TRUE(catches("warpgroup has diverged", [&](bool right) {
    fetch_box(map_);
    Accumulators sums{};
    start_product(sums, smem_operand(box()) + (right || warp() != 2 ? 0 : 2));
    warpgroup_wait<0>();
  }));
  EXPECT_TRUE(catches("warpgroup has diverged", [](bool right) {
    if (right || warp() != 3) release_registers<24>();
  }));
  job_.block.x = 160;
  EXPECT_TRUE(catches("fewer than four warps", [](bool right) {
    if (!right || warp() < 4) warpgroup_fence();
  }));
}

TEST_F(WarpgroupStrictness, RegistersComeFromTheBlocksPool) {
  job_.block.x = 256;
  job_.registers = 64;
  EXPECT_TRUE(catches("wait at claim_registers", [](bool right) {
    if (warp() < 4) return release_registers<40>();
    right ? claim_registers<88>() : claim_registers<96>();
  }));
  EXPECT_TRUE(catches("to 72, from 64", [](bool right) { right ? release_registers<64>() : release_registers<72>(); }));
}

TEST_F(WarpgroupStrictness, OnAGpuWithNoWarpgroups) {
  job_.has_wgmma = false;
  EXPECT_TRUE(catches("needs SM90a", [](bool right) { right ? fence_mbarrier_init() : warpgroup_fence(); }));
}

}  // namespace
}  // namespace bitmill::ptx
