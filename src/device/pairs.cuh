// Reading the ids, and finding a slot's tile of pairs.
#pragma once

#include <algorithm>

#include "device/pairs.hpp"
#include "device/ptx/ptx.cuh"

namespace bitmill::kernels {

// kNoExpert for a pair past the last, and for an id that names none.
BITMILL_DEVICE uint32_t expert_of(const ExpertIds& ids, uint32_t pair) {
  uint32_t id = kNoExpert, high = 0;
  const std::byte* from = ids.ids + pair / ids.top_k * ids.row_bytes + pair % ids.top_k * ids.col_bytes;
  if (pair < ids.pairs) id = ptx::load_global(reinterpret_cast<const uint32_t*>(from));
  if (pair < ids.pairs && ids.wide) high = ptx::load_global(reinterpret_cast<const uint32_t*>(from) + 1);
  if (high != 0 || id >= ids.known) return kNoExpert;
  if (ids.map.data != nullptr) id = ptx::load_global(reinterpret_cast<const uint32_t*>(ids.map.at(0, id)));
  return id < ids.experts ? id : kNoExpert;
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
  const uint32_t expert = expert_of(ids, slot), first = lane * kScannedPerLane;
  if (capacity == 1) {
    if (lane == 0) keep(0, slot);
    return {expert, expert != kNoExpert ? 1U : 0U};
  }
  uint32_t hits = 0, count = 0;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kScannedPerLane; ++i) {
    const bool hit = expert_of(ids, first + i) == expert;
    hits |= (hit && first + i >= slot ? 1U : 0U) << i;
    count += hit ? (first + i < slot ? kEarlier : 1) : 0;
  }
  const LaneSums sums = sum_over_lanes(count, lane);
  if (expert == kNoExpert || sums.total / kEarlier % capacity != 0) return {expert, 0};
  uint32_t index = sums.before % kEarlier;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kScannedPerLane; ++i) {
    if ((hits >> i & 1) != 0 && index < capacity) keep(index++, first + i);
  }
  return {expert, std::min(sums.total % kEarlier, capacity)};
}

// The whole warp calls together, and for each of the tile's pairs one lane calls keep(index, pair).
template <class Keep>
BITMILL_DEVICE PairTile find_tile(const ExpertIds& ids, const PairTiles& sorted, uint32_t slot, uint32_t lane,
                                  const Keep& keep) {
  PairTile tile{};
  if (sorted.tiles == nullptr) {
    tile = scan_for_tile(ids, sorted.capacity, slot, lane, keep);
  } else {
    tile = {ptx::load_global(sorted.tiles + 2 * slot), ptx::load_global(sorted.tiles + 2 * slot + 1)};
    if (lane < tile.pairs) keep(lane, ptx::load_global(sorted.pairs + slot * sorted.capacity + lane));
  }
  return {ptx::warp_uniform(tile.expert), ptx::warp_uniform(tile.pairs)};
}

}  // namespace bitmill::kernels
