// Reads a lane's scales and zero points from a group's scale block in shared memory.
#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "device/config.cuh"
#include "device/decode.cuh"
#include "device/weight_params.hpp"

namespace bitmill::kernels {

// One value for each of a lane's two rows of a row tile.
template <class T>
using RowPair = Array<T, 2>;

// Masks for a lane's two registers of activations, which keep those of a step's first `cols` columns.
BITMILL_DEVICE void keep_first_cols(Array<uint32_t, 2>& keep, uint32_t cols, uint32_t lane) {
  BITMILL_UNROLL
  for (int half = 0; half < 2; ++half) {
    const uint32_t mine = half * 8 + lane % 4 * 2;
    keep[half] = (mine < cols ? 0x0000ffffU : 0) | (mine + 1 < cols ? 0xffff0000U : 0);
  }
}

template <class C>
class ScaleReader {
 public:
  using Decoder = Decode<C::kCodes, typename C::Number, C::kZeros != Zeros::none || C::kScaling == Scaling::nvfp4>;

  // 1 as the decoder would give it, twice. Of the decoders of integers, only those to BF16 have a shortfall.
  static constexpr uint32_t kOnes =
      both_halves(kIsF16<typename C::Number> ? 0x3c00 : std::bit_cast<uint32_t>(1 / Decoder::kShortfall) >> 16);

  // For the warp whose rows start at `first_row`, of a weight that has `n`.
  BITMILL_DEVICE ScaleReader(const WeightParams& weight, const RowFactor* factors, uint32_t n, uint32_t first_row,
                             uint32_t lane)
      : weight_(weight), pair_((C::kRows == kPanelRows ? 0 : first_row % kPanelRows / 2) + lane / 4) {
    if constexpr (C::kScaling == Scaling::nvfp4) {
      BITMILL_UNROLL
      for (int i = 0; i < 2 * C::kRowTiles; ++i) {
        const uint32_t row = std::min(first_row + 8 * i + lane / 4, n - 1);
        factors_[i / 2][i % 2] = ptx::load_global(&factors[row].multiplier);
      }
    }
  }

  // What the decoder applies to the codes of row tile r. `fractions` gets the part of each zero point that it cannot.
  BITMILL_DEVICE void load_terms(RowPair<uint32_t>& terms, RowPair<float>& fractions, Shared scale_block, int r) const {
    if constexpr (C::kScaling == Scaling::nvfp4) {
      const uint32_t scales = ptx::load_shared<uint16_t>(scale_block + 2 * pair(r));
      const uint32_t both = Decoder::scale_terms(ptx::pick_bytes(scales, 0, 0x4140));
      terms[0] = ptx::repeat_half<0>(both);
      terms[1] = ptx::repeat_half<1>(both);
    } else if constexpr (C::kZeros == Zeros::none) {
      terms[0] = Decoder::plain_term(0);
      terms[1] = Decoder::plain_term(1);
    } else {
      const uint32_t zeros = load_zeros(fractions, scale_block + weight_.zeros_offset, r);
      terms[0] = Decoder::zero_term(zeros, 0);
      terms[1] = Decoder::zero_term(zeros, 1);
    }
  }

  // What multiplies row tile r's accumulators over the group. In FP32, so every stored scale counts exactly.
  BITMILL_DEVICE void load_scales(RowPair<float>& scales, Shared scale_block, int r) const {
    if constexpr (!C::kHasScales) {
      scales[0] = scales[1] = 1;
    } else if constexpr (C::kScaling == Scaling::nvfp4) {
      scales[0] = factors_[r][0];
      scales[1] = factors_[r][1];
    } else if constexpr (C::kScaling == Scaling::mxfp4) {
      BITMILL_UNROLL
      for (int row = 0; row < 2; ++row) {
        const uint32_t exponent = ptx::load_shared<uint8_t>(scale_block + 2 * pair(r) + row);
        scales[row] = ptx::float_from_bits(std::max(exponent << 23, 1U << 22));  // byte 0 is the subnormal 2^-127
      }
    } else if constexpr (C::kScales == Scales::f32) {
      const Shared mine = scale_block + pair(r) * weight_.lane_bytes;
      scales[0] = ptx::load_shared_float(mine);
      scales[1] = ptx::load_shared_float(mine + weight_.next_row_bytes);
    } else if constexpr (C::kFixedScales) {
      using Scale = std::conditional_t<C::kScales == Scales::f16, ptx::F16, ptx::Bf16>;
      const uint32_t both = load_scale_bits(scale_block, r);
      scales[0] = ptx::widen<Scale>(static_cast<uint16_t>(both));
      scales[1] = ptx::widen<Scale>(static_cast<uint16_t>(both >> 16));
    } else {
      load_floats(scales, scale_block, r);
    }
  }

