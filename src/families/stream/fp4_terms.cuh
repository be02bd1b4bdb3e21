// FP4's scales as the decoder's terms, so that one sum can run over a whole tile.
//
// They are a byte each, and loading them one by one would take a seventh of the main loop. A transposed matrix load
// whose rows alternate between two scale blocks gives every lane both of its rows' bytes from both.
#pragma once

#include "device/scale_reader.cuh"
#include "families/stream/config.cuh"

namespace bitmill::kernels {

// The whole warp calls every function together. `scale_blocks` is the tile's first.
template <class C>
class Fp4Terms {
 public:
  using Bytes = Array<uint32_t, 4>;
  static constexpr int kGroupSteps = C::kScaling == Scaling::nvfp4 ? 1 : 2;

  BITMILL_DEVICE explicit Fp4Terms(const Place& place) : lane_(place.lane) {
    const uint32_t matrix = place.lane / 8;
    const uint32_t group = (matrix / C::kRowTiles * 2 + place.lane % 2) % kTileGroups;
    offset_ = group * kPanelRows + (C::kRowTiles == 1 ? place.row % kPanelRows : matrix % 2 * kTileRows);
  }

  // Whether terms can hold all of an MXFP4 tile's scales, apart from those of the padding after `cols`.
  [[nodiscard]] BITMILL_DEVICE bool hold(Shared scale_blocks, uint32_t cols) const {
    const uint32_t unusual = Decoder::unusual_scales(ptx::load_shared<uint32_t>(scale_blocks + lane_ * 4));
    return ptx::max_over_lanes(lane_ / 8 * kGroupSteps * kFragmentCols < cols ? unusual : 0) == 0;
  }

  // Call it for each group of the tile in turn, with the same `bytes`.
  BITMILL_DEVICE void load(Array<RowPair<uint32_t>, C::kRowTiles>& terms, Bytes& bytes, Shared scale_blocks,
                           int group) const {
    if (group % kLoadGroups == 0) ptx::load_matrices_x4_transposed(bytes, scale_blocks + offset_ + group * kPanelRows);
    BITMILL_UNROLL
    for (int i = 0; i < 2 * C::kRowTiles; ++i) {
      const uint32_t four = bytes[group % kLoadGroups / 2 * C::kRowTiles + i / 2];
      const uint32_t two = Decoder::scale_terms(ptx::pick_bytes(four, 0, i % 2 == 0 ? 0x4240 : 0x4341));
      terms[i / 2][i % 2] = group % 2 == 0 ? ptx::repeat_half<0>(two) : ptx::repeat_half<1>(two);
    }
  }

 private:
  using Decoder = typename ScaleReader<C>::Decoder;
  static constexpr int kTileGroups = C::kSteps / kGroupSteps, kLoadGroups = 8 / C::kRowTiles;

  uint32_t lane_, offset_;
};

}  // namespace bitmill::kernels
