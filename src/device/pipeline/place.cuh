// Where a warp of a wgmma kernel stands in its block.
#pragma once

#include "device/pipeline/params.hpp"
#include "device/tile_scheduler.cuh"

namespace bitmill::kernels {

using ptx::Array;
using ptx::Shared;

struct PipelinePlace {
  Shared ring, barriers;
  uint32_t lane;
  bool loads;                         // or else multiplies
  uint32_t warp;                      // among those of its role
  uint32_t rank;                      // of the block, among those that share K
  uint32_t mate;                      // the other block of a 2-CTA multicast
  uint32_t first_k_step, end_k_step;  // the block's share of K, never empty
};

BITMILL_DEVICE PipelinePlace find_pipeline_place(const PipelineWork& work) {
  const uint32_t warp = ptx::warp_uniform(ptx::thread_index().y);
  PipelinePlace place{};
  place.ring = ptx::warp_uniform((ptx::shared_start() + ptx::kTmaAlignment - 1) & ~(ptx::kTmaAlignment - 1));
  place.barriers = place.ring + work.ring_bytes;
  place.lane = ptx::thread_index().x;
  place.loads = warp < kWarpgroupWarps;
  place.warp = place.loads ? warp : warp - kWarpgroupWarps;
  place.rank = ptx::block_index().y >> work.multicast;
  place.mate = ptx::warp_uniform(ptx::block_index().y ^ 1);
  place.first_k_step = work.split.first_k_step(place.rank);
  place.end_k_step = place.first_k_step + work.split.k_steps(place.rank);
  return place;
}

}  // namespace bitmill::kernels
