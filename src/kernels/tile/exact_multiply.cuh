// The slow multiply, for rows whose scales cannot go into 16-bit weights and for groups that end within a step. Each
// warp multiplies exact codes on its own, and scales every step's sums in FP32.
#pragma once

#include "kernels/tile/multiply.cuh"

namespace bitmill::kernels {

template <class C>
class ExactMultiplier {
 public:
  using Sums = typename C::Sums;

  BITMILL_DEVICE ExactMultiplier(const TileParams& p, const TilePlace& place, const EntryReader<C>& entries)
      : p_(p), place_(place), entries_(entries) {}

  // Adds the block's share of K.
  BITMILL_DEVICE void add(Sums& sums, Ring& ring, uint32_t tokens) const {
    BITMILL_NO_UNROLL
    for (uint32_t tile = place_.first_tile; tile < place_.end_tile; ++tile) {
      ring.wait_until_full();
      const uint32_t first_col = tile * C::kTileCols;
      BITMILL_NO_UNROLL
      for (uint32_t col = 0; col < C::kTileCols;) {  // a run of columns lies within one step and one group
        const uint32_t group = p_.weight.group_of(first_col + col);
        const uint32_t end =
            std::min(col / kFragmentCols * kFragmentCols + kFragmentCols, (group + 1) * p_.group - first_col);
        const uint32_t entry = (group - p_.weight.group_of(first_col)) * p_.weight.entry_bytes;
        add_run(sums, ring.stage(), entries_in_stage(p_, place_) + entry, col, end, tokens);
        col = end;
      }
      Ring::release(ring.ticket());
      ring.advance();
    }
  }

 private:
  using Number = typename C::Number;
  using Decoder = typename EntryReader<C>::Decoder;

  BITMILL_DEVICE void decode(Array<uint32_t, 4>& weights, Shared stage, uint32_t step,
                             const RowPair<uint32_t>& terms) const {
    constexpr int kPairsPerWord = 16 / C::kBits;
    const uint32_t word = step * 4 / kPairsPerWord;
    const Shared from = stage + codes_in_stage(p_, place_) + word / 4 * (kTileBytes / 2) + word % 4 * sizeof(uint32_t);
    BITMILL_UNROLL
    for (int i = 0; i < 4; ++i) {
      const uint32_t codes = ptx::load_shared<uint32_t>(from + i / kPairsPerWord * sizeof(uint32_t));
      weights[i] = Decoder::pair(codes, i % kPairsPerWord, terms[i % 2]);
    }
  }

  // The lane's row for a matrix load of one step and the first 16 tokens.
  [[nodiscard]] BITMILL_DEVICE Shared x_row(Shared stage, uint32_t step) const {
    const uint32_t lane = place_.lane;
    const uint32_t vector = step * 2 + lane / 8 % 2;
    const uint32_t token = vector / 8 * p_.work.tokens + lane / 16 * 8 + lane % 8;
    return stage + token * ptx::kBoxRowBytes + (vector ^ lane) % 8 * kVectorBytes;
  }

  BITMILL_DEVICE void add_run(Sums& sums, Shared stage, uint32_t entry, uint32_t col, uint32_t end,
                              uint32_t tokens) const {
    const uint32_t step = col / kFragmentCols;
    RowPair<uint32_t> terms;
    RowPair<float> fractions, scales;
    entries_.load_terms(terms, fractions, stage + entry, 0);
    entries_.load_scales(scales, stage + entry, 0);
    Array<uint32_t, 4> weights;
    decode(weights, stage, step, terms);

    Array<uint32_t, 2> keep = {~0U, ~0U};
    if constexpr (C::kScaling == Scaling::any_group) {
      Array<uint32_t, 2> before;
      keep_first_cols(before, col % kFragmentCols, place_.lane);
      keep_first_cols(keep, end - step * kFragmentCols, place_.lane);
      keep[0] ^= before[0], keep[1] ^= before[1];
    }

    const Shared row = x_row(stage, step);
    BITMILL_UNROLL
    for (uint32_t token = 0; token < C::kTokens; token += kPatchTokens) {
      if (token >= tokens) break;
      Array<uint32_t, 4> x;
      ptx::load_matrices_x4(x, row + token * ptx::kBoxRowBytes);
      BITMILL_UNROLL
      for (int half = 0; half < 2; ++half) {
        const uint32_t x0 = x[2 * half] & keep[0], x1 = x[2 * half + 1] & keep[1];
        Array<float, 4> products = {}, x_sums = {};
        ptx::mma<Number>(products, weights, x0, x1);
        constexpr uint32_t kOnes = EntryReader<C>::kOnes;
        if constexpr (C::kZeros == Zeros::fractional) ptx::mma<Number>(x_sums, {kOnes, kOnes, kOnes, kOnes}, x0, x1);
        BITMILL_UNROLL
        for (int i = 0; i < 4; ++i) {
          if constexpr (C::kZeros == Zeros::fractional) {
            products[i] = ptx::multiply_add(-fractions[i / 2], x_sums[i], products[i]);
          }
          float& sum = sums[token / 2 + half * 4 + i];
          sum = ptx::multiply_add(products[i], scales[i / 2], sum);
        }
      }
    }
  }

  const TileParams& p_;
  const TilePlace& place_;
  const EntryReader<C>& entries_;
};

}  // namespace bitmill::kernels
