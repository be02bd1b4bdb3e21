// The grouped kernel's output tiles, and its loader of x for the up product. TMA cannot gather rows, so two warps copy
// them into the same swizzled tiles, 16 bytes a lane.
#pragma once

#include <algorithm>

#include "device/pairs.cuh"
#include "device/scaling/scaler.cuh"
#include "families/wgmma/grouped_specs.hpp"
#include "families/wgmma/loaders.cuh"

namespace bitmill::kernels {

// Its tokens are rows of the sorted pairs.
struct ExpertTile : OutputTile {
  uint32_t expert;
};

BITMILL_DEVICE const GroupedWgmmaParams& tiles_of(const GroupedWgmmaParams& p) { return p; }

// The full slots come first, so the first empty one ends the block's work. The whole warp calls together.
template <class Visit>
BITMILL_DEVICE void for_each_output_tile(const GroupedWgmmaParams& p, const Visit& visit) {
  BITMILL_NO_UNROLL
  for (uint32_t index = ptx::block_index().x; index < p.work.tiles; index += p.work.clusters) {
    const uint32_t slot = ptx::warp_uniform(index / p.work.row_tiles);
    const PairTile tile = listed_tile(p.experts.tiles, slot);
    if (tile.pairs == 0) return;
    visit(ExpertTile{{(index - slot * p.work.row_tiles) * p.work.rows, tile.first, tile.pairs, false}, tile.expert});
  }
}

BITMILL_DEVICE int64_t weight_offset(const GroupedWgmmaParams& p, const ExpertTile& tile) {
  return tile.expert * p.experts.expert_bytes;
}

// The multiplying warps read their rows' factors or ranges before a tile's first product, and an expert's are cold.
template <class C>
BITMILL_DEVICE void prefetch_row_data(const GroupedWgmmaParams& p, const ExpertTile& tile) {
  constexpr bool kHasFactors = C::kScaling == Scaling::nvfp4;
  constexpr uint32_t kRowBytes = kHasFactors ? sizeof(RowFactor) : sizeof(RowRange);
  if (!kHasFactors && Scaler<C>::use(p.scale_use) == ScaleUse::on_accumulators) return;
  BITMILL_NO_UNROLL
  for (uint32_t row = tile.row; row < std::min(tile.row + p.work.rows, p.work.n); row += kPanelRows) {
    ptx::prefetch_l2(p.row_data + weight_offset(p, tile) + size_t{row} * kRowBytes);
  }
}

constexpr uint32_t kGatherWarps = 2;

// One copy of a warp brings 128 bytes of four rows, so the two warps take eight rows in a turn. `half` says which four.
// A row's eight lanes each hold where x's row lies for another turn.
constexpr uint32_t kRowLanes = ptx::kTmaRowBytes / kVectorBytes, kTurnRows = 8, kHeldRows = kRowLanes * kTurnRows;

// Eight turns, or those of them that the first `rows` need.
template <class C>
BITMILL_DEVICE void gather_turns(const GroupedWgmmaParams& p, uint32_t held, uint32_t vector, uint32_t col, Shared to,
                                 uint32_t rows) {
  constexpr uint32_t kAhead = 4;  // turns whose rows are asked for at once
  const std::byte* first = p.x + col * sizeof(uint16_t);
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
      for (uint32_t part = 0; part < C::kTileCols / kTmaCols; ++part) {
        ptx::copy_async_or_zeros(col + part * kTmaCols < p.weight.k,
                                 to + (part * p.work.tokens + (turn + i) * kTurnRows) * ptx::kTmaRowBytes,
                                 from[i] + part * ptx::kTmaRowBytes);
      }
    }
  }
}

template <class C>
BITMILL_DEVICE void gather_x(const GroupedWgmmaParams& p, const PipelinePlace& place, uint32_t half) {
  const uint32_t vector = place.lane % kRowLanes, row = half * 4 + place.lane / kRowLanes;
  Ring ring(p.work, place);
  for_each_output_tile(p, [&](const ExpertTile& tile) {
    // The instructions read a width's rows, and those past the tile's last repeat it.
    const uint32_t steps = (tile.tokens + C::kTokenStep - 1) / C::kTokenStep;
    const uint32_t width = std::max<uint32_t>(steps * C::kTokenStep, C::kTokens - 3 * C::kTokenStep);
    Array<uint32_t, C::kTokens / kHeldRows> starts;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < C::kTokens / kHeldRows; ++i) {
      const uint32_t its = std::min(i * kHeldRows + vector * kTurnRows + row, tile.tokens - 1);
      starts[i] = p.experts.ids.token_of(ptx::load_global(p.experts.sorted_pairs + tile.token + its)) * p.x_row_vectors;
      ptx::pin(starts[i]);
    }
    BITMILL_NO_UNROLL
    for (uint32_t k_step = 0; k_step < p.weight.k_tiles; ++k_step) {
      ring.wait_until_empty();
      const Shared to = ring.stage() + row * ptx::kTmaRowBytes + (vector ^ row) * kVectorBytes;
      BITMILL_NO_UNROLL
      for (uint32_t first = 0; first < width; first += kHeldRows) {
        uint32_t held = starts[0];
        BITMILL_UNROLL
        for (uint32_t i = 1; i < C::kTokens / kHeldRows; ++i) held = first == i * kHeldRows ? starts[i] : held;
        gather_turns<C>(p, held, vector, k_step * C::kTileCols + vector * kVectorCols, to + first * ptx::kTmaRowBytes,
                        width - first);
      }
      ptx::mbarrier_arrive_after_copies(ring.full());
      ring.advance();
    }
  });
  // A thread must outlive its copies.
  BITMILL_NO_UNROLL
  for (uint32_t stage = 0; stage < p.work.stages; ++stage, ring.advance()) ring.wait_until_empty();
}

template <class C>
BITMILL_DEVICE void load_grouped(const GroupedWgmmaParams& p, const PipelinePlace& place) {
  if (place.warp != 0 && place.warp < kLoaders<C>) {
    load_weights<C>(p, place, place.warp == 1);
  } else if (p.experts.is_up && (place.warp == 0 || place.warp == kWarpgroupWarps - 1)) {
    ptx::let_next_kernel_start();
    gather_x<C>(p, place, place.warp % kGatherWarps);
  } else if (place.warp == 0) {
    load_x<C>(p, place);
  }
}

}  // namespace bitmill::kernels
