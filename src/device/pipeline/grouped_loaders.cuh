// The grouped kernels' output tiles, and their loaders of x. TMA cannot gather rows, so for the up product two warps
// copy them into the same swizzled tiles, 16 bytes a lane.
#pragma once

#include <algorithm>

#include "device/pairs.cuh"
#include "device/pipeline/grouped_params.hpp"
#include "device/pipeline/ring.cuh"

namespace bitmill::kernels {

// Its tokens are rows of the sorted pairs.
struct ExpertTile : OutputTile {
  uint32_t expert;
};

template <Grouped Params>
BITMILL_DEVICE const Params& tiles_of(const Params& p) {
  return p;
}

// The full slots come first, so the first empty one ends the block's work. The whole warp calls together.
template <Grouped Params, class Visit>
BITMILL_DEVICE void for_each_output_tile(const Params& p, const Visit& visit) {
  BITMILL_NO_UNROLL
  for (uint32_t index = ptx::block_index().x; index < p.work.tiles; index += p.work.clusters) {
    const uint32_t slot = ptx::warp_uniform(index / p.work.row_tiles);
    const PairTile tile = listed_tile(p.experts.tiles, slot);
    if (tile.pairs == 0) return;
    visit(ExpertTile{{(index - slot * p.work.row_tiles) * p.work.rows, tile.first, tile.pairs, false}, tile.expert});
  }
}

template <Grouped Params>
BITMILL_DEVICE int64_t weight_offset(const Params& p, const ExpertTile& tile) {
  return tile.expert * p.experts.expert_bytes;
}

constexpr uint32_t kGatherWarps = 2;

// One copy of a warp brings 128 bytes of four rows, so the two warps take eight rows in a turn. `half` says which four.
// A row's eight lanes each hold where x's row lies for another turn.
constexpr uint32_t kRowLanes = ptx::kTmaRowBytes / kVectorBytes, kTurnRows = 8, kHeldRows = kRowLanes * kTurnRows;

// Eight turns, or those of them that the first `rows` need.
template <uint32_t TmaTiles, Grouped Params>
BITMILL_DEVICE void gather_turns(const Params& p, uint32_t held, uint32_t vector, uint32_t byte, Shared to,
                                 uint32_t rows) {
  constexpr uint32_t kAhead = 4;  // turns whose rows are asked for at once
  const std::byte* first = p.x + byte;
  ptx::pin(first);
  BITMILL_UNROLL
  for (uint32_t turn = 0; turn < kRowLanes; turn += kAhead) {
    // A copy keeps its address's registers busy, so each has its own.
    Array<const std::byte*, kAhead> from;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kAhead; ++i) {
      from[i] = first + size_t{ptx::exchange_lanes(held, vector ^ (turn + i))} * kVectorBytes;
      ptx::pin(from[i]);
    }
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kAhead; ++i) {
      if (turn + i >= 2 && (turn + i) / 2 * 2 * kTurnRows >= rows) continue;
      BITMILL_UNROLL
      for (uint32_t part = 0; part < TmaTiles; ++part) {
        ptx::copy_async_or_zeros(byte + part * ptx::kTmaRowBytes < p.x_row_bytes,
                                 to + (part * p.work.tokens + (turn + i) * kTurnRows) * ptx::kTmaRowBytes,
                                 from[i] + part * ptx::kTmaRowBytes);
      }
    }
  }
}

template <class C, uint32_t TmaTiles, Grouped Params>
BITMILL_DEVICE void gather_x(const Params& p, const PipelinePlace& place, uint32_t half) {
  const uint32_t vector = place.lane % kRowLanes, row = half * 4 + place.lane / kRowLanes;
  Ring ring(p.work, place);
  for_each_output_tile(p, [&](const ExpertTile& tile) {
    // The instructions read a width's rows, and those past the tile's last repeat it.
    const uint32_t steps = (tile.tokens + C::kTokenStep - 1) / C::kTokenStep;
    const uint32_t width = std::max<uint32_t>(steps * C::kTokenStep, C::kNarrowest);
    Array<uint32_t, C::kTokens / kHeldRows> starts;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < C::kTokens / kHeldRows; ++i) {
      const uint32_t its = std::min(i * kHeldRows + vector * kTurnRows + row, tile.tokens - 1);
      starts[i] = p.experts.ids.token_of(ptx::load_global(p.experts.sorted_pairs + tile.token + its)) * p.x_row_vectors;
      ptx::pin(starts[i]);
    }
    BITMILL_NO_UNROLL
    for (uint32_t k_step = 0; k_step < place.end_k_step; ++k_step) {
      ring.wait_until_empty();
      const Shared to = ring.stage() + row * ptx::kTmaRowBytes + (vector ^ row) * kVectorBytes;
      BITMILL_NO_UNROLL
      for (uint32_t first = 0; first < width; first += kHeldRows) {
        uint32_t held = starts[0];
        BITMILL_UNROLL
        for (uint32_t i = 1; i < C::kTokens / kHeldRows; ++i) held = first == i * kHeldRows ? starts[i] : held;
        gather_turns<TmaTiles>(p, held, vector, (k_step * TmaTiles * kRowLanes + vector) * kVectorBytes,
                               to + first * ptx::kTmaRowBytes, width - first);
      }
      ptx::mbarrier_arrive_after_copies(ring.full());
      ring.advance();
    }
  });
  // A thread must outlive its copies.
  BITMILL_NO_UNROLL
  for (uint32_t stage = 0; stage < p.work.stages; ++stage, ring.advance()) ring.wait_until_empty();
}

// What x's loaders add to the arrivals that fill a stage.
BITMILL_DEVICE uint32_t x_arrivals(const GroupedWork& p) { return p.experts.is_up ? kGatherWarps * kWarpLanes : 1; }

// The life of the first and of the last warp that loads. A stage has `TmaTiles` of x.
template <class C, uint32_t TmaTiles, Grouped Params>
BITMILL_DEVICE void load_grouped_x(const Params& p, const PipelinePlace& place) {
  if (p.experts.is_up) {
    ptx::let_next_kernel_start();
    gather_x<C, TmaTiles>(p, place, place.warp % kGatherWarps);
  } else if (place.warp == 0) {
    load_x<TmaTiles>(p, place, TmaTiles * p.work.tokens * ptx::kTmaRowBytes);
  }
}

}  // namespace bitmill::kernels
