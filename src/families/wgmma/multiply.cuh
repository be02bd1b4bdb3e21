// The multiply. A warp decodes and scales one batch of weights while the tensor cores work on the batch before.
#pragma once

#include "device/pipeline/widths.cuh"
#include "device/scaling/scaled_weights.cuh"
#include "families/wgmma/loaders.cuh"

namespace bitmill::kernels {

// Where a warp finds its weights in a stage.
template <class C>
BITMILL_DEVICE uint32_t codes_in_stage(const WgmmaParams& p, const PipelinePlace& place) {
  return p.codes_offset + place.warp * C::kTileBytes + place.lane * kVectorBytes;
}
BITMILL_DEVICE uint32_t scale_blocks_in_stage(const WgmmaParams& p, const PipelinePlace& place) {
  return p.scales_offset + place.warp * kTileRows / kPanelRows * p.weight.tile_scale_bytes;
}

// The whole warpgroup calls together. With `SplitsSteps`, groups may end within an instruction.
template <class C, bool SplitsSteps>
class WgmmaMultiplier {
 public:
  using Accumulators = typename C::Accumulators;

  BITMILL_DEVICE WgmmaMultiplier(const WgmmaParams& p, const PipelinePlace& place, const ScaleReader<C>& reader,
                                 const RowPair<float>& lifts, uint32_t tokens)
      : p_(p),
        place_(place),
        weights_(p.weight, reader, lifts),
        codes_(codes_in_stage<C>(p, place)),
        first_scales_(scale_blocks_in_stage(p, place)),
        tokens_(tokens) {
    ptx::pin(codes_);
    ptx::pin(first_scales_);
  }

  // Adds the block's share of K. Batches take turns with two sets of registers, so the loop holds an even number.
  BITMILL_DEVICE void add(Accumulators& acc, Ring& ring) const {
    pin_all(acc);
    Shared previous = 0;
    uint32_t left = place_.end_k_step - place_.first_k_step;
    ptx::pin(left);
    BITMILL_NO_UNROLL
    do {
      add_stage(acc, ring, place_.end_k_step - left, previous);
      if constexpr (kBatchSteps == C::kSteps) {
        if (--left == 0) break;
        add_stage(acc, ring, place_.end_k_step - left, previous);
      }
    } while (--left != 0);
    ptx::warpgroup_wait<0>();
    Ring::release(previous);
    pin_all(acc);
  }

 private:
  static constexpr int kTmaSteps = kTmaCols / kFragmentCols;
  // Two batches of weights must fit beside the accumulators.
  static constexpr int kBatchSteps =
      C::kHeavy && (SplitsSteps || C::kZeros == Zeros::fractional || C::kTokens == kWgmmaShapes[0].tokens) ? 2 : 4;

  using Weights = ScaledWeights<C, kBatchSteps>;
  using Registers = typename Weights::Registers;
  using Operands = typename Weights::Operands;

  [[nodiscard]] BITMILL_DEVICE ScaleUse use() const { return Scaler<C>::use(p_.scale_use); }

  // Loads from shared memory queue behind the tensor cores' own, so the next batch's codes go ahead of this one's
  // products.
  BITMILL_DEVICE void add_stage(Accumulators& acc, Ring& ring, uint32_t k_step, Shared& previous) const {
    ring.wait_until_full();
    if (C::gathers(p_)) ptx::fence_bulk_copies();
    const Shared stage = ring.stage(), ticket = ring.ticket();
    Registers registers = {};
    Weights::load_codes(registers, stage + codes_, 0);
    weights_.load_scales(registers, stage + first_scales_, k_step, 0);
    ring.advance();
    BITMILL_UNROLL
    for (int step = 0; step < C::kSteps; step += kBatchSteps) {
      const int next = step + kBatchSteps;
      Operands weights;
      weights_.decode(weights, registers, step, use());
      if constexpr (SplitsSteps) {
        weights_.mend_split_steps(weights, registers, stage + first_scales_, k_step, step, use(), p_.group,
                                  place_.lane);
      }
      if (next < C::kSteps) Weights::load_codes(registers, stage + codes_, next);
      multiply(acc, weights, stage, step);
      if (next < C::kSteps) weights_.load_scales(registers, stage + first_scales_, k_step, next);
      ptx::warpgroup_wait<1>();  // frees the registers of the batch before
      if (step == 0) Ring::release(previous);
    }
    previous = ticket;
  }

  BITMILL_DEVICE void multiply(Accumulators& acc, Operands& weights, Shared stage, int first_step) const {
    BITMILL_UNROLL
    for (int i = 0; i < 4 * kBatchSteps; ++i) ptx::pin(weights[i / 4][i % 4]);

    const uint32_t x = ptx::smem_operand(stage + first_step / kTmaSteps * p_.work.tokens * ptx::kTmaRowBytes);
    with_width<C::kTokens, C::kTokenStep, C::kNarrowest>(tokens_, [&](auto width) {
      ptx::warpgroup_fence();
      BITMILL_UNROLL
      for (int i = 0; i < kBatchSteps; ++i) {
        ptx::wgmma<typename C::Number, width.value>(acc, weights[i], x + (first_step + i) % kTmaSteps * 2);
      }
      ptx::warpgroup_commit();
    });
  }

  const WgmmaParams& p_;
  const PipelinePlace& place_;
  Weights weights_;
  uint32_t codes_, first_scales_;  // within a stage
  uint32_t tokens_;
};

}  // namespace bitmill::kernels
