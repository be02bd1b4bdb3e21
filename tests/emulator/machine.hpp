// The state of the emulator. It runs one cluster at a time, with a fiber for each thread.
//
// Time is a counter that every barrier and wait advances. Accesses are stamped with it, and ordering.cpp
// compares the stamps with the barriers' times, so a race is found even if the threads happened to run in a good order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "emulator/ptx.hpp"
#include "emulator/run.hpp"

namespace bitmill::emulator {

using ptx::Shared;
using Time = uint32_t;  // 0 is never

constexpr uint32_t kLanes = 32;
constexpr uint32_t kWarpgroupThreads = 4 * kLanes;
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
  std::vector<Time> waited{};       // when each thread of the block last got past it
  std::vector<Time> warp_waited{};  // the same for any lane of each warp, as of the warp's last meeting
  std::vector<Time> completed{};    // when each phase did
  // The rest describes the open phase.
  uint32_t arrivals = 0;
  int64_t missing_bytes = 0;
  std::vector<Copy> copies{};
  std::vector<Thread*> sleepers{};
};

// An arrival at an mbarrier. It hands on what its lane did before `time`, and what its warp did before `synced`.
struct Release {
  Time time, synced;
  uint32_t phase;
  uint16_t barrier, lane;
  const Block* block;  // that has the mbarrier
};

// What some lanes of one warp did, between two of the warp's barriers.
struct Access {
  Time time = 0;
  uint32_t lanes = 0;  // a bit each; none if the warp acted as one, so that any lane can answer for it
  uint16_t warp = 0;   // in the cluster

  bool operator==(const Access&) const = default;
};

// A list of the reads that a write must come after.
struct Reads {
  Access last;
  uint32_t earlier = 0;  // an index into Block::reads, or 0 at the list's end

  bool operator==(const Reads&) const = default;
};

enum class Content : uint8_t { data, in_flight, mbarrier };

constexpr uint32_t kCellBytes = 4;  // the narrowest write

// The history of some bytes of shared memory.
struct Cell {
  Reads reads{};
  Time written = 0;
  uint16_t writer = 0;            // an index into Cluster::threads
  uint16_t barrier = kNoBarrier;  // the mbarrier that lies here, or that announced this data
  Content content = Content::data;

  bool operator==(const Cell&) const = default;
};

// One thread's part in a wgmma that no wait has covered yet.
struct Product {
  Factors factors;
  bool in_registers;  // A
  uint32_t tokens;
  void* sums;                 // floats, or for INT8 integers
  std::array<uint32_t, 4> a;  // in shared memory, the first names a box
  uint32_t b;
  bool accumulate = true;
  uint32_t batch = 0;
  Time issued = 0;
  uint64_t sums_digest = 0;  // shows whether the thread has changed them since
};

// One thread's use of the warpgroup's instructions.
struct WarpgroupMember {
  uint32_t registers = 0;
  std::vector<Product> products{};
  uint32_t batches = 0;   // committed
  bool fenced = false;    // since the last commit
  uint64_t sequence = 0;  // a digest of the instructions so far
  uint32_t checkpoints = 0;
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
  WarpgroupMember member{};

  [[nodiscard]] uint32_t lane() const { return number % kLanes; }
};

struct Warp {
  Thread* lanes = nullptr;
  uint32_t runnable = ~0U;  // a bit per lane
  int first_lane = 0;       // in the seeded order
  Time synced = 0;
  Time released = 0;  // when a lane last arrived at an mbarrier or at the cluster's barrier
  std::vector<Release> releases;
  std::vector<uint16_t> passed;  // the mbarriers that lanes have waited at since the warp last met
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
  std::vector<Reads> reads;
  std::vector<Mbarrier> mbarriers;
  std::vector<std::vector<uint64_t>> sequences;  // of each warpgroup, at each checkpoint
  uint32_t spare_registers = 0;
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
void wake_all_at(const char* barrier, Block& block);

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

// Each faults unless the emulated device runs such code.
void require_sm90(const char* instruction);
void require_sm90a(const char* instruction);

// Faults unless the running thread may read these bytes of global memory.
void check_global_source(const void* from, size_t bytes, size_t alignment);

// What a thread's end means for its block's copies, for its warpgroup and for the barriers.
void check_copies_landed(const Block& block);
void leave_warpgroup();
void leave_barriers();

}  // namespace bitmill::emulator