  // Both rows' 16-bit scales, as stored.
  [[nodiscard]] BITMILL_DEVICE uint32_t load_scale_bits(Shared scale_block, int r) const {
    return ptx::load_shared<uint32_t>(scale_block + pair(r) * sizeof(uint32_t));
  }

  // From a tile's first scale block to that of a step in one of its halves. Not for groups that may end anywhere.
  [[nodiscard]] BITMILL_DEVICE uint32_t offset(int half, int step) const {
    if constexpr (C::kScaling == Scaling::per_tile || !C::kHasScales) {
      return 0;
    } else if constexpr (C::kScaling == Scaling::per_32) {
      return half * (weight_.tile_scale_bytes / 2) + step / 2 * weight_.quarter_bytes;
    } else {  // FP4 scale blocks are one byte a row
      return (half * C::kSteps / 2 + step) / (C::kScaling == Scaling::nvfp4 ? 1 : 2) * kPanelRows;
    }
  }

 private:
  [[nodiscard]] BITMILL_DEVICE uint32_t pair(int r) const { return pair_ + r * (kTileRows / 2); }

  BITMILL_DEVICE void load_floats(RowPair<float>& values, Shared from, int r) const {
    const Shared mine = from + pair(r) * weight_.lane_bytes;
    const RowPair<uint32_t> bits = {
        ptx::pick_bytes(ptx::load_shared<uint32_t>(mine), 0, weight_.upper_picks),
        ptx::pick_bytes(ptx::load_shared<uint32_t>(mine + weight_.next_row_bytes), 0, weight_.lower_picks)};
    values[0] = ptx::float_from_bits(bits[0]);
    values[1] = ptx::float_from_bits(bits[1]);
    if (weight_.f16_scales != 0) {
      BITMILL_UNROLL
      for (int row = 0; row < 2; ++row) values[row] = ptx::widen<ptx::F16>(static_cast<uint16_t>(bits[row] >> 16));
    }
  }

  // A fractional zero point is split at the nearest code, so that the two parts never cancel by much.
  BITMILL_DEVICE uint32_t load_zeros(RowPair<float>& fractions, Shared from, int r) const {
    if constexpr (C::kZeros == Zeros::integer) {
      using Stored = std::conditional_t<C::kBits == 4, uint8_t, uint16_t>;
      return ptx::load_shared<Stored>(from + pair(r) * sizeof(Stored));
    } else {
      constexpr uint32_t kLastCode = (1U << C::kBits) - 1;
      constexpr float kRounder = 8388608.0F;  // 2^23: adding it leaves the nearest integer in the low bits
      load_floats(fractions, from, r);
      uint32_t zeros = 0;
      BITMILL_UNROLL
      for (int row = 0; row < 2; ++row) {
        const float rounded = std::min(std::max(fractions[row], 0.0F), float{kLastCode}) + kRounder;
        fractions[row] -= rounded - kRounder;
        zeros |= (ptx::bits_of_float(rounded) & kLastCode) << (row * C::kBits);
      }
      return zeros;
    }
  }

  const WeightParams& weight_;
  uint32_t pair_;  // the lane's first pair of slots in a scale block
  Array<RowPair<float>, C::kRowTiles> factors_{};
};

}  // namespace bitmill::kernels
