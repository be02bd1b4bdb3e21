// How kernels see a call's choice of experts. A pair is one token and one of its experts, in the order of its ids and
// then of the shared experts.
//
// A tile is some pairs of one expert, which a block multiplies together. Tiles lie in slots, of which there are enough
// for any ids, so that the host need not know those.
//
// Each pair has a row in the tensors between the steps. Few pairs keep their order. Many are sorted by expert first.
#pragma once

#include <cstdint>

#include "device/tensors.hpp"
#include "format/activation.hpp"

namespace bitmill::kernels {

constexpr uint32_t kNoExpert = ~0U;
constexpr uint32_t kMostTopK = 128;      // with the shared experts
constexpr uint32_t kMostExperts = 4096;  // so that shared memory holds a few words for each

struct ExpertIds {
  Strided<const uint32_t> words;  // the low word of each id
  Strided<const uint32_t> map;    // may be null
  uint32_t top_k, per_token;      // the ids of a token, and its pairs
  uint32_t reciprocal;            // of per_token, times 2^31
  uint32_t pairs;
  uint32_t known, routed;  // how many ids the map has, or else the experts that ids can name; and those experts
  uint32_t wide;           // 1 if the ids have 64 bits

  [[nodiscard]] constexpr uint32_t token_of(uint32_t pair) const { return uint64_t{pair} * reciprocal >> 31; }
  [[nodiscard]] constexpr uint32_t column_of(uint32_t pair) const { return pair - token_of(pair) * per_token; }
};

// Up to this many pairs, each block can find its tile in the ids, and a slot is a pair.
constexpr uint32_t kScannedPerLane = 5, kMostScannedPairs = kScannedPerLane * kWarpLanes;

struct PairTile {
  uint32_t expert;
  uint32_t pairs;  // 0 in an empty slot
  uint32_t first;  // its first row, if the pairs are sorted
};

// One product's tiles. Sorting fills the first slots, and marks the rest as empty.
struct PairTiles {
  uint32_t* table;  // a vector for each slot, which starts with its PairTile; null if nothing is sorted
  uint32_t capacity, slots;
  uint32_t reciprocal;  // of the capacity, times 2^31

  [[nodiscard]] constexpr uint32_t count_for(uint32_t pairs) const {
    return uint64_t{pairs + capacity - 1} * reciprocal >> 31;
  }
  [[nodiscard]] constexpr uint32_t* at(uint32_t slot) const { return table + slot * (kVectorBytes / sizeof(uint32_t)); }
};

// What a kernel that multiplies by experts has beside a product's arguments, whose weight and bias are the first
// expert's.
struct ExpertProduct {
  ExpertIds ids;
  PairTiles tiles;
  const uint32_t* sorted_pairs;       // the pair in each row
  int64_t expert_bytes, bias_stride;  // from one expert to the next
  bool is_up;                         // x then has a row for each token, and else one for each pair
  Activation activation;              // of the up product
  Matrix x_weights;                   // of the same, where the router's weights apply to x; else null
};

}  // namespace bitmill::kernels
