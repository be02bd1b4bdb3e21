// For tests that the emulator catches a kind of mistake under every seed, and passes the same kernel without it.
#pragma once

#include <gtest/gtest.h>

#include <array>

#include "base/error.hpp"
#include "device/ptx/ptx.cuh"
#include "emulator/run.hpp"

namespace bitmill::ptx {

constexpr int kSeeds = 8;
constexpr Array<uint32_t, 4> kVector = {1, 2, 3, 4};

inline uint32_t thread() { return thread_index().x; }
inline uint32_t rank() { return block_index().y; }
inline Shared at(uint32_t offset) { return shared_start() + offset; }
inline Shared barrier() { return at(0); }
inline Shared slot(uint32_t index) { return at(16 + 16 * index); }

inline void store(Shared to) { store_shared_x4(to, kVector); }

inline void init_barrier(uint32_t arrivals, bool fence = true) {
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
      emulator::run(job_);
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
  emulator::Job job_{.name = "test",
                     .kernel = {},
                     .block = {64, 1, 1},
                     .shared_bytes = 2048,
                     .memory = {{memory_.data(), 32}},
                     .early = {{memory_.data(), 16}}};
};

}  // namespace bitmill::ptx
