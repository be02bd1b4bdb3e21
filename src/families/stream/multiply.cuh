// The multiply: one slot of weights by one k-step of an x stage, added to the warp's FP32 accumulators.
// Tensor cores sum exact codes times exact activations over one group, and never over more than one tile.
#pragma once

#include "device/scale_reader.cuh"
#include "families/stream/fp4_terms.cuh"
#include "families/stream/x_stages.cuh"

namespace bitmill::kernels {

template <class C>
class Multiplier {
 public:
  using Accumulators = typename C::Accumulators;

  BITMILL_DEVICE Multiplier(const StreamParams& p, const Place& place)
      : p_(p),
        weight_(p.weight),
        lane_(place.lane),
        tokens_(place.tokens),
        reader_(p.weight, p.factors, p.n, place.row, place.lane),
        fp4_terms_(place),
        x_reader_(p, place) {}

  BITMILL_DEVICE void add_tile(Accumulators& acc, uint32_t k_step, Shared slot, Shared x_tile) const {
    if constexpr (C::kScaling == Scaling::nvfp4 && !C::kWide) return add_fp4_tile(acc, slot, x_tile);
    // The two paths add in different orders, so an invariant call needs every shape to choose alike.
    if constexpr (C::kScaling == Scaling::mxfp4 && !kIsF16<Number>) {
      if (fp4_terms_.hold(slot + C::kCodeBytes, weight_.k - k_step * C::kTileCols))
        return add_fp4_tile(acc, slot, x_tile);
    }
    if constexpr (C::kScaling == Scaling::any_group && !C::kWide) {
      if (p_.group % kFragmentCols == 0) return add_whole_steps(acc, k_step, slot, x_tile);
    }
    Group group;
    if constexpr (C::kHeavy && kStepsPerSum < kSteps) {
      // These have the largest groups of instructions, and a loop keeps them within their registers.
      BITMILL_NO_UNROLL
      for (int half = 0; half < 2; ++half) add_half(acc, group, k_step, half, slot, x_tile);
    } else {
      add_half(acc, group, k_step, 0, slot, x_tile);
      // Skipping a half that is all padding saves little. But without a branch here, the compiler starts all four
      // groups at once and runs out of registers.
      if (kStepsPerSum < kSteps && k_step * C::kTileCols + C::kTileCols / 2 >= weight_.k) return;
      add_half(acc, group, k_step, 1, slot, x_tile);
    }
  }

  // What the finished accumulators are still to be multiplied by.
  static constexpr float final_factor() { return Decoder::kShortfall; }

 private:
  using Number = typename C::Number;
  using Decoder = typename ScaleReader<C>::Decoder;
  static constexpr int kHalfSlabs = C::kSlabs / 2;
  using Words = Array<Array<Array<uint32_t, 4>, kHalfSlabs>, C::kRowTiles>;
  using Fragments = typename XReader<C>::Fragments;

  static constexpr int kSteps = C::kSteps;
  static constexpr int kHalfSteps = kSteps / 2;
  static constexpr int kStepsPerSum =
      C::kScaling == Scaling::per_tile || C::kScaling == Scaling::nvfp4 || !C::kHasScales ? kSteps : 2;
  static constexpr int kStepsPerTerms = C::kScaling == Scaling::nvfp4 ? 1 : kStepsPerSum;

  struct Group {
    Accumulators acc;
    Array<RowPair<uint32_t>, C::kRowTiles> terms;
    Array<RowPair<float>, C::kRowTiles> fractions;
    Array<Array<float, 4>, C::kTokenTiles> x_sums;  // what the fractions multiply
  };

  BITMILL_DEVICE void load_words(Words& words, Shared slot, int half) const {
    BITMILL_UNROLL
    for (int i = 0; i < C::kRowTiles * kHalfSlabs; ++i) {
      const int r = i / kHalfSlabs, slab = half * kHalfSlabs + i % kHalfSlabs;
      ptx::load_shared_x4(words[r][i % kHalfSlabs],
                          slot + lane_ * kVectorBytes + r * C::kTileBytes + slab * kSlabBytes);
    }
  }

  BITMILL_DEVICE void add_fp4_tile(Accumulators& acc, Shared slot, Shared x_tile) const {
    constexpr int kGroupSteps = Fp4Terms<C>::kGroupSteps;
    Group group{};
    Words words;
    Fragments x;
    typename Fp4Terms<C>::Bytes bytes;
    BITMILL_UNROLL
    for (int step = 0; step < kSteps; ++step) {
      if (step % kGroupSteps == 0) fp4_terms_.load(group.terms, bytes, slot + C::kCodeBytes, step / kGroupSteps);
      if (step % kHalfSteps == 0) load_words(words, slot, step / kHalfSteps);
      if (step % 2 == 0) x_reader_.load(x, x_tile, step * kFragmentCols);
      add_step(group, words, x, step % kHalfSteps, {~0U, ~0U});
    }
    add_group<C::kScaling == Scaling::nvfp4>(acc, group, 0);
  }

  // For groups of whole steps. With no branch, a half's steps overlap.
  BITMILL_DEVICE void add_whole_steps(Accumulators& acc, uint32_t k_step, Shared slot, Shared x_tile) const {
    const uint32_t first_col = k_step * C::kTileCols;
    const Shared group_0 = slot + C::kCodeBytes - weight_.group_of(first_col) * weight_.scale_block_bytes;
    BITMILL_NO_UNROLL
    for (int half = 0; half < 2; ++half) {
      Words words;
      load_words(words, slot, half);
      Fragments x;
      BITMILL_UNROLL
      for (int step = 0; step < kHalfSteps; ++step) {
        const int col = (half * kHalfSteps + step) * kFragmentCols;
        if (step % 2 == 0) x_reader_.load(x, x_tile, col);
        const Shared scale_block = group_0 + weight_.group_of(first_col + col) * weight_.scale_block_bytes;
        Group group{};
        load_terms(group, scale_block);
        add_step(group, words, x, step, {~0U, ~0U});
        add_group(acc, group, scale_block);
      }
    }
  }

