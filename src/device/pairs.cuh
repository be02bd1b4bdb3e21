// Reading the ids, and finding a slot's tile of pairs.
#pragma once

#include <algorithm>

#include "device/epilogue.cuh"
#include "device/pairs.hpp"

namespace bitmill::kernels {

// The experts of pair(0) to pair(Count - 1): kNoExpert for a pair from `end` on, and for an id that names none. Every
// pair loads some id, since loads with conditions would wait for each other.
template <uint32_t Count, class Pair>
BITMILL_DEVICE void find_experts(ptx::Array<uint32_t, Count>& experts, const ExpertIds& ids, uint32_t end,
                                 const Pair& pair) {
  ptx::Array<uint32_t, Count> columns, highs;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < Count; ++i) {
    const uint32_t its = std::min(pair(i), end - 1);
    columns[i] = ids.column_of(its);
    const uint32_t* from = ids.words.at(ids.token_of(its), std::min(columns[i], ids.top_k - 1));
    experts[i] = ptx::load_global(from);
    highs[i] = ptx::load_global(from + ids.wide);
  }
  BITMILL_UNROLL
  for (uint32_t i = 0; i < Count; ++i) experts[i] = highs[i] * ids.wide == 0 ? experts[i] : kNoExpert;
  if (ids.map.data != nullptr) {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < Count; ++i) {
      const uint32_t mapped = ptx::load_global(ids.map.at(0, std::min(experts[i], ids.known - 1)));
      experts[i] = experts[i] < ids.known ? mapped : kNoExpert;
    }
  }
  BITMILL_UNROLL
  for (uint32_t i = 0; i < Count; ++i) {
    const uint32_t named = experts[i] < ids.routed ? experts[i] : kNoExpert;
    const uint32_t its = columns[i] < ids.top_k ? named : ids.routed + columns[i] - ids.top_k;
    experts[i] = pair(i) < end ? its : kNoExpert;
  }
}

BITMILL_DEVICE uint32_t expert_of(const ExpertIds& ids, uint32_t pair) {
  ptx::Array<uint32_t, 1> expert;
  find_experts<1>(expert, ids, ids.pairs, [&](uint32_t /*i*/) { return pair; });
  return expert[0];
}

// A pair's entry in the router's weights. A shared expert has none.
template <class Number>
BITMILL_DEVICE float weight_of(const ExpertIds& ids, const Matrix& weights, uint32_t pair) {
  if (ids.column_of(pair) >= ids.top_k) return 1;
  return widen_element<Number>(weights, load_element(weights, weights.at(ids.token_of(pair), ids.column_of(pair))));
}

struct LaneSums {
  uint32_t before, total;  // over the lanes before this one, and over all
};

// The whole warp calls together.
BITMILL_DEVICE LaneSums sum_over_lanes(uint32_t value, uint32_t lane) {
  LaneSums sums{0, value};
  BITMILL_UNROLL
  for (uint32_t bit = 1; bit < kWarpLanes; bit *= 2) {
    const uint32_t others = ptx::exchange_lanes(sums.total, bit);
    sums.before += (lane & bit) != 0 ? others : 0;
    sums.total += others;
  }
  return sums;
}

BITMILL_DEVICE void store_shared_count(ptx::Shared to, uint32_t count) {
  ptx::store_shared_float(to, ptx::float_from_bits(count));
}

// An expert's pairs, in their order, are cut into tiles, and each tile's slot is its first pair.
template <class Keep>
BITMILL_DEVICE PairTile scan_for_tile(const ExpertIds& ids, uint32_t capacity, uint32_t slot, uint32_t lane,
                                      const Keep& keep) {
  constexpr uint32_t kEarlier = 1 << 16;  // lets one sum count the pairs before the slot too
  const uint32_t first = lane * kScannedPerLane;
  ptx::Array<uint32_t, kScannedPerLane + 1> experts;
  find_experts<kScannedPerLane + 1>(experts, ids, ids.pairs,
                                    [&](uint32_t i) { return i < kScannedPerLane ? first + i : slot; });
  const uint32_t expert = experts[kScannedPerLane];
  uint32_t count = 0;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kScannedPerLane; ++i) count += experts[i] == expert ? (first + i < slot ? kEarlier : 1) : 0;
  const LaneSums sums = sum_over_lanes(count, lane);
  const bool is_first = expert != kNoExpert && sums.total / kEarlier % capacity == 0;
  uint32_t index = is_first ? sums.before % kEarlier : capacity;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kScannedPerLane; ++i) {
    if (experts[i] == expert && first + i >= slot && index < capacity) keep(index++, first + i);
  }
  return {ptx::warp_uniform(expert), ptx::warp_uniform(is_first ? std::min(sums.total % kEarlier, capacity) : 0), 0};
}

// The whole warp calls together.
BITMILL_DEVICE PairTile listed_tile(const PairTiles& tiles, uint32_t slot) {
  ptx::Array<uint32_t, 4> words;
  ptx::load_global_x4(words, tiles.at(slot));
  return {ptx::warp_uniform(words[0]), ptx::warp_uniform(words[1]), ptx::warp_uniform(words[2])};
}

}  // namespace bitmill::kernels
