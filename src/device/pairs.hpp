// How kernels see a call's choice of experts. A pair is one token and one of its experts: number token * top_k + j.
//
// A tile is some pairs of one expert, which a block multiplies together. Tiles lie in slots, of which there are enough
// for any ids, so that the host need not know those. An empty slot's blocks end at once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/tensors.hpp"

namespace bitmill::kernels {

constexpr uint32_t kNoExpert = ~0U;
constexpr uint32_t kMostTopK = 128;

struct ExpertIds {
  const std::byte* ids;
  int64_t row_bytes, col_bytes;
  Strided<const int32_t> map;  // may be null
  uint32_t top_k, pairs;
  uint32_t known, experts;  // how many ids the map has, or else there are experts; and how many experts there are
  bool wide;                // the ids have 64 bits
};

// Up to this many pairs, each block finds its tile in the ids, and a slot is a pair. More are sorted first.
constexpr uint32_t kScannedPerLane = 5, kMostScannedPairs = kScannedPerLane * kWarpLanes;

struct PairTile {
  uint32_t expert, pairs;
};

struct PairTiles {
  uint32_t* tiles;  // a PairTile for each slot, or null if nothing is sorted
  uint32_t* pairs;  // `capacity` for each slot
  uint32_t capacity, slots;
};

}  // namespace bitmill::kernels
