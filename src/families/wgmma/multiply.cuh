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

// The whole warpgroup calls together.
template <class C>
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

  // Adds the block's share of K. A branch for split steps within the loop would slow all other groups by a fifth.
  BITMILL_DEVICE void add(Accumulators& acc, Ring& ring) const {
    if constexpr (C::kScaling == Scaling::any_group && !C::kGrouped) {
      if (p_.splits_steps) return add_stages<true>(acc, ring);
    }
    add_stages<false>(acc, ring);
  }

 private:
  static constexpr int kTmaSteps = kTmaCols / kFragmentCols;
  // Two batches of weights must fit beside the accumulators.
  static constexpr int kBatchSteps = C::kHeavy ? 2 : 4;

  using Weights = ScaledWeights<C, kBatchSteps>;
  using Registers = typename Weights::Registers;
  using Operands = typename Weights::Operands;

  [[nodiscard]] BITMILL_DEVICE ScaleUse use() const { return Scaler<C>::use(p_.scale_use); }

  // Batches take turns with two sets of registers, so the loop holds an even number.
  template <bool SplitsSteps>
  BITMILL_DEVICE void add_stages(Accumulators& acc, Ring& ring) const {
    pin_all(acc);
    Shared previous = 0;
    uint32_t left = place_.end_k_step - place_.first_k_step;
    ptx::pin(left);
    BITMILL_NO_UNROLL
    do {
      add_stage<SplitsSteps>(acc, ring, place_.end_k_step - left, previous);
      if constexpr (kBatchSteps == C::kSteps) {
        if (--left == 0) break;
        add_stage<SplitsSteps>(acc, ring, place_.end_k_step - left, previous);
      }
    } while (--left != 0);
    ptx::warpgroup_wait<0>();
    Ring::release(previous);
    pin_all(acc);
  }

  template <bool SplitsSteps>
  BITMILL_DEVICE void add_stage(Accumulators& acc, Ring& ring, uint32_t k_step, Shared& previous) const {
    ring.wait_until_full();
    if (C::gathers(p_)) ptx::fence_bulk_copies();
    Registers registers = {};
    load(registers, ring.stage(), k_step, 0);
    BITMILL_UNROLL
    for (int step = 0; step < C::kSteps; step += kBatchSteps) {
      Operands weights;
      weights_.decode(weights, registers, step, use());
      if constexpr (SplitsSteps) {
        weights_.mend_split_steps(weights, registers, ring.stage() + first_scales_, k_step, step, use(), p_.group,
                                  place_.lane);
      }
      multiply(acc, weights, ring.stage(), step);
      if (step + kBatchSteps < C::kSteps) load(registers, ring.stage(), k_step, step + kBatchSteps);
      ptx::warpgroup_wait<1>();  // frees the registers of the batch before
      if (step == 0) Ring::release(previous);
    }
    previous = ring.ticket();
    ring.advance();
  }

  BITMILL_DEVICE void load(Registers& registers, Shared stage, uint32_t k_step, int first_step) const {
    weights_.load(registers, stage + codes_, stage + first_scales_, k_step, first_step);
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
