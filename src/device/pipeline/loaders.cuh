// The loaders: a warp each for x, for the codes and for the entries. Only the first waits for the previous kernel.
//
//   a stage    x: a box for each 64 columns | codes: [panel][2 row tiles] | entries: [panel][those of the tile]
#pragma once

#include "device/pipeline/ring.cuh"

namespace bitmill::kernels {

constexpr uint32_t kLoaders = 3;
constexpr uint32_t kBoxCols = ptx::kBoxRowBytes / sizeof(uint16_t);

template <class C>
BITMILL_DEVICE void load_x(const TileParams& p, const TilePlace& place) {
  if (ptx::elect_one()) ptx::prefetch_map(p.maps[0]);
  ptx::wait_for_previous_kernel();
  ptx::let_next_kernel_start();
  keep_ring_full(p.work, place, [&](const Part& part, uint32_t tile, Shared stage, Shared barrier) {
    constexpr uint32_t kBoxes = C::kTileCols / kBoxCols;
    ptx::mbarrier_arrive_expecting(barrier, p.codes_offset);
    BITMILL_UNROLL
    for (uint32_t box = 0; box < kBoxes; ++box) {
      ptx::copy_box(stage + box * p.work.tokens * ptx::kBoxRowBytes, p.maps[0],
                    (tile * kBoxes + box) * ptx::kBoxRowBytes, part.token, barrier);
    }
  });
}

// Where the same bytes of every panel lie in the weight, and where they go.
struct PanelCopies {
  const std::byte* from;  // in panel 0
  uint32_t from_pitch;
  Shared to;
  uint32_t to_pitch;
  uint32_t bytes;
};

// Panels past the weight's edge repeat the last one. Their sums are never stored.
BITMILL_DEVICE void copy_panels(const TileWork& work, const Part& part, const PanelCopies& copies, Shared barrier) {
  const uint32_t panels = work.rows / kPanelRows;
  ptx::mbarrier_arrive_expecting(barrier, panels * copies.bytes);
  BITMILL_NO_UNROLL
  for (uint32_t i = 0; i < panels; ++i) {
    const uint32_t panel = std::min(part.row / kPanelRows + i, (work.n - 1) / kPanelRows);
    const std::byte* from = copies.from + size_t{panel} * copies.from_pitch;
    if (work.token_parts == 1) {
      ptx::copy_bulk_once(copies.to + i * copies.to_pitch, from, copies.bytes, barrier);
    } else {
      ptx::copy_bulk(copies.to + i * copies.to_pitch, from, copies.bytes, barrier);
    }
  }
}

template <class C>
BITMILL_DEVICE void load_weights(const TileParams& p, const TilePlace& place, bool codes) {
  const WeightParams& weight = p.weight;
  keep_ring_full(p.work, place, [&](const Part& part, uint32_t tile, Shared stage, Shared barrier) {
    PanelCopies copies{weight.codes + tile * kPanelTileBytes, weight.k_tiles * kPanelTileBytes, stage + p.codes_offset,
                       kPanelTileBytes, kPanelTileBytes};
    if (!codes) {
      const uint32_t offset = weight.group_of(tile * C::kTileCols) * weight.entry_bytes;
      copies = {weight.entries + offset, weight.panel_entry_bytes, stage + p.entries_offset, weight.tile_entry_bytes,
                std::min(weight.tile_entry_bytes, weight.panel_entry_bytes - offset)};
    }
    copy_panels(p.work, part, copies, barrier);
  });
}

template <class C>
BITMILL_DEVICE void load(const TileParams& p, const TilePlace& place) {
  if (place.warp == 0) {
    load_x<C>(p, place);
  } else if (place.warp < kLoaders) {
    load_weights<C>(p, place, place.warp == 1);
  }
}

}  // namespace bitmill::kernels
