// The multiply of the W8A8 wgmma kernel.
//
// The registers cannot hold a stage's sums for 256 tokens beside the accumulators, so those take two intervals. While a
// warpgroup promotes one, another has the tensor cores. All else happens during its own products: each half of a
// 4-bit weight's stage is decoded into the registers that the half before last has left.
//
//   tensor cores   | tokens 0, half 0 | half 1 |         | tokens 1, half 0 | half 1                  |         |
//   the warp       | decode half 1    |        | promote |                  | decode the next half 0  | promote |
#pragma once

#include <algorithm>

#include "device/epilogue.cuh"
#include "device/pipeline/exchange.cuh"
#include "families/w8a8_wgmma/stage_reader.cuh"

namespace bitmill::kernels {

// Each add takes the block's share of K, and leaves its last stage unreleased if that has scales for all of K.
// The whole warpgroup calls together.
template <class C, int Width>
class ScaledMultiplier {
 public:
  using Accumulators = typename C::Accumulators;

  BITMILL_DEVICE ScaledMultiplier(const W8a8WgmmaParams& p, const PipelinePlace& place)
      : p_(p), place_(place), reader_(p, place) {}

  template <class Into>
  BITMILL_DEVICE void add_all_k(Into& sums, Ring& ring, Stage& stage) const {
    pin_all(sums);
    uint32_t left = place_.end_k_step - place_.first_k_step;
    BITMILL_NO_UNROLL
    do {
      const Shared previous = stage.ticket;
      stage = next_stage(ring);
      ByteOperands operands;
      BITMILL_UNROLL
      for (int half = 0; half < 2; ++half) {
        reader_.load_half(operands, {}, stage, half);
        start<0, Width>(sums, stage, operands, half);
        if (C::kPacked || half == 1) ptx::warpgroup_wait<1>();
        if (half == (C::kPacked ? 0 : 1)) release_stage(p_.work, place_, previous);
      }
    } while (--left != 0);
    ptx::warpgroup_wait<0>();
    pin_all(sums);
  }

  BITMILL_DEVICE void add_promoted(Accumulators& acc, Ring& ring, Stage& stage) const {
    constexpr int kLast = Width > kIntervalTokens ? Width / 2 : 0;  // the last interval's first token
    pin_all(acc);
    ByteOperands operands;
    Encoded encoded = {};
    Factors next_factors;
    Stage next = next_stage(ring);
    reader_.prepare(encoded, next_factors, next);
    if constexpr (kInHalves) reader_.load_half(operands, encoded, next, 0);
    uint32_t left = place_.end_k_step - place_.first_k_step;
    BITMILL_NO_UNROLL
    do {
      stage = next;
      const Factors factors = next_factors;
      Array<typename C::Sum, (Width - kLast) / 2> sums = {};
      BITMILL_UNROLL
      for (int half = 0; half < 2 && !kInHalves; ++half) reader_.load_half(operands, encoded, stage, half);
      start<0, Width - kLast>(sums, stage, operands, 0);
      if constexpr (kInHalves) reader_.load_half(operands, encoded, stage, 1);
      start<0, Width - kLast>(sums, stage, operands, 1);
      if constexpr (kLast > 0) {
        ptx::warpgroup_wait<0>();
        pin_all(sums);
        factors.template promote<0, kLast>(acc, sums);
        start<kLast, Width>(sums, stage, operands, 0);
        start<kLast, Width>(sums, stage, operands, 1);
      }
      if (left > 1) {  // the branch also keeps the assembler from putting this off until after the wait
        next = next_stage(ring);
        reader_.prepare(encoded, next_factors, next);
        if constexpr (kInHalves) {
          ptx::warpgroup_wait<1>();
          reader_.load_half(operands, encoded, next, 0);
        }
      }
      ptx::warpgroup_wait<0>();
      pin_all(sums);
      if (!C::kReadsTokenScales) release_stage(p_.work, place_, C::kScalesEveryStage || left > 1 ? stage.ticket : 0);
      factors.template promote<kLast, Width>(acc, sums);
      if (C::kReadsTokenScales) release_stage(p_.work, place_, stage.ticket);
    } while (--left != 0);
  }

