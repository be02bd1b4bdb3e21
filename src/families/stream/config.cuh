// The compile-time facts of one stream kernel, and where one of its warps stands in the problem.
#pragma once

#include <type_traits>

#include "device/config.cuh"
#include "device/tile_scheduler.cuh"
#include "families/stream/params.hpp"
#include "families/stream/specs.hpp"

namespace bitmill::kernels {

template <StreamSpec Spec>
struct SpecConfig : PackedConfig<Spec.decoder, Spec.activations, Spec.shape.rows, Spec.shape.tokens> {
  static constexpr int kRegisters = Spec.registers(ptx::kCodeTarget);
  static constexpr bool kFused = Spec.variant == Variant::fused, kInvariant = Spec.variant == Variant::invariant;
  static constexpr bool kWide = Spec.shape.is_wide(), kGrouped = false;
  // The host's pass over the source, and the emulator, have no target.
  static constexpr bool kExists = Spec.exists(ptx::kCodeTarget != 0 && ptx::kHasWgmma);
  static constexpr int kTokenTiles = Spec.shape.tokens / kTokenTile;
  // What a warp multiplies per step.
  static constexpr int kCodeBytes = Spec.shape.rows / kTileRows * tile_bytes(kDecoders[Spec.decoder].codes);
  // Lane 4g + t holds rows g (elements 0, 1) and g + 8 (2, 3) of each row tile, for tokens 2t and 2t + 1.
  using Accumulators = Array<Array<Array<float, 4>, kTokenTiles>, Spec.shape.rows / kTileRows>;
  using Params = std::conditional_t<kFused, FusedStreamParams,
                                    std::conditional_t<kInvariant, InvariantStreamParams, StreamParams>>;
};

// Only the index goes into a kernel's symbol.
template <int Index>
struct Config : SpecConfig<kSpecs<StreamSpec>[Index]> {};

struct Place {
  Shared shared;
  uint32_t lane;
  uint32_t k_warp, row_warp, warp, warps;  // within the block
  uint32_t block_row, row;                 // the block's first and the warp's first
  uint32_t token, tokens;                  // the block's first, and how many of them exist
  uint32_t k_block;
  uint32_t first_k_step, end_k_step;  // the block's share of K, never empty
};

// The thread's index, in the form that lets the compiler keep what follows from it in the warp's uniform registers.
BITMILL_DEVICE ptx::Index uniform_thread_index() {
  const ptx::Index thread = ptx::thread_index();
  return {ptx::lane_index(), ptx::warp_uniform(thread.y), ptx::warp_uniform(thread.z)};
}

template <class C>
BITMILL_DEVICE Place find_place(const typename C::Params& p, const ptx::Index& thread, Shared shared) {
  const OutputTile tile =
      tile_of_block<C::kTokens>(p.m, p.row_warps * C::kRows, interleaves_tokens(C::kRows, C::kZeros, p.m));
  const ptx::Index block = ptx::block_index();
  Place place{};
  place.shared = shared;
  place.lane = thread.x;
  place.k_warp = thread.y;
  place.row_warp = thread.z;
  place.warp = place.row_warp * p.k_warps + place.k_warp;
  place.warps = p.row_warps * p.k_warps;
  place.block_row = tile.row;
  place.row = place.block_row + place.row_warp * C::kRows;
  place.token = tile.token;
  place.tokens = tile.tokens;
  place.k_block = block.y;
  if constexpr (C::kInvariant) {
    place.first_k_step = p.split.first_k_step(block.y);
    place.end_k_step = place.first_k_step + p.split.k_steps(block.y);
  } else {
    place.first_k_step = p.weight.k_tiles * block.y >> p.k_blocks_log2;
    place.end_k_step = p.weight.k_tiles * (block.y + 1) >> p.k_blocks_log2;
  }
  return place;
}

}  // namespace bitmill::kernels
