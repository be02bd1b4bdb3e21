// The grouped stream kernel: one of an expert's two products, for one tile of its pairs.
//
//   ids --> the slot's expert --> its weights --> the stream kernel's --> bias --> activation, for up --> a row of y
//                 '--> its pairs --> their rows of x --> main loop                                       for each pair
//
// The up product must wait for the ids. It lets the down product start only then, so that one may read them, and fill
// its rings, while the up product still runs.
#pragma once

#include <algorithm>

#include "device/instances.cuh"
#include "device/pairs.cuh"
#include "families/stream/grouped_specs.hpp"
#include "families/stream/kernel.cuh"

namespace bitmill::kernels {

template <int Index>
struct GroupedConfig : SpecConfig<kSpecs<GroupedSpec>[Index].stream> {
  static constexpr bool kGrouped = true, kFused = true;  // as a fused kernel does, it has an epilogue of its own
  using Params = GroupedParams;
};

// A lane's share of a fragment: two rows eight apart, for two pairs.
template <class C>
class GroupedOutput {
 public:
  // `first` is the tile's. A lane with no pair or no row still takes part in the gate's exchange.
  BITMILL_DEVICE GroupedOutput(const GroupedParams& p, const Place& place, const Spot& spot, uint32_t first)
      : p_(p), row_(spot.row) {
    load_biases(biases_, p.epilogue.bias, spot.row, p.n);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      y_rows_[i] = kNoPair;
      if (spot.token + i >= place.tokens) continue;
      const uint32_t pair = XStages<C>::pair(p, place, spot.token + i);
      y_rows_[i] = p.experts.tiles.table != nullptr ? first + spot.token + i : pair;
      if (p.experts.x_weights.data != nullptr)
        weights_[i] = weight_of<Number>(p.experts.ids, p.experts.x_weights, pair);
    }
  }

  [[nodiscard]] BITMILL_DEVICE bool has_pair() const { return y_rows_[0] != kNoPair; }

  // The whole warp calls together.
  BITMILL_DEVICE void store(Array<float, 4>& sums) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      sums[i] = ptx::multiply_add(sums[i], weights_[i % 2], ptx::widen<Number>(biases_[i / 2]));
    }
    // With a gate, the lane with the even rows makes the output of the first two, and its neighbour that eight rows on.
    const bool is_gated = p_.experts.is_up && p_.experts.activation.has_gate, has_ups = row_ % 2 == 1;
    BITMILL_NO_UNROLL
    for (uint32_t half = 0; half < (is_gated ? 1U : 2U); ++half) {
      const uint32_t row = row_ + ((is_gated ? has_ups : half == 1) ? 8 : 0);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 2; ++i) {
        float value = half == 0 ? sums[i] : sums[2 + i], up = 1;
        if (is_gated) {
          const float other = ptx::exchange_floats(has_ups ? sums[i] : sums[2 + i], 4);
          value = has_ups ? other : sums[i];
          up = has_ups ? sums[2 + i] : other;
        }
        if (p_.experts.is_up) value = p_.experts.activation(value, up);
        if (y_rows_[i] == kNoPair || row >= p_.n) continue;
        store_element<Number>(p_.epilogue.y, p_.epilogue.y.at(y_rows_[i], row >> (is_gated ? 1 : 0)), value);
      }
    }
  }

 private:
  using Number = typename C::Number;
  static constexpr uint32_t kNoPair = ~0U;

  const GroupedParams& p_;
  uint32_t row_;
  Array<uint32_t, 2> y_rows_;
  Array<float, 2> weights_ = {1, 1};
  Array<uint16_t, 2> biases_ = {};
};

// For a down product whose warps each have all of K. That K is often so short that a reduction would take as long.
template <class C>
BITMILL_DEVICE void store_directly(const GroupedParams& p, const Place& place, const typename C::Accumulators& acc,
                                   uint32_t first) {
  const uint32_t row = place.block_row + place.row_warp * C::kRows + place.lane / 4;
  Array<Array<uint16_t, 2>, C::kRowTiles> biases = {};
  BITMILL_UNROLL
  for (int r = 0; r < C::kRowTiles; ++r) load_biases(biases[r], p.epilogue.bias, row + r * kTileRows, p.n);
  BITMILL_UNROLL
  for (int i = 0; i < 2 * C::kTokenTiles; ++i) {
    const uint32_t token = i / 2 * kTokenTile + place.lane % 4 * 2 + i % 2;
    if (token >= place.tokens) continue;
    const uint32_t y_row = p.experts.tiles.table != nullptr ? first + token : XStages<C>::pair(p, place, token);
    float* to = reinterpret_cast<float*>(p.epilogue.y.at(y_row, 0)) + row;
    BITMILL_UNROLL
    for (int j = 0; j < 2 * C::kRowTiles; ++j) {
      const float sum = acc[j / 2][i / 2][j % 2 * 2 + i % 2] * Multiplier<C>::final_factor();
      const float value = ptx::multiply_add(sum, 1, ptx::widen<typename C::Number>(biases[j / 2][j % 2]));
      if (row + 8 * j < p.n) ptx::store_global(to + 8 * j, value);
    }
  }
}

