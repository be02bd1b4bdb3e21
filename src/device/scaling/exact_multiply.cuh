// The slow multiply, for rows whose scales cannot go into 16-bit weights and for groups that end within a step. Each
// warp multiplies exact codes on its own, and scales every step's accumulators in FP32.
#pragma once

#include <algorithm>

#include "device/scale_reader.cuh"

namespace bitmill::kernels {

template <class C>
class ExactMultiplier {
 public:
  using Accumulators = Array<float, C::kTokens / 2>;

  BITMILL_DEVICE ExactMultiplier(const WeightParams& weight, uint32_t group, const ScaleReader<C>& reader,
                                 uint32_t lane)
      : weight_(weight), group_(group), reader_(reader), lane_(lane) {}

  // `codes` is the lane's first vector, and `first_scales` the tile's. load_x(x, step, token) gives the operands of a
  // step for up to 16 tokens.
  template <class LoadX>
  BITMILL_DEVICE void add_tile(Accumulators& acc, uint32_t tile, Shared codes, Shared first_scales, uint32_t tokens,
                               const LoadX& load_x) const {
    const uint32_t first_col = tile * C::kTileCols;
    BITMILL_NO_UNROLL
    for (uint32_t col = 0; col < C::kTileCols;) {  // an interval lies within one step and one group
      const uint32_t group = weight_.group_of(first_col + col);
      const uint32_t end =
          std::min(col / kFragmentCols * kFragmentCols + kFragmentCols, (group + 1) * group_ - first_col);
      const Shared scale_block = first_scales + (group - weight_.group_of(first_col)) * weight_.scale_block_bytes;
      add_interval(acc, codes, scale_block, col, end, tokens, load_x);
      col = end;
    }
  }

 private:
  using Number = typename C::Number;
  using Decoder = typename ScaleReader<C>::Decoder;

  static constexpr int kHalves = std::min(C::kTokens / kTokenTile, 2);

  static BITMILL_DEVICE void decode(Array<uint32_t, 4>& weights, Shared codes, uint32_t step,
                                    const RowPair<uint32_t>& terms) {
    constexpr int kPairsPerWord = 16 / C::kBits;
    const uint32_t word = step * 4 / kPairsPerWord;
    const Shared from = codes + word / 4 * kSlabBytes + word % 4 * sizeof(uint32_t);
    BITMILL_UNROLL
    for (int i = 0; i < 4; ++i) {
      const uint32_t bits = ptx::load_shared<uint32_t>(from + i / kPairsPerWord * sizeof(uint32_t));
      weights[i] = Decoder::pair(bits, i % kPairsPerWord, terms[i % 2]);
    }
  }

  template <class LoadX>
  BITMILL_DEVICE void add_interval(Accumulators& acc, Shared codes, Shared scale_block, uint32_t col, uint32_t end,
                                   uint32_t tokens, const LoadX& load_x) const {
    const uint32_t step = col / kFragmentCols;
    RowPair<uint32_t> terms;
    RowPair<float> fractions, scales;
    reader_.load_terms(terms, fractions, scale_block, 0);
    reader_.load_scales(scales, scale_block, 0);
    Array<uint32_t, 4> weights;
    decode(weights, codes, step, terms);

    Array<uint32_t, 2> keep = {~0U, ~0U};
    if constexpr (C::kScaling == Scaling::any_group) {
      Array<uint32_t, 2> before;
      keep_first_cols(before, col % kFragmentCols, lane_);
      keep_first_cols(keep, end - step * kFragmentCols, lane_);
      keep[0] ^= before[0], keep[1] ^= before[1];
    }

    BITMILL_UNROLL
    for (uint32_t token = 0; token < C::kTokens; token += kHalves * kTokenTile) {
      if (token >= tokens) break;
      Array<uint32_t, 4> x;
      load_x(x, step, token);
      BITMILL_UNROLL
      for (int half = 0; half < kHalves; ++half) {
        const uint32_t x0 = x[2 * half] & keep[0], x1 = x[2 * half + 1] & keep[1];
        Array<float, 4> products = {}, x_sums = {};
        ptx::mma<Number>(products, weights, x0, x1);
        constexpr uint32_t kOnes = ScaleReader<C>::kOnes;
        if constexpr (C::kZeros == Zeros::fractional) ptx::mma<Number>(x_sums, {kOnes, kOnes, kOnes, kOnes}, x0, x1);
        BITMILL_UNROLL
        for (int i = 0; i < 4; ++i) {
          if constexpr (C::kZeros == Zeros::fractional) {
            products[i] = ptx::multiply_add(-fractions[i / 2], x_sums[i], products[i]);
          }
          float& sum = acc[token / 2 + half * 4 + i];
          sum = ptx::multiply_add(products[i], scales[i / 2], sum);
        }
      }
    }
  }

  const WeightParams& weight_;
  uint32_t group_;
  const ScaleReader<C>& reader_;
  uint32_t lane_;
};

}  // namespace bitmill::kernels
