// The state of the twin. It runs one cluster at a time, with a fiber for each thread.
//
// Time is a counter that every barrier and wait advances. Accesses are stamped with it, and shared_memory.cpp
// compares the stamps with the barriers' times, so a race is found even if the threads happened to run in a good order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "twin/run.hpp"

namespace bitmill::twin {

using ptx::Shared;
using Time = uint32_t;  // 0 is never

constexpr uint32_t kLanes = 32;
constexpr uint16_t kNoBarrier = 0xffff;

struct Block;
struct Thread;
struct Warp;

// An asynchronous copy. It is in flight, and nothing may touch its destination, until some thread waits for it.
struct Copy {
  Shared to;
  uint32_t bytes;
};

struct Mbarrier {
  uint32_t expected = 0;
  std::vector<Time> waited{};  // when each thread of the block last got past it
  uint32_t phase = 0;
  // The rest describes the open phase.
  uint32_t arrivals = 0;
  int64_t missing_bytes = 0;
  std::vector<Copy> copies{};
  std::vector<Thread*> sleepers{};
};

enum class Content : uint8_t { data, in_flight, mbarrier };
enum class Scope : uint8_t { thread, warp, block };

constexpr uint32_t kCellBytes = 8;  // the narrowest write, an mbarrier

// The history of some bytes of shared memory.
struct Cell {
  Time written = 0, read = 0;
  uint16_t writer = 0, reader = 0;  // indices into Cluster::threads
  uint16_t barrier = kNoBarrier;    // the mbarrier that lies here, or that announced this data
  Content content = Content::data;
  Scope readers = Scope::thread;  // how far around `reader` other threads have read it too
};

struct Thread {
  Block* block = nullptr;
  Warp* warp = nullptr;
  uint16_t id = 0;      // in the cluster
  uint32_t number = 0;  // in the block
  void* context = nullptr;
  const char* waits_at = nullptr;  // for the report of a deadlock
  Shared waits_for = 0;            // the same, if that is an mbarrier
  bool ended = false;
  bool waited_for_previous_kernel = false;
  std::vector<Copy> copies{};  // that no mbarrier knows of yet
  Time fenced = 0;
  std::vector<Time> cluster_arrivals{};
  size_t cluster_waits = 0;

  [[nodiscard]] uint32_t lane() const { return number % kLanes; }
};

struct Warp {
  Thread* lanes = nullptr;
  uint32_t runnable = ~0U;  // a bit per lane
  int first_lane = 0;       // in the seeded order
  Time synced = 0;
  // The instruction at which the lanes are gathering.
  const char* instruction = nullptr;
  uint32_t gathered = 0;
  std::array<void*, kLanes> operands{};
};

struct Block {
  ptx::Index index{};
  std::vector<Warp> warps;
  std::vector<std::byte> shared;
  std::vector<Cell> cells;
  std::vector<Mbarrier> mbarriers;
  uint32_t live = 0, at_barrier = 0;  // threads
  Time synced = 0;
};

struct Cluster {
  const Job* job = nullptr;
  std::vector<Block> blocks;
  std::vector<Thread> threads;
  std::mt19937_64* random = nullptr;
  Time now = 1;
  size_t phase = 0;                // of the cluster's barrier
  uint32_t live = 0, arrived = 0;  // threads
  void* launcher = nullptr;        // the context to go back to
  std::string fault;
};

// The running thread and its cluster. Each host thread may be running a launch of its own.
inline constinit thread_local Thread* self = nullptr;
inline constinit thread_local Cluster* cluster = nullptr;

inline Time tick() { return ++cluster->now; }

// Such as "block (0, 1, 0), warp 2, lane 3".
std::string describe(const Thread& thread);

// Stops the running thread until another wakes it.
void sleep_at(const char* barrier);
inline void wake(Thread& thread) { thread.warp->runnable |= 1U << thread.lane(); }

[[noreturn]] void abandon_launch();

// Ends the launch. No stack is unwound, so the callers' frames must own nothing.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fault(const Parts&... parts) {
  cluster->fault = text(parts..., ", in ", describe(*self));
  abandon_launch();
}

// Gathers the warp at an instruction. The last lane to come gets true, and must then execute it for all the lanes,
// from Warp::operands. The others go on only after that.
bool gather_warp(const char* instruction, void* operands);

// Faults if the posed GPU is older than SM90.
void require_sm90(const char* instruction);

// Faults unless the running thread may read these bytes of global memory.
void check_global_source(const void* from, size_t bytes, size_t alignment);

// What a thread's end means for its block's copies, and for the barriers.
void check_copies_landed(const Block& block);
void leave_barriers();

}  // namespace bitmill::twin
