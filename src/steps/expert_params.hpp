// The arguments of the small kernels before and after the experts' products.
#pragma once

#include "device/pairs.hpp"
#include "device/ptx/types.hpp"
#include "format/router.hpp"
#include "steps/params.hpp"

namespace bitmill::kernels {

// From a token's logits to its ids and weights.
struct ChoiceParams {
  RouterRule rule;
  uint32_t known;                    // the logits of a token
  Strided<const float> choice_bias;  // may be null
  Strided<uint32_t> ids;
  Strided<float> weights;
};

// Shared memory then starts with the chosen ids, the logits and the keys.
constexpr uint32_t padded_ids(uint32_t known) { return (known + kWarpLanes - 1) / kWarpLanes * kWarpLanes; }
constexpr uint32_t choice_bytes(uint32_t known) { return (kMostTopK + 2 * padded_ids(known)) * sizeof(float); }

struct RouteParams : ChoiceParams {
  Strided<const float> logits;
  uint32_t m;
};

constexpr uint32_t kSortThreads = 512;
constexpr uint32_t kSortListBytes =
    3 * kSharedLine;  // for three sums over the block. Two counts for each expert follow

struct SortParams {
  ExpertIds ids;
  ptx::Array<PairTiles, 2> tiles;  // of the two products
  uint32_t *sorted_pairs, *rows;   // the pair in each row, and the row of each pair
  uint32_t experts;
  uint32_t blocks, block_pairs;
};

constexpr uint32_t kCombineThreads = kMostTopK;

struct CombineParams {
  ExpertIds ids;
  const uint32_t* rows;  // of each pair; null if nothing is sorted
  Matrix weights;        // null if they were applied to x
  Matrix partials;       // a row for each pair, padded to whole vectors
  Matrix y, residual;
  float routed_scale;
  uint32_t m, n;
};

}  // namespace bitmill::kernels