  BITMILL_DEVICE void add_half(Accumulators& acc, Group& group, uint32_t k_step, int half, Shared slot,
                               Shared x_tile) const {
    Words words;
    load_words(words, slot, half);
    Fragments x;
    BITMILL_UNROLL
    for (int step = 0; step < kHalfSteps; ++step) {
      const int tile_step = half * kHalfSteps + step;
      if (step % 2 == 0) x_reader_.load(x, x_tile, tile_step * kFragmentCols);
      if constexpr (C::kScaling == Scaling::any_group) {
        add_step_of_any_group(acc, k_step * C::kTileCols, tile_step * kFragmentCols, slot, words, x, step);
      } else {
        const Shared scale_block = slot + C::kCodeBytes + reader_.offset(half, step);
        if (tile_step % kStepsPerSum == 0) group = {};
        if (tile_step % kStepsPerTerms == 0) load_terms(group, scale_block);
        add_step(group, words, x, step, {~0U, ~0U});
        if ((tile_step + 1) % kStepsPerSum == 0) add_group(acc, group, scale_block);
      }
    }
  }

  BITMILL_DEVICE void load_terms(Group& group, Shared scale_block) const {
    BITMILL_UNROLL
    for (int r = 0; r < C::kRowTiles; ++r) reader_.load_terms(group.terms[r], group.fractions[r], scale_block, r);
  }

  // Sixteen columns, of which `keep` masks the activations.
  BITMILL_DEVICE void add_step(Group& group, const Words& words, const Fragments& x, int step,
                               const Array<uint32_t, 2>& keep) const {
    const auto multiply = [&](Array<Array<float, 4>, C::kTokenTiles>& into, const Array<uint32_t, 4>& a) {
      BITMILL_UNROLL
      for (int t = 0; t < C::kTokenTiles; ++t) {
        if (C::kGrouped && t > 0 && t * kTokenTile >= static_cast<int>(tokens_))
          continue;  // experts' tiles are seldom full
        ptx::mma<Number>(into[t], a, x[t][step % 2 * 2] & keep[0], x[t][step % 2 * 2 + 1] & keep[1]);
      }
    };
    constexpr int kPairsPerWord = 16 / C::kBits;
    BITMILL_UNROLL
    for (int r = 0; r < C::kRowTiles; ++r) {
      Array<uint32_t, 4> a;
      BITMILL_UNROLL
      for (int i = 0; i < 4; ++i) {
        const int pair = step * 4 + i, word = pair / kPairsPerWord;
        a[i] = Decoder::pair(words[r][word / 4][word % 4], pair % kPairsPerWord, group.terms[r][i % 2]);
      }
      multiply(group.acc[r], a);
    }
    if constexpr (C::kZeros == Zeros::fractional) {
      constexpr uint32_t kOnes = ScaleReader<C>::kOnes;
      multiply(group.x_sums, {kOnes, kOnes, kOnes, kOnes});
    }
  }

  template <bool Scales = true>
  BITMILL_DEVICE void add_group(Accumulators& acc, const Group& group, Shared scale_block) const {
    BITMILL_UNROLL
    for (int r = 0; r < C::kRowTiles; ++r) {
      RowPair<float> scales = {1, 1};
      if constexpr (Scales) reader_.load_scales(scales, scale_block, r);
      BITMILL_UNROLL
      for (int i = 0; i < 4 * C::kTokenTiles; ++i) {
        const int t = i / 4;
        const int row = i % 4 / 2;
        float sum = group.acc[r][t][i % 4];
        if constexpr (C::kZeros == Zeros::fractional) {
          sum = ptx::multiply_add(-group.fractions[r][row], group.x_sums[t][i % 4], sum);
        }
        acc[r][t][i % 4] = ptx::multiply_add(sum, scales[row], acc[r][t][i % 4]);
      }
    }
  }

  // A group has at least 16 columns, so a step meets one or two. Each gets a pass with the other's activations zeroed.
  BITMILL_DEVICE void add_step_of_any_group(Accumulators& acc, uint32_t tile_col, uint32_t offset, Shared slot,
                                            const Words& words, const Fragments& x, int step) const {
    const uint32_t col = tile_col + offset;
    const uint32_t index = weight_.group_of(col);
    const uint32_t first_cols = (index + 1) * p_.group - col;
    Shared scale_block = slot + C::kCodeBytes + (index - weight_.group_of(tile_col)) * weight_.scale_block_bytes;

    Array<uint32_t, 2> keep = {~0U, ~0U};
    uint32_t passes = 1;
    if (first_cols < kFragmentCols) {
      passes = 2;
      keep_first_cols(keep, first_cols, lane_);
    }
    BITMILL_NO_UNROLL
    for (; passes > 0; --passes) {
      Group group{};
      load_terms(group, scale_block);
      add_step(group, words, x, step, keep);
      add_group(acc, group, scale_block);
      keep[0] = ~keep[0];
      keep[1] = ~keep[1];
      scale_block += weight_.scale_block_bytes;
    }
  }

  const StreamParams& p_;
  const WeightParams& weight_;
  uint32_t lane_, tokens_;
  ScaleReader<C> reader_;
  Fp4Terms<C> fp4_terms_;
  XReader<C> x_reader_;
};

}  // namespace bitmill::kernels
