// The emulator of threads.cuh: who a thread is, and the barriers of warps, blocks and clusters.
#include <algorithm>

#include "emulator/ordering.hpp"
#include "emulator/ptx.hpp"

namespace bitmill::emulator {
namespace {

constexpr const char* kBlockBarrier = "sync_block";
constexpr const char* kClusterBarrier = "cluster_wait";

// As on the hardware, threads that have ended are not waited for.
bool try_block_barrier(Block& block) {
  if (block.at_barrier < block.live) return false;
  block.at_barrier = 0;
  block.synced = tick();
  wake_all_at(kBlockBarrier, block);
  return true;
}

void try_cluster_barrier() {
  if (cluster->arrived < cluster->live) return;
  cluster->arrived = 0;
  ++cluster->phase;
  for (Block& block : cluster->blocks) wake_all_at(kClusterBarrier, block);
}

}  // namespace

void wake_all_at(const char* barrier, Block& block) {
  std::for_each_n(block.warps[0].lanes, block.warps.size() * kLanes, [&](Thread& thread) {
    if (thread.waits_at == barrier) wake(thread);
  });
}

void require_sm90a(const char* instruction) {
  if (!cluster->job->has_sm90 || !cluster->job->has_wgmma) fault(instruction, " needs SM90a");
}

void require_sm90(const char* instruction) {
  if (!cluster->job->has_sm90) fault(instruction, " needs SM90");
}

bool gather_warp(const char* instruction, void* operands) {
  Warp& warp = *self->warp;
  if (warp.gathered == 0) warp.instruction = instruction;
  if (warp.instruction != instruction) fault("the warp has diverged between ", warp.instruction, " and ", instruction);
  warp.operands[self->lane()] = operands;
  if (++warp.gathered < kLanes) {
    sleep_at(instruction);
    return false;
  }
  warp.gathered = 0;
  warp.runnable = ~0U;
  return true;
}

void leave_barriers() {
  Block& block = *self->block;
  self->waits_at = nullptr;
  --block.live;
  --cluster->live;
  if (self->cluster_arrivals.size() > cluster->phase) --cluster->arrived;
  if (block.at_barrier > 0) try_block_barrier(block);
  if (cluster->arrived > 0) try_cluster_barrier();
}

}  // namespace bitmill::emulator

namespace bitmill::ptx {

using emulator::cluster;
using emulator::self;

bool has_sm90() { return cluster->job->has_sm90; }

Index thread_index() {
  const Index& size = cluster->job->block;
  return {self->number % size.x, self->number / size.x % size.y, self->number / size.x / size.y};
}

Index block_index() { return self->block->index; }

uint32_t warp_uniform(uint32_t value) {
  if (emulator::gather_warp("warp_uniform", &value)) {
    const auto& values = self->warp->operands;
    for (void* other : values) *static_cast<uint32_t*>(other) = *static_cast<uint32_t*>(values[0]);
  }
  return value;
}

uint32_t exchange_lanes(uint32_t value, uint32_t mask) {
  struct Operands {
    uint32_t given, mask, taken;
  } mine{value, mask, 0};
  if (emulator::gather_warp("exchange_lanes", &mine)) {
    const auto of = [](uint32_t lane) { return static_cast<Operands*>(self->warp->operands.at(lane)); };
    for (uint32_t lane = 0; lane < emulator::kLanes; ++lane) of(lane)->taken = of(lane ^ of(lane)->mask)->given;
  }
  return mine.taken;
}

uint32_t lane_index() {
  emulator::gather_warp("lane_index", nullptr);
  return thread_index().x % emulator::kLanes;
}

// PTX does not say which lane is elected, so a kernel must not count on lane 0.
bool elect_one() {
  if (!has_sm90()) return self->lane() == 0;
  if (emulator::gather_warp("elect_one", nullptr)) emulator::share_waits_in_warp();
  return static_cast<int>(self->lane()) == self->warp->first_lane;
}

void sync_warp() {
  if (!emulator::gather_warp("sync_warp", nullptr)) return;
  self->warp->synced = emulator::tick();
  emulator::share_waits_in_warp();
}

void sync_block() {
  ++self->block->at_barrier;
  if (!emulator::try_block_barrier(*self->block)) emulator::sleep_at(emulator::kBlockBarrier);
  self->waits_at = nullptr;
}

void cluster_arrive_relaxed() {
  emulator::require_sm90("cluster_arrive_relaxed");
  if (self->cluster_arrivals.size() > self->cluster_waits) emulator::fault("two cluster arrivals with no wait between");
  self->warp->released = emulator::tick();
  self->cluster_arrivals.push_back(self->warp->released);
  ++cluster->arrived;
  emulator::try_cluster_barrier();
}

void cluster_wait() {
  emulator::require_sm90(emulator::kClusterBarrier);
  if (self->cluster_arrivals.size() == self->cluster_waits) emulator::fault("cluster_wait with no arrival before");
  if (cluster->phase == self->cluster_waits) emulator::sleep_at(emulator::kClusterBarrier);
  self->waits_at = nullptr;
  ++self->cluster_waits;
}

void wait_for_previous_kernel() {
  self->waited_for_previous_kernel = true;
  if (emulator::cluster->job->waited != nullptr) *emulator::cluster->job->waited = true;
}

}  // namespace bitmill::ptx
