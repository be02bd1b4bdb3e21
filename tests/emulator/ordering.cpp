#include "emulator/ordering.hpp"

#include <span>

namespace bitmill::emulator {
namespace {

const Thread* lanes_of(const Access& access) { return &cluster->threads[access.warp * kLanes]; }

bool was_received(const Release& release) {
  if (release.block != self->block) return false;
  const Mbarrier& barrier = self->block->mbarriers[release.barrier];
  return release.phase < barrier.completed.size() && barrier.completed[release.phase] < last_passed(barrier);
}

// Whether arrivals that the running thread has waited for cover these lanes of an access.
bool was_released(const Warp& warp, Time time, uint32_t lanes) {
  const auto first = std::ranges::upper_bound(warp.releases, time, {}, &Release::time);
  for (const Release& release : std::span(first, warp.releases.end())) {
    if (!was_received(release)) continue;
    lanes &= ~(1U << release.lane);
    if (lanes == 0 || time < release.synced) return true;
  }
  return false;
}

// A thread that made no arrival for a phase had ended before it was complete.
bool arrived_after(const Thread& thread, Time time) {
  const std::vector<Time>& arrivals = thread.cluster_arrivals;
  return arrivals.size() < self->cluster_waits || time < arrivals[self->cluster_waits - 1];
}

}  // namespace

bool is_synced(const Access& access) {
  if (access.time == 0) return true;
  const Thread& other = *lanes_of(access);
  if (other.block != self->block) return false;
  if (access.time < self->block->synced) return true;
  uint32_t lanes = access.lanes;
  if (other.warp == self->warp) {
    lanes &= ~(1U << self->lane());
    if (lanes == 0 || access.time < self->warp->synced) return true;
  }
  return was_released(*other.warp, access.time, lanes);
}

bool is_before(const Access& access) {
  if (is_synced(access)) return true;
  if (was_released(*lanes_of(access)->warp, access.time, access.lanes)) return true;
  if (self->cluster_waits == 0) return false;
  const uint32_t lanes = std::max(access.lanes, 1U);
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    if ((lanes >> lane & 1) != 0 && !arrived_after(lanes_of(access)[lane], access.time)) return false;
  }
  return true;
}

void record_release(const Block& block, uint16_t barrier) {
  Warp& warp = *self->warp;
  warp.released = tick();
  warp.releases.push_back({.time = warp.released,
                           .synced = warp.synced,
                           .phase = static_cast<uint32_t>(block.mbarriers[barrier].completed.size()),
                           .barrier = barrier,
                           .lane = static_cast<uint16_t>(self->lane()),
                           .block = &block});
}

void record_wait(uint16_t barrier) {
  self->block->mbarriers[barrier].waited[self->number] = tick();
  std::vector<uint16_t>& passed = self->warp->passed;
  if (std::ranges::find(passed, barrier) == passed.end()) passed.push_back(barrier);
}

void share_waits_in_warp() {
  const uint32_t warp = self->number / kLanes;
  for (const uint16_t index : self->warp->passed) {
    Mbarrier& barrier = self->block->mbarriers[index];
    barrier.warp_waited[warp] = std::ranges::max(std::span(barrier.waited).subspan(warp * kLanes, kLanes));
  }
  self->warp->passed.clear();
}

}  // namespace bitmill::emulator
