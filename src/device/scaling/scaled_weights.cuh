// From a tile's codes and scale blocks in shared memory to the operands of a batch of steps, with their scales in them.
#pragma once

#include <algorithm>

#include "device/scaling/scaler.cuh"

namespace bitmill::kernels {

template <class C, int BatchSteps>
class ScaledWeights {
  static constexpr int kHalfSteps = C::kSteps / 2, kSlabSteps = C::kSteps / C::kSlabs;
  static constexpr int kGroupSteps = C::kScaling == Scaling::per_tile                                  ? C::kSteps
                                     : C::kScaling == Scaling::per_32 || C::kScaling == Scaling::mxfp4 ? 2
                                                                                                       : 1;
  static constexpr int kBatchGroups = std::max(BatchSteps / kGroupSteps, 1);

 public:
  struct Registers {
    Array<Array<uint32_t, 4>, C::kSlabs> words;
    Array<typename Scaler<C>::Group, kBatchGroups> groups;
  };
  using Operands = Array<Array<uint32_t, 4>, BatchSteps>;

  BITMILL_DEVICE ScaledWeights(const WeightParams& weight, const ScaleReader<C>& reader, const RowPair<float>& lifts)
      : weight_(weight), reader_(reader), scaler_(reader, lifts) {}

  // These two load what the batch from this step on needs. `codes` is the lane's first vector.
  static BITMILL_DEVICE void load_codes(Registers& registers, Shared codes, int first_step) {
    BITMILL_UNROLL
    for (int step = first_step; step < first_step + BatchSteps; ++step) {
      if (step % kSlabSteps == 0)
        ptx::load_shared_x4(registers.words[step / kSlabSteps], codes + step / kSlabSteps * kSlabBytes);
    }
  }

  // `scale_block` is the tile's first.
  BITMILL_DEVICE void load_scales(Registers& registers, Shared scale_block, uint32_t tile, int first_step) const {
    BITMILL_UNROLL
    for (int step = first_step; step < first_step + BatchSteps; ++step) {
      if (step % kGroupSteps == 0) {
        scaler_.load(registers.groups[(step - first_step) / kGroupSteps], scale_block + scale_block_offset(tile, step));
      }
    }
  }

  BITMILL_DEVICE void decode(Operands& weights, const Registers& registers, int first_step, ScaleUse use) const {
    decode(weights, registers, registers.groups, first_step, use);
  }

  // For groups that end within a step, which `decode` has given its first column's scale. A group has at least 16
  // columns, so the step's other columns are all of the next one.
  BITMILL_DEVICE void mend_split_steps(Operands& weights, const Registers& registers, Shared scale_block, uint32_t tile,
                                       int first_step, ScaleUse use, uint32_t group_cols, uint32_t lane) const {
    BITMILL_UNROLL
    for (int i = 0; i < BatchSteps; ++i) {
      const uint32_t col = tile * C::kTileCols + (first_step + i) * kFragmentCols;
      const uint32_t first_cols = (weight_.group_of(col) + 1) * group_cols - col;
      if (first_cols >= kFragmentCols) continue;
      Array<typename Scaler<C>::Group, 1> next;
      scaler_.load(next[0], scale_block + scale_block_offset(tile, first_step + i) + weight_.scale_block_bytes);
      Array<Array<uint32_t, 4>, 1> others;
      decode(others, registers, next, first_step + i, use);
      Array<uint32_t, 2> keep;
      keep_first_cols(keep, first_cols, lane);
      BITMILL_UNROLL
      for (int j = 0; j < 4; ++j) weights[i][j] = ptx::select_bits(weights[i][j], others[0][j], keep[j / 2]);
    }
  }

 private:
  template <int Steps, int Groups>
  static BITMILL_DEVICE void decode(Array<Array<uint32_t, 4>, Steps>& weights, const Registers& registers,
                                    const Array<typename Scaler<C>::Group, Groups>& groups, int first_step,
                                    ScaleUse use) {
    constexpr int kPairsPerWord = 16 / C::kBits;
    BITMILL_UNROLL
    for (int i = 0; i < 4 * Steps; ++i) {
      const int pair = first_step * 4 + i, word = pair / kPairsPerWord;
      weights[i / 4][i % 4] = ScaleReader<C>::Decoder::pair(registers.words[word / 4][word % 4], pair % kPairsPerWord,
                                                            groups[i / 4 * Groups / Steps].terms[i % 2]);
    }
    Scaler<C>::apply(weights, groups, use);
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t scale_block_offset(uint32_t tile, int step) const {
    if constexpr (C::kScaling == Scaling::any_group) {
      const uint32_t col = tile * C::kTileCols;
      return (weight_.group_of(col + step * kFragmentCols) - weight_.group_of(col)) * weight_.scale_block_bytes;
    } else {
      return reader_.offset(step / kHalfSteps, step % kHalfSteps);
    }
  }

  const WeightParams& weight_;
  const ScaleReader<C>& reader_;
  Scaler<C> scaler_;
};

}  // namespace bitmill::kernels
