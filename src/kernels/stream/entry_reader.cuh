// Reads a lane's scales and zero points from a group's entry in shared memory.
#pragma once

#include "kernels/decode.cuh"
#include "kernels/stream/config.cuh"

namespace bitmill::kernels {

// One value for each of a lane's two rows of a row tile.
template <class T>
using RowPair = Array<T, 2>;

template <class C>
class EntryReader {
 public:
  using Decoder = Decode<C::kCodes, typename C::Number, C::kZeros != Zeros::none>;

  BITMILL_DEVICE EntryReader(const StreamParams& p, const Place& place)
      : weight_(p.weight), pair_((C::kRows == kPanelRows ? 0 : place.row % kPanelRows / 2) + place.lane / 4) {
    if constexpr (C::kScaling == Scaling::nvfp4) {
      BITMILL_UNROLL
      for (int i = 0; i < 2 * C::kRowTiles; ++i) {
        const uint32_t row = std::min(place.row + 8 * i + place.lane / 4, p.n - 1);
        factors_[i / 2][i % 2] = ptx::load_global(&p.factors[row].multiplier);
      }
    }
  }

  // What the decoder applies to the codes of row tile r. `fractions` gets the part of each zero point that it cannot.
  BITMILL_DEVICE void load_terms(RowPair<uint32_t>& terms, RowPair<float>& fractions, Shared entry, int r) const {
    if constexpr (C::kScaling == Scaling::nvfp4) {
      const uint32_t scales = ptx::load_shared<uint16_t>(entry + 2 * pair(r));
      const uint32_t both = Decoder::scale_terms(ptx::pick_bytes(scales, 0, 0x4140));
      terms[0] = ptx::repeat_half<0>(both);
      terms[1] = ptx::repeat_half<1>(both);
    } else if constexpr (C::kZeros == Zeros::none) {
      terms[0] = Decoder::plain_term(0);
      terms[1] = Decoder::plain_term(1);
    } else {
      const uint32_t zeros = load_zeros(fractions, entry + weight_.zeros_offset, r);
      terms[0] = Decoder::zero_term(zeros, 0);
      terms[1] = Decoder::zero_term(zeros, 1);
    }
  }

  // What multiplies row tile r's sums over the group. In FP32, so every stored scale counts exactly.
  BITMILL_DEVICE void load_scales(RowPair<float>& scales, Shared entry, int r) const {
    if constexpr (C::kScaling == Scaling::nvfp4) {
      scales[0] = factors_[r][0];
      scales[1] = factors_[r][1];
    } else if constexpr (C::kScaling == Scaling::mxfp4) {
      BITMILL_UNROLL
      for (int row = 0; row < 2; ++row) {
        const uint32_t exponent = ptx::load_shared<uint8_t>(entry + 2 * pair(r) + row);
        scales[row] = ptx::float_from_bits(std::max(exponent << 23, 1U << 22));  // byte 0 is the subnormal 2^-127
      }
    } else if constexpr (C::kFixedScales) {
      using Scale = std::conditional_t<C::kF16Scales, ptx::F16, ptx::Bf16>;
      const uint32_t both = ptx::load_shared<uint32_t>(entry + pair(r) * sizeof(uint32_t));
      scales[0] = ptx::widen<Scale>(static_cast<uint16_t>(both));
      scales[1] = ptx::widen<Scale>(static_cast<uint16_t>(both >> 16));
    } else {
      load_floats(scales, entry, r);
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
  uint32_t pair_;  // the lane's first pair of slots in an entry
  Array<RowPair<float>, C::kRowTiles> factors_{};
};

}  // namespace bitmill::kernels
