// Sorts many pairs by expert, and lists both products' tiles.
//
//   all ids --> a count for each expert --> its first row --> the rows of the block's own share of the pairs
//                                      '--> its first slot --> the block's share of its tiles
//
// Every block counts all the pairs, so none needs another's result. An expert's pairs may come in any order, which
// changes no result.
#pragma once

#include <algorithm>

#include "device/pairs.cuh"
#include "steps/expert_params.hpp"

namespace bitmill::kernels {

// The same as sum_over_lanes, over the block's threads, for three values at once. Each has a line of shared memory.
BITMILL_DEVICE void sum_over_threads(ptx::Array<LaneSums, 3>& sums, const ptx::Array<uint32_t, 3>& values,
                                     uint32_t threads) {
  const uint32_t lane = ptx::thread_index().x % kWarpLanes, warp = ptx::thread_index().x / kWarpLanes;
  const auto of_warp = [](int i, uint32_t its) {
    return ptx::shared_start() + i * kSharedLine + its * sizeof(uint32_t);
  };
  BITMILL_UNROLL
  for (int i = 0; i < 3; ++i) sums[i] = sum_over_lanes(values[i], lane);
  BITMILL_UNROLL
  for (int i = 0; i < 3 && lane == 0; ++i) store_shared_count(of_warp(i, warp), sums[i].total);
  ptx::sync_block();
  BITMILL_UNROLL
  for (int i = 0; i < 3; ++i) {
    const uint32_t its = lane < threads / kWarpLanes ? ptx::load_shared<uint32_t>(of_warp(i, lane)) : 0;
    sums[i] = {sums[i].before + ptx::total_over_lanes(lane < warp ? its : 0), ptx::total_over_lanes(its)};
  }
}

// The whole block calls every function together. A thread owns a run of experts.
class PairSorter {
 public:
  BITMILL_DEVICE explicit PairSorter(const SortParams& p)
      : p_(p),
        thread_(ptx::thread_index().x),
        block_(ptx::block_index().x),
        first_expert_(thread_ * p.thread_experts),
        end_expert_(std::min(first_expert_ + p.thread_experts, p.experts)) {
    BITMILL_NO_UNROLL
    for (uint32_t i = thread_; i < 2 * p.experts; i += p.threads) store_shared_count(earlier_at(i), 0);
    ptx::sync_block();
  }

  // Counts the pairs before the block's share apart from the others.
  BITMILL_DEVICE void count() const {
    for_each_pair(0, p_.ids.pairs, [&](uint32_t pair, uint32_t expert) {
      ptx::add_shared(pair < block_ * p_.block_pairs ? earlier_at(expert) : later_at(expert), 1);
    });
    ptx::sync_block();
  }

  // Leaves each expert's count of earlier pairs as the row of the block's first.
  BITMILL_DEVICE void lay_out() const {
    ptx::Array<uint32_t, 3> counts = {};  // of both products' tiles, and of the pairs
    BITMILL_NO_UNROLL
    for (uint32_t expert = first_expert_; expert < end_expert_; ++expert) {
      BITMILL_UNROLL
      for (int i = 0; i < 3; ++i) counts[i] += i < 2 ? p_.tiles[i].count_for(pairs_of(expert)) : pairs_of(expert);
    }
    ptx::Array<LaneSums, 3> sums;
    sum_over_threads(sums, counts, p_.threads);
    uint32_t row = sums[2].before;
    BITMILL_UNROLL
    for (int i = 0; i < 2; ++i) list_tiles(p_.tiles[i], sums[i], row);
    BITMILL_NO_UNROLL
    for (uint32_t expert = first_expert_; expert < end_expert_; ++expert) {
      const uint32_t count = pairs_of(expert);
      store_shared_count(earlier_at(expert), row + ptx::load_shared<uint32_t>(earlier_at(expert)));
      row += count;
    }
    ptx::sync_block();
  }

  BITMILL_DEVICE void place() const {
    const uint32_t first = block_ * p_.block_pairs;
    for_each_pair(first, std::min(first + p_.block_pairs, p_.ids.pairs), [&](uint32_t pair, uint32_t expert) {
      const uint32_t row = ptx::add_shared(earlier_at(expert), 1);
      ptx::store_global(p_.sorted_pairs + row, pair);
      ptx::store_global(p_.rows + pair, row);
    });
  }

 private:
  static BITMILL_DEVICE ptx::Shared earlier_at(uint32_t expert) {
    return ptx::shared_start() + kSortListBytes + expert * sizeof(uint32_t);
  }
  [[nodiscard]] BITMILL_DEVICE ptx::Shared later_at(uint32_t expert) const { return earlier_at(p_.experts + expert); }

  [[nodiscard]] BITMILL_DEVICE uint32_t pairs_of(uint32_t expert) const {
    return ptx::load_shared<uint32_t>(earlier_at(expert)) + ptx::load_shared<uint32_t>(later_at(expert));
  }

  // Calls visit(pair, expert) for the thread's share of those pairs that have one, with several loads in flight.
  template <class Visit>
  BITMILL_DEVICE void for_each_pair(uint32_t first, uint32_t end, const Visit& visit) const {
    constexpr uint32_t kInFlight = 8;
    BITMILL_NO_UNROLL
    for (first += thread_; first < end; first += kInFlight * p_.threads) {
      ptx::Array<uint32_t, kInFlight> experts;
      find_experts<kInFlight>(experts, p_.ids, end, [&](uint32_t i) { return first + i * p_.threads; });
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kInFlight; ++i) {
        if (experts[i] != kNoExpert) visit(first + i * p_.threads, experts[i]);
      }
    }
  }

  // An expert's tiles are equally full, so that none pays for decoding its weights with only a few pairs.
  BITMILL_DEVICE void list_tiles(const PairTiles& tiles, const LaneSums& slots, uint32_t row) const {
    uint32_t slot = slots.before;
    BITMILL_NO_UNROLL
    for (uint32_t expert = first_expert_; expert < end_expert_; ++expert) {
      const uint32_t pairs = pairs_of(expert), count = tiles.count_for(pairs);
      BITMILL_NO_UNROLL
      for (uint32_t i = block_; i < count; i += p_.blocks) {
        const uint32_t share = count == 1 ? pairs : pairs / count, rest = pairs - share * count;
        ptx::store_global_x4(tiles.at(slot + i),
                             {expert, share + (i < rest ? 1 : 0), row + i * share + std::min(i, rest), 0});
      }
      slot += count;
      row += pairs;
    }
    BITMILL_NO_UNROLL
    for (slot = slots.total + block_ * p_.threads + thread_; slot < tiles.slots; slot += p_.blocks * p_.threads) {
      ptx::store_global_x4(tiles.at(slot), {0, 0, 0, 0});
    }
  }

  const SortParams& p_;
  uint32_t thread_, block_;
  uint32_t first_expert_, end_expert_;
};

template <class Params>
BITMILL_KERNEL(kStepRegisters)
void sort_kernel(const Params p) {
  const PairSorter sorter(p);
  ptx::let_next_kernel_start();
  ptx::wait_for_previous_kernel();
  sorter.count();
  sorter.lay_out();
  sorter.place();
}

}  // namespace bitmill::kernels
