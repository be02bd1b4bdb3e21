// The router kernel: the norm, the router's product and the choice of experts, in one launch.
//
//   a warp for each token    x --> squares <-> the other blocks --> normalized --> the x stage, and the experts' x
//   a warp for each panel    weights --> the stream kernel's main loop --> partial logits --.
//   block t, for token t     ids and weights <-- the choice <-- their sums <-----------------'
//
// A cluster takes up to eight tokens, and no more than it has blocks. Each block takes a share of K. The call is as
// long as one warp's path through the instructions, so the warps do different things side by side.
#pragma once

#include <algorithm>

#include "device/instances.cuh"
#include "families/stream/kernel.cuh"
#include "families/stream/router_specs.hpp"
#include "steps/route.cuh"

namespace bitmill::kernels {

template <int Index>
struct RouterConfig : SpecConfig<kSpecs<RouterSpec>[Index].stream> {
  static constexpr int kRegisters = kRouterShape.registers;
};

constexpr uint32_t kSquaresBarrier = kXBarriers;

// The tokens' warps come first, and have no rows.
BITMILL_DEVICE Place find_router_place(const RouterParams& p, uint32_t warp) {
  Place place{};
  place.shared = ptx::warp_uniform(ptx::shared_start()) + p.choice.plan.bytes;
  place.lane = ptx::thread_index().x;
  place.warp = warp - kTokenTile;
  place.row = warp < kTokenTile ? p.n : place.warp * kPanelRows;
  place.token = ptx::block_index().x * p.tokens;
  place.tokens = std::min(p.m - place.token, p.tokens);
  place.k_block = ptx::block_index().y;
  place.first_k_step = p.split.first_k_step(place.k_block);
  place.end_k_step = place.first_k_step + p.split.k_steps(place.k_block);
  return place;
}

// A launch of single blocks has no cluster, in which a send is an illegal instruction.
BITMILL_DEVICE bool has_cluster(const RouterParams& p) { return ptx::has_sm90() && p.split.blocks > 1; }

// Of a float from each block, with all the loads in flight at once.
BITMILL_DEVICE float sum_of_shares(Shared first, uint32_t pitch, uint32_t blocks) {
  Array<float, 4> sums = {};
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kMostRouterBlocks; ++i)
    sums[i % 4] += i < blocks ? ptx::load_shared_float(first + i * pitch) : 0;
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// One token's share of the x stage. Its whole warp calls together.
template <class C>
class TokenStage {
 public:
  BITMILL_DEVICE TokenStage(const RouterParams& p, const Place& place, uint32_t token)
      : p_(p), place_(place), token_(token) {}

  [[nodiscard]] BITMILL_DEVICE bool has_norm() const { return p_.norm.gamma.data != nullptr; }

  // Stages x and gamma as they are, and returns the sum of the squares.
  [[nodiscard]] BITMILL_DEVICE float load() const {
    Array<float, 2> squares = {};
    for_each_vector([&](uint32_t col, Shared at) {
      Pairs x, gamma = {};
      if (col < std::min(p_.aligned_cols, p_.norm.gamma.vector_cols)) {  // one branch, so that both loads fly together
        ptx::load_global_x4(x, p_.x + (place_.token + token_) * p_.x_row_stride + col);
        ptx::load_global_x4(gamma, p_.norm.gamma.data + col * sizeof(uint16_t));
      } else {
        load_pairs(x, p_.unnormalized, place_.token + token_, col, p_.weight.k);
        if (has_norm()) load_pairs(gamma, p_.norm.gamma, 0, col, p_.weight.k);
      }
      ptx::store_shared_x4(at, x);
      ptx::store_shared_x4(at + p_.shared.x_stage_bytes, gamma);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kVectorCols; ++i)
        squares[i % 2] = ptx::multiply_add(value(x, i), value(x, i), squares[i % 2]);
    });
    return sum_in_warp(squares[0] + squares[1]);
  }

  // The experts' x is padded to whole vectors.
  BITMILL_DEVICE void normalize(float squares) const {
    const float factor = norm_factor(sum_over_blocks(squares), p_.norm.one_over_k, p_.norm.epsilon);
    for_each_vector([&](uint32_t col, Shared at) {
      Pairs x, gamma;
      ptx::load_shared_x4(x, at);
      ptx::load_shared_x4(gamma, at + p_.shared.x_stage_bytes);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kVectorCols; i += 2) {
        x[i / 2] = ptx::narrow_pair<Number>(value(x, i) * factor * value(gamma, i),
                                            value(x, i + 1) * factor * value(gamma, i + 1));
      }
      ptx::store_shared_x4(at, x);
      std::byte* row = p_.normalized.data + (place_.token + token_) * p_.normalized.row_bytes;
      if (col < p_.weight.k) ptx::store_global_x4(row + col * sizeof(uint16_t), x);
    });
  }

 private:
  using Number = typename C::Number;

  static BITMILL_DEVICE float value(const Pairs& pairs, uint32_t i) {
    return ptx::widen<Number>(pairs[i / 2] >> i % 2 * 16);
  }

  template <class Visit>
  BITMILL_DEVICE void for_each_vector(const Visit& visit) const {
    const uint32_t first = place_.first_k_step * C::kTileCols, end = place_.end_k_step * C::kTileCols;
    BITMILL_NO_UNROLL
    for (uint32_t vector = place_.lane; first + vector * kVectorCols < end; vector += kWarpLanes) {
      visit(first + vector * kVectorCols, place_.shared + p_.shared.x_stages + x_offset(p_, token_, vector));
    }
  }

  // Every block adds in the same order.
  [[nodiscard]] BITMILL_DEVICE float sum_over_blocks(float own) const {
    if (!has_cluster(p_)) return own;
    const Shared list = place_.shared + p_.squares + token_ * kMostRouterBlocks * sizeof(float);
    const Shared barrier = place_.shared + kSquaresBarrier;
    if (place_.lane < p_.split.blocks)
      ptx::send_float(place_.lane, list + place_.k_block * sizeof(float), own, barrier);
    ptx::mbarrier_wait_for_cluster(barrier);
    return sum_of_shares(list, sizeof(float), p_.split.blocks);
  }

  const RouterParams& p_;
  const Place& place_;
  uint32_t token_;
};