  // The sums stay in the tensor cores, in the unit of one stage's scales after another.
  BITMILL_DEVICE void add_rescaled(Accumulators& acc, Ring& ring, Stage& stage) const {
    pin_all(acc);
    ByteOperands operands;
    Encoded encoded = {};
    RowPair<float> ratios;
    Factors factors;
    SumUnits units;
    const auto begin = [&] {
      stage = next_stage(ring);
      reader_.prepare(encoded, factors, stage);
      units.advance(ratios, factors.rows[0]);
      ptx::warpgroup_wait<1>();
      reader_.load_half(operands, encoded, stage, 0);
    };
    begin();
    uint32_t left = place_.end_k_step - place_.first_k_step;
    BITMILL_NO_UNROLL
    do {
      const Shared ticket = left > 1 ? stage.ticket : 0;
      start<0, Width>(acc, stage, operands, 0);
      reader_.load_half(operands, encoded, stage, 1);
      start<0, Width>(acc, stage, operands, 1);
      left > 1 ? begin() : units.leave(ratios);
      const bool changes = ptx::max_over_lanes(ratios[0] != 1 || ratios[1] != 1 ? 1 : 0) != 0;
      ptx::warpgroup_wait<0>();
      pin_all(acc);
      release_stage(p_.work, place_, ticket);
      if (!changes) continue;
      BITMILL_UNROLL
      for (int i = 0; i < Width / 2; ++i) acc[i] *= ratios[i / 2 % 2];
      pin_all(acc);
    } while (--left != 0);
  }

 private:
  using Factors = StageFactors<C, Width>;
  static constexpr int kIntervalTokens = 128;
  // 8-bit codes take too little decoding to pay for a second batch in an interval. With three warpgroups, FP4's decoder
  // has no room beside the sums.
  static constexpr bool kInHalves = C::kWeights.has_nibbles() ? !C::kWeights.is_fp4() || C::kWarpgroups < 3
                                                              : C::kPacked && (C::kFast || C::kRescales);

  BITMILL_DEVICE Stage next_stage(Ring& ring) const {
    ring.wait_until_full();
    if (C::gathers(p_)) ptx::fence_bulk_copies();
    const Stage stage{ring.stage(), ring.ticket()};
    ring.advance();
    return stage;
  }

  // Starts the products of some tokens over half a stage. If the kernel promotes, the first replaces what `sums`
  // holds. Halves that are batches of their own free their registers in turn.
  template <int First, int End, class Into>
  BITMILL_DEVICE void start(Into& sums, const Stage& stage, const ByteOperands& operands, int half) const {
    const uint32_t tokens = ptx::smem_operand(stage.start) + First * (ptx::kTmaRowBytes / kVectorBytes);
    const uint32_t rows = ptx::smem_operand(stage.start + p_.rows_offset +
                                            place_.warp / kWarpgroupWarps * kWarpgroupRows * ptx::kTmaRowBytes);
    if (kInHalves || half == 0) ptx::warpgroup_fence();
    BITMILL_UNROLL
    for (int step = 2 * half; step < 2 * half + 2; ++step) {
      if constexpr (C::kPacked) {
        ptx::wgmma_8_bit<End - First>(sums, operands[step], tokens + 2 * step, C::kFast || C::kRescales || step > 0);
      } else {
        ptx::wgmma_8_bit<End - First>(sums, rows + 2 * step, tokens + 2 * step, C::kFast || step > 0);
      }
    }
    if (kInHalves || half == 1) ptx::warpgroup_commit();
  }

