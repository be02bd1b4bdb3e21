// Batch invariance: one order of sums for each weight, which every M keeps.
//
// Only the family, k_split and k_blocks change a product's sums, so an invariant plan fixes those, and takes no other
// route. The planner and the tuner still choose every other key.
#include <algorithm>
#include <array>
#include <bit>

#include "families/common.hpp"
#include "families/stream/specs.hpp"
#include "plan/planner.hpp"

namespace bitmill::plan {
namespace {

constexpr std::array kFixedKeys = {&Schedule::tile, &Schedule::k_split,  &Schedule::k_blocks, &Schedule::pair,
                                   &Schedule::fp8,  &Schedule::cublaslt, &Schedule::body};

// Few tokens need K in chunks to fill the GPU, and many tokens pay for adding the chunks up. This is a formula of the
// shape, and not the cost model's choice, so that neither a new fit nor another count of SMs changes anyone's bits.
int chunks_of(const Layout& layout) {
  constexpr int64_t kFillingRows = 12288;  // of all chunks together, to give each SM one or two warpgroups
  constexpr int64_t kBalancingCols = 768;  // one more chunk saves K / chunks^2, and costs about this much
  int chunks = 1;
  while (chunks < kMaxKBlocks && chunks * layout.n < kFillingRows &&
         kBalancingCols * (chunks + 1) * (chunks + 1) <= layout.k) {
    ++chunks;
  }
  return chunks;
}

// On Hopper the order is the wgmma kernel's, which few tokens can also have from a stream kernel. Elsewhere, blocks
// along K may need a workspace that grows with M.
Schedule fixed_order(const Problem& problem) {
  constexpr int kMostSplit = 4;  // which every shape of stream kernel has room for
  const int chunks = chunks_of(problem.layout());
  Schedule order{.tile = 1, .k_split = 1, .k_blocks = chunks, .pair = 0, .fp8 = 0, .cublaslt = 0, .body = 0};
  if (problem.device->has_wgmma && !problem.has_experts()) {
    order.k_blocks = std::min(chunks, problem.device->max_cluster);
    if (problem.m <= kernels::kInvariantShapes.back().tokens) order.tile = kFree;
    return order;
  }
  order.tile = 0;
  order.k_split = std::min(static_cast<int>(std::bit_ceil(static_cast<unsigned>(chunks))), kMostSplit);
  order.k_blocks = 1;
  return order;
}

}  // namespace

Problem with_fixed_order(Problem problem) {
  if (!problem.options.invariant) return problem;
  Schedule& forced = problem.options.forced;
  const Schedule order = fixed_order(problem);
  const auto differs = [&](auto key) {
    return order.*key != kFree && forced.*key != kFree && forced.*key != order.*key;
  };
  if (std::ranges::any_of(kFixedKeys, differs)) {
    refuse(problem,
           text("with invariant set, this weight has ", to_text(order), " and no other route; leave those keys out"));
  }
  for (const auto key : kFixedKeys) {
    if (order.*key != kFree) forced.*key = order.*key;
  }
  return problem;
}

}  // namespace bitmill::plan
