// Sorts many pairs into tiles. Each block takes one expert, and reads all the ids twice.
//
//   count its pairs, and those of the experts before it --> its slots --> write its pairs there
//
// An expert with `earlier` pairs before it starts at slot earlier / capacity + expert. That leaves each enough slots,
// so no block needs another's count, and nothing is atomic.
#pragma once

#include <algorithm>

#include "device/pairs.cuh"
#include "steps/expert_params.hpp"
#include "steps/params.hpp"

namespace bitmill::kernels {

// The same as sum_over_lanes, over the block's threads. `list` has room for a number from each warp.
BITMILL_DEVICE LaneSums sum_over_threads(uint32_t value, uint32_t threads, ptx::Shared list) {
  const uint32_t lane = ptx::thread_index().x % kWarpLanes, warp = ptx::thread_index().x / kWarpLanes;
  const LaneSums in_warp = sum_over_lanes(value, lane);
  if (lane == 0) store_shared_count(list + warp * sizeof(uint32_t), in_warp.total);
  ptx::sync_block();
  const uint32_t of_warp = lane * kWarpLanes < threads ? ptx::load_shared<uint32_t>(list + lane * sizeof(uint32_t)) : 0;
  return {in_warp.before + sum_over_lanes(lane < warp ? of_warp : 0, lane).total, sum_over_lanes(of_warp, lane).total};
}

// Calls visit(pair, expert) for each of the thread's pairs, with several loads in flight.
template <class Visit>
BITMILL_DEVICE void for_each_pair(const SortParams& p, const Visit& visit) {
  constexpr uint32_t kInFlight = 4;
  BITMILL_NO_UNROLL
  for (uint32_t first = ptx::thread_index().x; first < p.ids.pairs; first += kInFlight * p.threads) {
    ptx::Array<uint32_t, kInFlight> experts;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kInFlight; ++i) experts[i] = expert_of(p.ids, first + i * p.threads);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kInFlight; ++i) visit(first + i * p.threads, experts[i]);
  }
}

template <class Params>
BITMILL_KERNEL(kStepRegisters)
void sort_kernel(const Params p) {
  const uint32_t expert = ptx::block_index().x, capacity = p.sorted.capacity;
  ptx::wait_for_previous_kernel();
  ptx::let_next_kernel_start();
  uint32_t own = 0, lower = 0;
  for_each_pair(p, [&](uint32_t /*pair*/, uint32_t its) {
    own += its == expert ? 1 : 0;
    lower += its < expert ? 1 : 0;
  });
  const LaneSums pairs = sum_over_threads(own, p.threads, ptx::shared_start());
  const uint32_t earlier = sum_over_threads(lower, p.threads, ptx::shared_start() + kSharedLine).total;
  const uint32_t first = earlier / capacity + expert;
  const uint32_t end = expert + 1 == p.ids.experts ? p.sorted.slots : (earlier + pairs.total) / capacity + expert + 1;
  BITMILL_NO_UNROLL
  for (uint32_t slot = first + ptx::thread_index().x; slot < end; slot += p.threads) {
    const uint32_t taken = std::min((slot - first) * capacity, pairs.total);
    ptx::store_global(p.sorted.tiles + 2 * slot, expert);
    ptx::store_global(p.sorted.tiles + 2 * slot + 1, std::min(pairs.total - taken, capacity));
  }
  if (own == 0) return;
  uint32_t* to = p.sorted.pairs + first * capacity + pairs.before;
  for_each_pair(p, [&](uint32_t pair, uint32_t its) {
    if (its == expert) ptx::store_global(to++, pair);
  });
}

}  // namespace bitmill::kernels
