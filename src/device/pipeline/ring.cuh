// The block's ring of stages. A stage holds one k-step of a whole output tile, and has two mbarriers: the loaders tell
// through one that it is full, and the warps that multiply through the other that it is empty again.
#pragma once

#include "device/pipeline/place.cuh"

namespace bitmill::kernels {

// Each warp keeps its own position, and calls every function together.
class Ring {
 public:
  BITMILL_DEVICE Ring(const PipelineWork& work, const PipelinePlace& place)
      : work_(work), place_(place), stage_(place.ring), full_(place.barriers) {}

  // The whole block calls this first, with the arrivals that fill a stage.
  // A warp sets up one mbarrier at a time, so they share the stages.
  static BITMILL_DEVICE void set_up(const PipelineWork& work, const PipelinePlace& place, uint32_t arrivals) {
    const uint32_t multipliers = work.rows / kTileRows;
    if (!place.loads && ptx::elect_one()) {
      BITMILL_NO_UNROLL
      for (uint32_t stage = place.warp; stage < work.stages; stage += multipliers) {
        ptx::mbarrier_init(place.barriers + stage * 2 * kBarrierBytes, arrivals);
        ptx::mbarrier_init(place.barriers + (stage * 2 + 1) * kBarrierBytes,
                           multipliers * (kWarpLanes + work.multicast));
      }
      // Each warp tells what partials it expects. Without split-K, each lane tells that it has filled the epilogue
      // buffer.
      const uint32_t reports = work.split.blocks > 1 ? multipliers : multipliers * kWarpLanes;
      if (place.warp == multipliers - 1) ptx::mbarrier_init(place.barriers + kInboxBarrier, reports);
      ptx::fence_mbarrier_init();
    }
    ptx::sync_block();
  }

  [[nodiscard]] BITMILL_DEVICE Shared stage() const { return stage_; }
  [[nodiscard]] BITMILL_DEVICE Shared full() const { return full_; }

  BITMILL_DEVICE void wait_until_full() const { ptx::mbarrier_wait(full_, round_ % 2); }
  BITMILL_DEVICE void wait_until_empty() const {
    if (round_ != 0) ptx::mbarrier_wait(full_ + kBarrierBytes, (round_ - 1) % 2);
  }

  // What gives this stage back, also after the warp has moved on. 0 stands for none.
  [[nodiscard]] BITMILL_DEVICE Shared ticket() const { return full_ + kBarrierBytes; }

  // The warp's products on that stage must have ended. One lane could arrive for all, but that is no faster, and
  // racecheck would not follow it.
  static BITMILL_DEVICE void release(Shared ticket) {
    ptx::sync_warp();
    if (ticket != 0) ptx::mbarrier_arrive(ticket);
  }

  BITMILL_DEVICE void advance() {
    stage_ += work_.stage_bytes;
    full_ += 2 * kBarrierBytes;
    if (full_ == place_.barriers + work_.stages * 2 * kBarrierBytes) {
      stage_ = place_.ring;
      full_ = place_.barriers;
      ++round_;
    }
  }

 private:
  const PipelineWork& work_;
  const PipelinePlace& place_;
  Shared stage_, full_;
  uint32_t round_ = 0;
};

// A kernel whose tiles come from elsewhere overloads this for its own argument.
template <class Params>
BITMILL_DEVICE const TileGrid& tiles_of(const Params& p) {
  return p.work;
}

// One output tile's stages. One lane calls fetch(k_step, stage, barrier), which must arrive once on that mbarrier.
template <class Fetch>
BITMILL_DEVICE void fill_stages(Ring& ring, const PipelinePlace& place, const Fetch& fetch) {
  BITMILL_NO_UNROLL
  for (uint32_t k_step = place.first_k_step; k_step < place.end_k_step; ++k_step) {
    ring.wait_until_empty();
    if (ptx::elect_one()) fetch(k_step, ring.stage(), ring.full());
    ring.advance();
  }
}

// A loader's whole life, with the tile as fetch's first argument.
template <class Params, class Fetch>
BITMILL_DEVICE Ring keep_ring_full(const Params& p, const PipelinePlace& place, const Fetch& fetch) {
  Ring ring(p.work, place);
  for_each_output_tile(tiles_of(p), [&](const auto& tile) {
    fill_stages(ring, place,
                [&](uint32_t k_step, Shared stage, Shared barrier) { fetch(tile, k_step, stage, barrier); });
  });
  return ring;
}

// Only experts have more than one weight.
template <class Params>
BITMILL_DEVICE int64_t weight_offset(const Params& /*p*/, const OutputTile& /*tile*/) {
  return 0;
}

// The life of a warp that loads x by TMA. A stage starts with `TmaTiles` of it, which take `bytes`.
template <uint32_t TmaTiles, class Params>
BITMILL_DEVICE void load_x(const Params& p, const PipelinePlace& place, const uint32_t& bytes) {
  if (ptx::elect_one()) ptx::prefetch_map(p.maps[0]);
  ptx::wait_for_previous_kernel();
  ptx::let_next_kernel_start();
  keep_ring_full(p, place, [&](const OutputTile& tile, uint32_t k_step, Shared stage, Shared barrier) {
    ptx::mbarrier_arrive_expecting(barrier, bytes);
    BITMILL_UNROLL
    for (uint32_t tma_tile = 0; tma_tile < TmaTiles; ++tma_tile) {
      ptx::tma_load(stage + tma_tile * p.work.tokens * ptx::kTmaRowBytes, p.maps[0],
                    (k_step * TmaTiles + tma_tile) * ptx::kTmaRowBytes, tile.token, barrier);
    }
  });
}

}  // namespace bitmill::kernels
