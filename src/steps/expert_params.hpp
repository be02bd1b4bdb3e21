// The arguments of the small kernels before and after the experts' products.
#pragma once

#include "device/pairs.hpp"
#include "device/ptx/types.hpp"
#include "format/router.hpp"
#include "steps/params.hpp"

namespace bitmill::kernels {

// How a block ranks a token's ids: first within runs of them, which are the groups if those count, and then the best of
// all runs. Lists of keys are padded to whole warps. They lie at the start of shared memory, at these offsets.
struct ChoicePlan {
  uint32_t runs, run_ids, run_pitch;
  uint32_t kept, finalists;                                   // of a run, and of all with padding
  uint32_t keys, finalist_keys, finalist_ids, chosen, bytes;  // the logits come first
};

// From a token's logits to its ids and weights.
struct ChoiceParams {
  RouterRule rule;
  uint32_t known;  // the logits of a token
  uint32_t warps;
  ChoicePlan plan;
  Strided<const float> choice_bias;  // may be null
  Strided<uint32_t> ids;
  Strided<float> weights;
};

struct RouteParams : ChoiceParams {
  Matrix logits;
  bool f16;  // of the 16-bit types
  uint32_t m;
};

constexpr uint32_t kSortListBytes =
    3 * kSharedLine;  // for three sums over the block. Two counts for each expert follow

struct SortParams {
  ExpertIds ids;
  ptx::Array<PairTiles, 2> tiles;  // of the two products
  uint32_t *sorted_pairs, *rows;   // the pair in each row, and the row of each pair
  uint32_t experts, thread_experts;
  uint32_t threads, blocks, block_pairs;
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
