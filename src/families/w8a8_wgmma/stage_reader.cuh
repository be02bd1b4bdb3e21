// How a warp of the W8A8 wgmma kernel gets its rows' operands and scales out of a stage.
#pragma once

#include "device/pipeline/widths.cuh"
#include "families/w8a8_wgmma/factors.cuh"

namespace bitmill::kernels {

struct Stage {
  Shared start, ticket;
};

// What a lane keeps of a stage until it has decoded both halves.
struct Encoded {
  RowPair<uint32_t> terms;
  Array<Array<uint32_t, 4>, 2> nibbles;
};

template <class C>
class StageReader {
 public:
  BITMILL_DEVICE StageReader(const W8a8WgmmaParams& p, const PipelinePlace& place)
      : p_(p),
        place_(place),
        decoder_(p.weight, p.bytes, place.warp * kTileRows, place.lane, place.barriers + p.work.table_offset) {}

  [[nodiscard]] BITMILL_DEVICE Shared token_scales(const Stage& stage) const {
    return stage.start + p_.scales_offset + place_.lane % 4 * kVectorBytes;
  }

  // What a stage needs once, before its first half.
  template <class Factors>
  BITMILL_DEVICE void prepare(Encoded& encoded, Factors& factors, const Stage& stage) const {
    BITMILL_UNROLL
    for (int half = 0; half < 2 && kLoadsEarly; ++half)
      decoder_.load_nibbles(encoded.nibbles[half], codes(stage), half);
    factors.tokens = token_scales(stage);
    if constexpr (!C::kPacked) {
      factors.load(stage.start + p_.scales_offset, place_);
    } else if constexpr (C::kReadsTokenScales) {
      decoder_.stored_scales(factors.rows[0], scale_blocks(stage));
    } else {
      decoder_.template prepare<C::kRescales>(encoded.terms, factors.rows[0], scale_blocks(stage));
    }
  }

  // An unpacked weight stays in shared memory.
  BITMILL_DEVICE void load_half(ByteOperands& operands, const Encoded& encoded, const Stage& stage, int half) const {
    if constexpr (C::kPacked) {
      if constexpr (kLoadsEarly) {
        decoder_.decode_nibbles(operands, encoded.nibbles[half], encoded.terms, scale_blocks(stage), half);
      } else {
        decoder_.decode_half(operands, encoded.terms, codes(stage), scale_blocks(stage), half);
      }
      pin_all(operands[2 * half]);
      pin_all(operands[2 * half + 1]);
    }
  }

  BITMILL_DEVICE void load_final_factors(RowPair<float>& factors, const Stage& last) const {
    if constexpr (C::kPacked) decoder_.final_factors(factors, scale_blocks(last));
  }

 private:
  // Three warpgroups have no registers for that, and hide each other's loads.
  static constexpr bool kLoadsEarly = C::kWeights.has_nibbles() && C::kWarpgroups < 3;

  [[nodiscard]] BITMILL_DEVICE Shared codes(const Stage& stage) const {
    return stage.start + p_.rows_offset + place_.warp / 2 * C::kWeights.panel_bytes() +
           place_.warp % 2 * tile_bytes(Codes::int8) + place_.lane * kVectorBytes;
  }
  [[nodiscard]] BITMILL_DEVICE Shared scale_blocks(const Stage& stage) const {
    return stage.start + p_.scales_offset + kStageScaleBytes + place_.warp / 2 * p_.bytes.scale_bytes;
  }

  const W8a8WgmmaParams& p_;
  const PipelinePlace& place_;
  ByteDecoder<C::kWeights> decoder_;
};

}  // namespace bitmill::kernels
