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

  // What the batch from this step on needs. `codes` is the lane's first vector, and `scale_block` the tile's first.
  BITMILL_DEVICE void load(Registers& registers, Shared codes, Shared scale_block, uint32_t tile,
                           int first_step) const {
    BITMILL_UNROLL
    for (int step = first_step; step < first_step + BatchSteps; ++step) {
      if (step % kGroupSteps == 0) {
        scaler_.load(registers.groups[(step - first_step) / kGroupSteps], scale_block + scale_block_offset(tile, step));
      }
      if (step % kSlabSteps == 0)
        ptx::load_shared_x4(registers.words[step / kSlabSteps], codes + step / kSlabSteps * kSlabBytes);
    }
  }

  BITMILL_DEVICE void decode(Operands& weights, const Registers& registers, int first_step, ScaleUse use) const {
    constexpr int kPairsPerWord = 16 / C::kBits;
    BITMILL_UNROLL
    for (int i = 0; i < 4 * BatchSteps; ++i) {
      const int pair = first_step * 4 + i, word = pair / kPairsPerWord;
      weights[i / 4][i % 4] =
          ScaleReader<C>::Decoder::pair(registers.words[word / 4][word % 4], pair % kPairsPerWord,
                                        registers.groups[i / 4 * kBatchGroups / BatchSteps].terms[i % 2]);
    }
    Scaler<C>::apply(weights, registers.groups, use);
  }

 private:
  [[nodiscard]] BITMILL_DEVICE uint32_t scale_block_offset(uint32_t tile, int step) const {
    if constexpr (C::kScaling == Scaling::any_group) {  // of whole steps, or the ranges would not allow this path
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
