// The router kernel: the norm, the router's product and the choice of experts, in one launch.
//
//   x --> norm --> one x stage --> the stream kernel's --> a block's logits --> the first block --> ids and weights
//           '--> a copy for the experts     main loop
//
// A cluster takes one token, and each of its blocks some rows. So the weight is read once for every token, which suits
// only few of them.
#pragma once

#include "device/instances.cuh"
#include "families/stream/kernel.cuh"
#include "families/stream/router_specs.hpp"
#include "steps/route.cuh"

namespace bitmill::kernels {

template <int Index>
struct RouterConfig : SpecConfig<kSpecs<RouterSpec>[Index].stream> {};

// The block's threads lie along x, as the norm expects.
BITMILL_DEVICE Place find_router_place(const RouterParams& p) {
  Place place{};
  place.shared = ptx::warp_uniform(ptx::shared_start()) + choice_bytes(p.n);
  place.lane = ptx::lane_index();
  place.warp = ptx::warp_uniform(ptx::thread_index().x / kWarpLanes);
  place.row_warp = ptx::warp_uniform(place.warp / p.k_warps);
  place.k_warp = place.warp - place.row_warp * p.k_warps;
  place.block_row = ptx::block_index().y * p.row_warps * kTileRows;
  place.row = place.block_row + place.row_warp * kTileRows;
  place.tokens = 1;
  place.end_k_step = p.weight.k_tiles;
  return place;
}

// The whole block calls together.
template <class C>
BITMILL_DEVICE void stage_token(const RouterParams& p, const Place& place, uint32_t token) {
  using Number = typename C::Number;
  const NormalizeParams& norm = p.normalize;
  normalize_token<Number>(norm, token, p.weight.k_tiles * C::kTileCols, [&](const Floats& values, uint32_t col) {
    Pairs bits;
    BITMILL_UNROLL
    for (int i = 0; i < 4; ++i) bits[i] = ptx::narrow_pair<Number>(values[2 * i], values[2 * i + 1]);
    ptx::store_shared_x4(place.shared + p.shared.x_stages + col * sizeof(uint16_t), bits);
    if (place.block_row == 0 && norm.norm.gamma.data != nullptr) store_pairs(bits, norm.out, token, col, norm.k);
  });
  ptx::sync_block();
}

// Each of the block's first threads adds up four logits, and gives them to the cluster's first block.
BITMILL_DEVICE void deliver_logits(const RouterParams& p, const Place& place) {
  const uint32_t first = ptx::thread_index().x * 4, row = place.block_row + first;
  if (first >= p.row_warps * kTileRows || row >= p.n) return;
  Array<float, 4> sums = {};
  Array<uint32_t, 4> bits;
  for (uint32_t k_warp = 0; k_warp < p.k_warps; ++k_warp) {
    ptx::load_shared_x4(bits,
                        place.shared + p.shared.partials + k_warp * p.shared.partial_bytes + first * sizeof(float));
    BITMILL_UNROLL
    for (int i = 0; i < 4; ++i) sums[i] += ptx::float_from_bits(bits[i]);
  }
  BITMILL_UNROLL
  for (int i = 0; i < 4; ++i) bits[i] = ptx::bits_of_float(sums[i]);
  if (p.blocks == 1) return ptx::store_shared_x4(TokenRouter::logit_at(row), bits);
  ptx::send_x4(0, TokenRouter::logit_at(row), bits, place.shared + kPartialsBarrier);
}

template <class C>
BITMILL_KERNEL(C::kRegisters)
void router_kernel(const RouterParams p) {
  const uint32_t thread = ptx::thread_index().x, token = ptx::block_index().x;
  const Place place = find_router_place(p);
  const bool chooses = place.block_row == 0;
  WeightRing<C> ring(p, place);
  ring.prefetch_codes();
  if (chooses) prefetch_columns(p.normalize.norm.gamma, 0, p.weight.k, thread, p.normalize.threads);
  if (chooses && thread < p.n && p.choice.choice_bias.data != nullptr)
    ptx::prefetch_l2(p.choice.choice_bias.at(0, thread));
  ring.fill();
  if (p.blocks > 1) {
    if (chooses && place.warp == 0 && ptx::elect_one()) {
      ptx::mbarrier_init(place.shared + kPartialsBarrier, 1);
      ptx::fence_mbarrier_init();
      ptx::mbarrier_arrive_expecting(place.shared + kPartialsBarrier, (p.n + 3) / 4 * kVectorBytes);
    }
    ptx::cluster_arrive_relaxed();  // tells the other blocks that the first can receive
  }
  const Multiplier<C> multiplier(p, place);
  wait_between_products(p.m);

  Array<uint16_t, 2> biases = {};
  if (place.k_warp == 0) load_biases(biases, p.epilogue.bias, place.row + place.lane / 4, p.n);
  stage_token<C>(p, place, token);
  TokenRouter router(p.choice, place.lane);
  BITMILL_NO_UNROLL
  for (uint32_t id = thread; id < p.n && chooses; id += p.normalize.threads) router.load_choice_bias(id);
  typename C::Accumulators acc = {};
  add_k_steps<C>(acc, p, place, ring, multiplier,
                 [&](uint32_t /*x_stage*/, uint32_t /*first*/) { return place.shared + p.shared.x_stages; });
  BITMILL_UNROLL
  for (uint32_t i = 0; i < 2 && place.lane % 4 == 0; ++i) {
    const uint32_t row = place.row_warp * kTileRows + place.lane / 4 + 8 * i;
    ptx::store_shared_float(
        place.shared + p.shared.partials + place.k_warp * p.shared.partial_bytes + row * sizeof(float),
        ptx::multiply_add(acc[0][0][2 * i], Multiplier<C>::final_factor(), ptx::widen<typename C::Number>(biases[i])));
  }
  ptx::sync_block();
  if (p.blocks > 1) ptx::cluster_wait();
  deliver_logits(p, place);
  if (p.blocks == 1) ptx::sync_block();
  if (!chooses || place.warp != 0) return;
  if (p.blocks > 1) ptx::mbarrier_wait_for_cluster(place.shared + kPartialsBarrier);
  router.route(token);
}

template <int Index>
struct RouterInstance {
  static constexpr bool kWanted = true;
  static auto entry() { return ptx::entry_of<router_kernel<RouterConfig<Index>>>(); }
};

}  // namespace bitmill::kernels
