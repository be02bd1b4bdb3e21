// Fibers, and the order in which they run. A warp runs until all its lanes wait, so it gets as far ahead of the others
// as the kernel allows. Which one comes next, like the order of clusters and of lanes, is seeded.
#include <algorithm>
#include <bit>
#include <boost/context/detail/fcontext.hpp>
#include <map>
#include <memory>
#include <numeric>

#include "base/integers.hpp"
#include "emulator/machine.hpp"
#include "emulator/shared_memory.hpp"

namespace bitmill::emulator {
namespace {

// Boost's bare contexts can be dropped without unwinding, which is how a fault ends thousands of threads at once.
using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;

constexpr size_t kStackBytes = 48 * 1024 + 320;  // the odd part spreads the stacks' tops over the cache sets

std::byte* stack_top(size_t thread) {
  thread_local std::vector<std::unique_ptr<std::byte[]>> stacks;
  while (stacks.size() <= thread) stacks.push_back(std::make_unique_for_overwrite<std::byte[]>(kStackBytes));
  return stacks[thread].get() + kStackBytes;
}

// Whoever is resumed stores the context that was left.
void keep_context(transfer_t left) { *static_cast<void**>(left.data) = left.fctx; }
void switch_context(void** from, void* to) { keep_context(jump_fcontext(to, from)); }

Thread* runnable_lane(const Warp& warp) {
  if (warp.runnable == 0) return nullptr;
  return warp.lanes + (std::countr_zero(std::rotr(warp.runnable, warp.first_lane)) + warp.first_lane) % kLanes;
}

Thread* any_runnable_thread() {
  const size_t warps = cluster->threads.size() / kLanes;
  const size_t start = (*cluster->random)() % warps;
  for (size_t step = 0; step < warps; ++step) {
    if (Thread* thread = runnable_lane(*cluster->threads[(start + step) % warps * kLanes].warp)) return thread;
  }
  return nullptr;
}

void start_thread(transfer_t left) {
  keep_context(left);
  cluster->job->kernel();
  leave_warpgroup();
  self->ended = true;
  leave_barriers();
  if (self->block->live == 0) check_copies_landed(*self->block);
  sleep_at("its end");
}

void add_block(Block& block, ptx::Index index, uint32_t threads) {
  block.index = index;
  block.live = threads;
  block.warps.resize(threads / kLanes);
  block.sequences.resize(cdiv(threads, kWarpgroupThreads));
  poison_shared(block, cluster->job->shared_bytes);
  for (uint32_t number = 0; number < threads; ++number) {
    const auto id = static_cast<uint16_t>(cluster->threads.size());
    Warp& warp = block.warps[number / kLanes];
    void* context = make_fcontext(stack_top(id), kStackBytes, start_thread);
    cluster->threads.push_back({.block = &block, .warp = &warp, .id = id, .number = number, .context = context});
    cluster->threads.back().member.registers = cluster->job->registers;
    if (number % kLanes != 0) continue;
    warp.lanes = &cluster->threads.back();
    warp.first_lane = static_cast<int>((*cluster->random)() % kLanes);
  }
}

std::string describe_deadlock() {
  std::map<std::string, std::vector<const Thread*>> waiting;
  for (const Thread& thread : cluster->threads) {
    if (thread.ended) continue;
    const std::string address = thread.waits_for == 0 ? "" : text(" for shared byte ", offset_of(thread.waits_for));
    waiting[thread.waits_at + address].push_back(&thread);
  }
  std::string report = "deadlock";
  for (const auto& [barrier, threads] : waiting) {
    report += text("; ", threads.size(), " threads wait at ", barrier, ", the first in ", describe(*threads[0]));
  }
  return report;
}

// Returns the fault, or nothing.
std::string run_cluster(const Job& job, ptx::Index first_block, std::mt19937_64& random) {
  const uint32_t threads = job.block.x * job.block.y * job.block.z;
  Cluster state;
  cluster = &state;
  state.job = &job;
  state.random = &random;
  state.live = threads * job.cluster_y;
  state.blocks.resize(job.cluster_y);
  state.threads.reserve(state.live);
  for (uint32_t rank = 0; rank < job.cluster_y; ++rank) {
    add_block(state.blocks[rank], {first_block.x, first_block.y + rank, first_block.z}, threads);
  }
  self = any_runnable_thread();
  switch_context(&state.launcher, self->context);
  if (state.fault.empty() && state.live > 0) state.fault = describe_deadlock();
  self = nullptr;
  cluster = nullptr;
  return state.fault;
}

}  // namespace

std::string describe(const Thread& thread) {
  const auto [x, y, z] = thread.block->index;
  return text("block (", x, ", ", y, ", ", z, "), warp ", thread.number / kLanes, ", lane ", thread.lane());
}

void sleep_at(const char* barrier) {
  Thread& sleeper = *self;
  sleeper.waits_at = barrier;
  sleeper.warp->runnable &= ~(1U << sleeper.lane());
  self = runnable_lane(*sleeper.warp);
  if (self == nullptr) self = any_runnable_thread();
  switch_context(&sleeper.context, self == nullptr ? cluster->launcher : self->context);
}

void abandon_launch() {
  switch_context(&self->context, cluster->launcher);
  __builtin_unreachable();
}

void run(const Job& job) {
  if (job.block.x * job.block.y * job.block.z % kLanes != 0) {
    fail(BITMILL_CUDA_ERROR, "emulator: ", job.name, ": the block is not made of whole warps");
  }
  std::mt19937_64 random(job.seed);
  const uint32_t clusters_y = job.grid.y / job.cluster_y;
  std::vector<uint32_t> order(size_t{job.grid.x} * clusters_y * job.grid.z);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  for (const uint32_t number : order) {
    const uint32_t rest = number / job.grid.x;
    const ptx::Index first_block{number % job.grid.x, rest % clusters_y * job.cluster_y, rest / clusters_y};
    const std::string fault = run_cluster(job, first_block, random);
    if (!fault.empty()) fail(BITMILL_CUDA_ERROR, "emulator: ", job.name, ": ", fault);
  }
}

}  // namespace bitmill::emulator
