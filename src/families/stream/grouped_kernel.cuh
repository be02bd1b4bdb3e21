// The grouped stream kernel: one of an expert's two products, for one tile of its pairs.
//
//   ids --> the slot's expert --> its weights --> the stream kernel's --> bias --> activation, for up --> a row of y
//                 '--> its pairs --> their rows of x --> main loop                                       for each pair
//
// The up product must wait for the ids. It lets the down product start only then, so that one may read them, and fill
// its rings, while the up product still runs. Where the down product's K is short, a warp takes several panels in turn.
#pragma once

#include <algorithm>

#include "device/instances.cuh"
#include "families/stream/grouped_output.cuh"
#include "families/stream/kernel.cuh"

namespace bitmill::kernels {

template <int Index>
struct GroupedConfig : SpecConfig<kSpecs<GroupedSpec>[Index].stream> {
  static constexpr bool kGrouped = true, kFused = true;  // as a fused kernel does, it has an epilogue of its own
  using Params = GroupedParams;
};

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
  const Shared found = place.shared + kFoundTile;
  const auto keep = [&](uint32_t index, uint32_t pair) {
    store_shared_count(XStages<C>::listed_pair(all, place, index), pair);
  };
  if (p.tiles.table != nullptr) {
    const PairTile tile = listed_tile(p.tiles, slot);
    const uint32_t row = tile.first + place.lane;
    if (place.warp == 0 && place.lane < tile.pairs) {
      keep(place.lane, p.is_up ? ptx::load_global(p.sorted_pairs + row) : row);
      if (place.lane == 0) store_shared_count(found, tile.first);  // spares the main loop a register
    }
    return tile;
  }
  if (p.tiles.capacity == 1) {
    const uint32_t expert = ptx::warp_uniform(expert_of(p.ids, slot));
    if (place.warp == 0 && place.lane == 0) keep(0, slot);
    return {expert, expert != kNoExpert ? 1U : 0U, 0};
  }
  // A scan takes as many instructions as a k-step or two, which may be all that a warp has. So one does it for all.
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
  const uint32_t panels = std::max(p.panels, 1U);
  place.row *= panels;
  const uint32_t end_row = std::min(place.row + panels * kPanelRows, p.n);
  WeightRing<C> ring(p, place, (end_row - place.row + kPanelRows - 1) / kPanelRows);
  ring.prefetch_codes();
  ring.fill();
  ring.prefetch_factors(place.row, end_row);
  Reduction<C> reduction(p, place);
  const XStages<C> x_stages(p, place);  // ends in a block barrier
  ptx::wait_for_previous_kernel_if(!p.experts.is_up);
  x_stages.fetch(0, place.first_k_step);
  if (!p.experts.is_up) ptx::let_next_kernel_start();
  reduction.prepare(0);
  bool is_open = false;  // with several panels, all of x is one stage
  BITMILL_NO_UNROLL
  do {
    const Multiplier<C> multiplier(p, place);
    typename C::Accumulators acc = {};
    add_k_steps<C>(acc, p, place, ring, multiplier, [&](uint32_t x_stage, uint32_t first) {
      return is_open ? x_stages.start(0) : x_stages.open(x_stage, first);
    });
    if (p.panels == 0) return finish_grouped<C>(p, place, reduction, acc);
    store_panel<C>(p, place, acc);
    is_open = true;
    place.row += kPanelRows;
  } while (place.row < end_row);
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