// Gives the warp's partial logits to the blocks that choose for their tokens.
template <class C>
BITMILL_DEVICE void send_logits(const RouterParams& p, const Place& place, const typename C::Accumulators& acc) {
  const Shared first = place.shared + p.shared.partials + place.k_block * p.shared.partial_bytes +
                       (place.row + place.lane / 4) * sizeof(float);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < 8; ++i) {
    const uint32_t token = place.lane % 4 * 2 + i / 4, row = i % 4;
    if (token >= place.tokens) return;
    const Shared to = first + 8 * row * sizeof(float);
    const float logit = acc[row / 2][0][row % 2 * 2 + i / 4] * Multiplier<C>::final_factor();
    has_cluster(p) ? ptx::send_float(token, to, logit, place.shared + kPartialsBarrier)
                   : ptx::store_shared_float(to, logit);
  }
}

// One thread calls this. No send may come before the cluster's barrier.
BITMILL_DEVICE void expect_sends(const RouterParams& p, const Place& place) {
  ptx::mbarrier_init(place.shared + kPartialsBarrier, 1);
  ptx::mbarrier_init(place.shared + kSquaresBarrier, 1);
  ptx::fence_mbarrier_init();
  if (place.k_block < place.tokens)
    ptx::mbarrier_arrive_expecting(place.shared + kPartialsBarrier, p.split.blocks * p.shared.partial_bytes);
  if (p.norm.gamma.data != nullptr)
    ptx::mbarrier_arrive_expecting(place.shared + kSquaresBarrier, p.split.blocks * place.tokens * sizeof(float));
}

// A model reads each of these once a step, so they come from DRAM.
template <class C>
BITMILL_DEVICE void prefetch_vectors(const RouterParams& p, const Place& place) {
  prefetch_columns(p.norm.gamma, place.first_k_step * C::kTileCols, place.end_k_step * C::kTileCols, place.lane,
                   kWarpLanes);
  const uint32_t id = std::min(place.lane * kMostRouterPanels, p.n - 1);
  if (p.epilogue.bias.data != nullptr) ptx::prefetch_l2(p.epilogue.bias.at(id));
  if (p.choice.choice_bias.data != nullptr) ptx::prefetch_l2(p.choice.choice_bias.at(0, id));
}

template <class C>
BITMILL_KERNEL(C::kRegisters)
void router_kernel(const RouterParams p) {
  const uint32_t warp = ptx::warp_uniform(ptx::thread_index().y);
  const Place place = find_router_place(p, warp);
  const bool multiplies = warp >= kTokenTile, has_token = warp < place.tokens;
  WeightRing<C> ring(p, place);
  if (multiplies) ring.prefetch_all_codes();
  if (has_cluster(p)) {
    if (warp == kTokenTile - 1 && ptx::elect_one()) expect_sends(p, place);
    ptx::cluster_arrive_relaxed();
  }
  if (multiplies) ring.fill();
  if (warp == kTokenTile - 2) prefetch_vectors<C>(p, place);
  const Multiplier<C> multiplier(p, place);
  wait_between_products(p.m);

  const TokenStage<C> stage(p, place, warp);
  const float squares = has_token ? stage.load() : 0;
  if (has_cluster(p)) ptx::cluster_wait();
  if (has_token && stage.has_norm()) stage.normalize(squares);
  ptx::sync_block();
  if (multiplies) {
    typename C::Accumulators acc = {};
    add_k_steps<C>(acc, p, place, ring, multiplier,
                   [&](uint32_t /*x_stage*/, uint32_t /*first*/) { return place.shared + p.shared.x_stages; });
    send_logits<C>(p, place, acc);
  }
  if (place.k_block >= place.tokens) return;

  TokenRouter router(p.choice, warp, place.lane);
  router.prepare([&](uint32_t id) {
    const Bias& bias = p.epilogue.bias;
    return bias.data != nullptr ? ptx::widen<typename C::Number>(ptx::load_global(bias.at(id))) : 0;
  });
  has_cluster(p) ? ptx::mbarrier_wait_for_cluster(place.shared + kPartialsBarrier) : ptx::sync_block();
  router.route(place.token + place.k_block, [&](uint32_t id) {
    return sum_of_shares(place.shared + p.shared.partials + id * sizeof(float), p.shared.partial_bytes, p.split.blocks);
  });
}

template <int Index>
struct RouterInstance {
  static constexpr bool kWanted = true;
  static auto entry() { return ptx::entry_of<router_kernel<RouterConfig<Index>>>(); }
};

}  // namespace bitmill::kernels