  const W8a8WgmmaParams& p_;
  const PipelinePlace& place_;
  StageReader<C> reader_;
};

BITMILL_DEVICE uint32_t upper_row(const PipelinePlace& place, const OutputTile& tile) {
  return tile.row + place.warp * kTileRows + place.lane / 4;
}

// The lane's two scales of an unpacked weight, or its global scales of NVFP4. `offset` leads to the tile's expert.
template <class C>
BITMILL_DEVICE void load_row_factors(RowPair<float>& factors, const W8a8WgmmaParams& p, uint32_t upper,
                                     int64_t offset) {
  BITMILL_UNROLL
  for (uint32_t i = 0; i < 2; ++i) {
    const uint32_t row = std::min(upper + 8 * i, p.work.n - 1);
    if constexpr (!C::kScalesEveryStage && !C::kPacked) factors[i] = ptx::load_global(p.w_scales.at(row, 0));
    if constexpr (C::kWeights.source == ByteSource::nvfp4) {
      factors[i] =
          ptx::load_global(reinterpret_cast<const float*>(p.bytes.row_data + offset + row * sizeof(RowFactor)));
    }
  }
}

// For the fragment that starts at this token of the output tile.
BITMILL_DEVICE void take_off_zero_points(Fragment& sums, const W8a8WgmmaParams& p, const PipelinePlace& place,
                                         const OutputTile& tile, uint32_t first) {
  BITMILL_UNROLL
  for (uint32_t i = 0; i < 8; ++i) {
    const uint32_t token = std::min(tile.token + first + i / 4 * 8 + place.lane % 4 * 2 + i % 2, p.work.m - 1);
    const uint32_t row = std::min(upper_row(place, tile) + i / 2 % 2 * 8, p.work.n - 1);
    sums[i] = ptx::multiply_add(-zero_of_token(p.zeros, token), sum_of_row(p.zeros, row), sums[i]);
  }
}

// Adds the block's share of K, times all the scales. Unless those come with every stage, `acc` starts as zero.
template <class C>
BITMILL_DEVICE void add_tile(typename C::Accumulators& acc, const W8a8WgmmaParams& p, const PipelinePlace& place,
                             const OutputTile& tile, Ring& ring, int64_t offset = 0) {
  constexpr bool kIsExact = C::kFast && C::kWeights.integers;
  RowPair<float> rows = {1, 1};
  load_row_factors<C>(rows, p, upper_row(place, tile), offset);
  Array<uint32_t, C::kTokens / 2> integers = {};
  Stage last{};
  // With swap_ab the width also says where the weight's blocks end, so a short tile keeps it.
  with_width<C::kTokens, C::kTokenStep>(C::kSwapAb ? p.work.tokens : tile.tokens, [&](auto width) {
    const ScaledMultiplier<C, width.value> multiplier(p, place);
    if constexpr (kIsExact) {
      multiplier.add_all_k(integers, ring, last);
    } else if constexpr (C::kFast) {
      multiplier.add_all_k(acc, ring, last);
    } else if constexpr (C::kRescales) {
      multiplier.add_rescaled(acc, ring, last);
    } else {
      multiplier.add_promoted(acc, ring, last);
    }
  });
  if constexpr (!C::kScalesEveryStage) {
    const StageReader<C> reader(p, place);
    reader.load_final_factors(rows, last);
    BITMILL_UNROLL
    for (int i = 0; i < C::kTokens / 2 && kIsExact; ++i) acc[i] = as_float(integers[i]);
    BITMILL_UNROLL
    for (uint32_t token = 0; token < C::kTokens; token += kFragmentTokens) {
      if (token >= tile.tokens) break;
      Fragment sums;
      BITMILL_UNROLL
      for (int i = 0; i < 8; ++i) sums[i] = acc[token / 2 + i];
      if (kIsExact && !C::kPacked && p.zeros.sums.data != nullptr && place.rank == 0) {
        take_off_zero_points(sums, p, place, tile, token);
      }
      Array<uint32_t, 4> scales;
      load_token_scales(scales, reader.token_scales(last), token);
      BITMILL_UNROLL
      for (int i = 0; i < 8; ++i) acc[token / 2 + i] = sums[i] * joint_factor(scales, rows, i);
    }
    release_stage(p.work, place, last.ticket);
  }
}

}  // namespace bitmill::kernels
