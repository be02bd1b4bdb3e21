// What multiplies the sums of one stage as the W8A8 wgmma kernel promotes them, and all the sums at the end.
#pragma once

#include <cmath>
#include <numeric>

#include "device/byte_decoder.cuh"
#include "families/w8a8_wgmma/loaders.cuh"

namespace bitmill::kernels {

// A lane's vector of scales for the fragment that starts at this token. `scales` is the lane's first.
BITMILL_DEVICE void load_token_scales(Array<uint32_t, 4>& to, Shared scales, uint32_t token) {
  ptx::load_shared_x4(to, scales + token * sizeof(float));
}

// The factor for accumulator i of a fragment. The two scales meet first, since one alone might overflow a sum that the
// other brings back.
BITMILL_DEVICE float joint_factor(const Array<uint32_t, 4>& tokens, const RowPair<float>& rows, int i) {
  return ptx::float_from_bits(tokens[i / 4 * 2 + i % 2]) * rows[i / 2 % 2];
}

template <class C, int Width>
struct StageFactors {
  // With swap_ab, the rows of the weight that a tile of this width keeps within one block.
  static constexpr int kSliceRows = C::kSwapAb ? std::gcd(Width, int{kBlockSide}) : Width;

  Array<RowPair<float>, Width / kSliceRows> rows;  // the lane's two, for each slice
  Shared tokens;                                   // their scales, which do not all fit the registers

  // For a weight that is not packed. `scales` are the stage's.
  BITMILL_DEVICE void load(Shared scales, const PipelinePlace& place) {
    const Shared blocks = scales + kBlockScalesOffset;
    if constexpr (C::kSwapAb) {
      BITMILL_UNROLL
      for (int i = 0; i < 2 * Width / kSliceRows; ++i) {
        const uint32_t token = place.warp * kTileRows + place.lane / 4 + i % 2 * 8;
        rows[i / 2][i % 2] = ptx::load_shared_float(scales + token * sizeof(float)) *
                             ptx::load_shared_float(blocks + i / 2 * (kSliceRows / C::kTokenStep) * sizeof(float));
      }
    } else if constexpr (C::kScalesEveryStage) {
      rows[0][0] = rows[0][1] = ptx::load_shared_float(blocks + place.warp / kWarpgroupWarps * sizeof(float));
    }
  }

  // Adds the sums of the tokens from First to End.
  template <int First, int End, class Sums>
  BITMILL_DEVICE void promote(typename C::Accumulators& acc, const Sums& sums) const {
    Array<uint32_t, 4> scales = {};
    BITMILL_UNROLL
    for (int i = First / 2; i < End / 2; ++i) {
      const float sum = as_float(sums[i - First / 2]);
      if constexpr (C::kReadsTokenScales) {
        if (i % 8 == 0) load_token_scales(scales, tokens, 2 * i);
        acc[i] = ptx::multiply_add(sum, joint_factor(scales, rows[0], i % 8), acc[i]);
      } else if constexpr (C::kPacked || C::kSwapAb) {
        acc[i] = ptx::multiply_add(sum, rows[2 * i / kSliceRows][i / 2 % 2], acc[i]);
      } else {
        acc[i] += sum;
      }
      ptx::pin(acc[i]);  // or the compiler would put the addition off, and keep the sum's register
    }
  }
};

// The unit of sums that stay in the tensor cores, for a lane's two rows: the factor of the stage that is being added.
class SumUnits {
 public:
  // Returns what takes the sums from the last unit to this stage's. A factor counts as at least 2^-40 of the largest
  // before it, so that they stay finite. Tensor cores would have dropped such small terms anyway.
  BITMILL_DEVICE void advance(RowPair<float>& ratios, const RowPair<float>& factors) {
    BITMILL_UNROLL
    for (int row = 0; row < 2; ++row) {
      tops_[row] = fmaxf(tops_[row], fabsf(factors[row]));
      const float unit = copysignf(fmaxf(fabsf(factors[row]), fmaxf(tops_[row] * 0x1p-40F, 0x1p-149F)), factors[row]);
      ratios[row] = unit == units_[row] ? 1 : units_[row] / unit;
      units_[row] = unit;
    }
  }

  // The same to a unit of 1, at the end.
  BITMILL_DEVICE void leave(RowPair<float>& ratios) const {
    BITMILL_UNROLL
    for (int row = 0; row < 2; ++row) ratios[row] = tops_[row] > 0 ? units_[row] : 0;
  }

 private:
  RowPair<float> units_ = {}, tops_ = {};
};

}  // namespace bitmill::kernels