template <class C>
BITMILL_DEVICE void finish_grouped(const GroupedParams& p, const Place& place, const Reduction<C>& reduction,
                                   const typename C::Accumulators& acc) {
  // Reading this again spares the main loop a register.
  const PairTiles& tiles = p.experts.tiles;
  const uint32_t first = tiles.table != nullptr ? listed_tile(tiles, ptx::block_index().z).first : 0;
  if (!p.experts.is_up && p.k_warps == 1 && p.cluster_log2 == 0) return store_directly<C>(p, place, acc, first);
  reduction.send(acc, [](uint32_t /*rank*/, Shared /*barrier*/) {});
  reduction.wait();
  BITMILL_NO_UNROLL
  for (uint32_t owned = place.warp; reduction.owns(owned); owned += place.warps) {
    const Spot spot = reduction.spot(owned);
    if (spot.token / kTokenTile * kTokenTile >= place.tokens) continue;
    const GroupedOutput<C> output(p, place, spot, first);
    Array<float, 4> sums = {};
    if (output.has_pair()) reduction.add_partials(sums, owned);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) sums[i] *= Multiplier<C>::final_factor();
    output.store(sums);
  }
}

BITMILL_DEVICE GroupedParams of_expert(GroupedParams p, uint32_t expert) {
  const int64_t bytes = expert * p.experts.expert_bytes;
  p.weight.codes += bytes;
  p.weight.scale_blocks += bytes;
  p.factors = reinterpret_cast<const RowFactor*>(reinterpret_cast<const std::byte*>(p.factors) + bytes);
  if (p.map != nullptr) p.map += bytes / int64_t{sizeof(int32_t)};
  p.epilogue.bias.data += expert * p.experts.bias_stride;
  return p;
}

// Finds the block's tile, and lists its pairs for the x stages. Of sorted pairs, the down product lists the rows, since
// it needs no more. The whole block calls together.
template <class C>
BITMILL_DEVICE PairTile find_tile(const GroupedParams& all, const Place& place) {
  const ExpertProduct& p = all.experts;
  const uint32_t slot = ptx::block_index().z;
  const auto keep = [&](uint32_t index, uint32_t pair) {
    store_shared_count(XStages<C>::listed_pair(all, place, index), pair);
  };
  if (p.tiles.table != nullptr) {
    const PairTile tile = listed_tile(p.tiles, slot);
    const uint32_t row = tile.first + place.lane;
    if (place.warp == 0 && place.lane < tile.pairs)
      keep(place.lane, p.is_up ? ptx::load_global(p.sorted_pairs + row) : row);
    return tile;
  }
  if (p.tiles.capacity == 1) {
    const uint32_t expert = ptx::warp_uniform(expert_of(p.ids, slot));
    if (place.warp == 0 && place.lane == 0) keep(0, slot);
    return {expert, expert != kNoExpert ? 1U : 0U, 0};
  }
  // A scan takes as many instructions as a k-step or two, which may be all that a warp has. So one does it for all.
  const Shared found = place.shared + kFoundTile;
  if (place.warp == 0) {
    const PairTile tile = scan_for_tile(p.ids, p.tiles.capacity, slot, place.lane, keep);
    if (place.lane == 0) ptx::store_shared_x4(found, {tile.expert, tile.pairs, 0, 0});
  }
  ptx::sync_block();
  Array<uint32_t, 4> words;
  ptx::load_shared_x4(words, found);
  return {ptx::warp_uniform(words[0]), ptx::warp_uniform(words[1]), 0};
}

template <class C>
BITMILL_KERNEL(C::kRegisters)
void grouped_kernel(const GroupedParams all) {
  Place place = find_place<C>(all, uniform_thread_index(), ptx::warp_uniform(ptx::shared_start()));
  ptx::wait_for_previous_kernel_if(all.experts.is_up);
  if (all.experts.is_up) ptx::let_next_kernel_start();
  const ptx::Index block = ptx::block_index();
  const PairTile tile = find_tile<C>(all, place);
  // One block must wait even if no slot has a tile, or what follows would not follow the up product.
  if (tile.pairs == 0) return ptx::wait_for_previous_kernel_if(block.x == 0 && block.z == 0);
  place.token = 0;
  place.tokens = tile.pairs;

  const GroupedParams p = of_expert(all, tile.expert);
  WeightRing<C> ring(p, place);
  ring.fill();
  Reduction<C> reduction(p, place);
  const XStages<C> x_stages(p, place);  // ends in a block barrier
  ptx::wait_for_previous_kernel_if(!p.experts.is_up);
  x_stages.fetch(0, place.first_k_step);
  if (!p.experts.is_up) ptx::let_next_kernel_start();
  const Multiplier<C> multiplier(p, place);
  reduction.prepare(0);
  typename C::Accumulators acc = {};
  add_k_steps<C>(acc, p, place, ring, multiplier,
                 [&](uint32_t x_stage, uint32_t first) { return x_stages.open(x_stage, first); });
  finish_grouped<C>(p, place, reduction, acc);
}

// Each of `Files` source files compiles a share of the list, so that they build in parallel.
template <int File, int Files>
struct GroupedShare {
  template <int Index>
  struct Instance {
    static constexpr bool kWanted = Index % Files == File;
    static auto entry() { return ptx::entry_of<grouped_kernel<GroupedConfig<Index>>>(); }
  };
};

}  // namespace bitmill::kernels
