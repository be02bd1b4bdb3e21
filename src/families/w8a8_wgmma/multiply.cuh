// The multiply of the W8A8 wgmma kernel. Operands stay in shared memory, but a packed weight passes through registers.
#pragma once

#include <algorithm>
#include <type_traits>

#include "device/pipeline/widths.cuh"
#include "device/scale_reader.cuh"
#include "families/w8a8_wgmma/loaders.cuh"

namespace bitmill::kernels {

// A promotion interval is one stage's products over up to this width, which is what fits the registers beside the
// accumulators.
constexpr int kIntervalTokens = 128;

// Calls visit with the width for a ScaledMultiplier. One that has two intervals branches on its width between them,
// which also keeps the compiler from overlapping them and running out of registers.
template <class C, class Visit>
BITMILL_DEVICE void with_loop_width(uint32_t tokens, const Visit& visit) {
  if constexpr (C::kFast || C::kTokens <= kIntervalTokens) {
    with_width<C::kTokens, C::kTokenStep>(tokens, visit);
  } else {
    visit(std::integral_constant<int, C::kTokens>{});
  }
}

// The whole warpgroup calls together. Each add takes the block's share of K.
template <class C, int Width>
class ScaledMultiplier {
 public:
  using Accumulators = typename C::Accumulators;

  BITMILL_DEVICE ScaledMultiplier(const W8a8WgmmaParams& p, const PipelinePlace& place, const OutputTile& tile)
      : p_(p), work_(p.work), place_(place), tile_(tile) {}

  // The accumulators must start as zero. `factors` are an unpacked weight's scales for the lane's two rows.
  BITMILL_DEVICE void add_with_row_scales(Accumulators& acc, Ring& ring, RowPair<float>& factors) const {
    pin_all(acc);
    Stage stage = look_at(ring);
    if constexpr (C::kFast) {
      add_fast(acc, ring, stage);
    } else {
      const auto add = [&](int i, float sum) {
        acc[i] += sum;
        ptx::pin(acc[i]);  // or the widths would share these additions, and so the interval's registers
      };
      add_stages<true>(
          ring, stage, [](Shared /*scales*/) {}, add);
    }
    if constexpr (C::kPacked) read_row_scales(factors, stage.scales);
    BITMILL_UNROLL
    for (int token = 0; token < Width; token += kFragmentTokens) {
      if (token >= static_cast<int>(tile_.tokens)) break;
      Array<uint32_t, 4> scales;
      ptx::load_shared_x4(scales, token_scales(stage.scales, token));
      BITMILL_UNROLL
      for (int i = 0; i < 8; ++i) acc[token / 2 + i] *= factor(scales, factors, i);
    }
    release_stage(work_, place_, stage.ticket);
  }

  // The kernel has swap_ab, so a lane's accumulators belong to just two tokens.
  BITMILL_DEVICE void add_with_block_scales(Accumulators& acc, Ring& ring) const {
    Array<float, 2> tokens = {};
    Array<Array<uint32_t, 4>, (Width / C::kTokenStep + 3) / 4> steps = {};
    const auto read_scales = [&](Shared scales) {
      BITMILL_UNROLL
      for (int i = 0; i < 2; ++i) {
        const uint32_t token = place_.warp * kTileRows + place_.lane / 4 + 8 * i;
        tokens[i] = ptx::float_from_bits(ptx::load_shared<uint32_t>(scales + token * sizeof(float)));
      }
      BITMILL_UNROLL
      for (int i = 0; i * 4 * C::kTokenStep < Width; ++i) {
        ptx::load_shared_x4(steps[i], scales + weight_scales_offset(false) + i * kVectorBytes);
      }
    };
    pin_all(acc);
    Stage stage = look_at(ring);
    add_stages<false>(ring, stage, read_scales, [&](int i, float sum) {
      const int step = 2 * i / C::kTokenStep;
      acc[i] = ptx::multiply_add(sum, tokens[i / 2 % 2] * ptx::float_from_bits(steps[step / 4][step % 4]), acc[i]);
      ptx::pin(acc[i]);
    });
  }

  // The tokens' scales do not all fit the registers, so each fragment reads its own.
  BITMILL_DEVICE void add_with_group_scales(Accumulators& acc, Ring& ring) const {
    RowPair<float> factors = {};
    Array<uint32_t, 4> tokens = {};
    Shared from = 0;
    const auto read_scales = [&](Shared scales) {
      read_row_scales(factors, from = scales);
      ptx::load_shared_x4(tokens, token_scales(from, 0));
    };
    pin_all(acc);
    Stage stage = look_at(ring);
    add_stages<false>(ring, stage, read_scales, [&](int i, float sum) {
      if (i % 8 == 0 && i > 0) ptx::load_shared_x4(tokens, token_scales(from, 2 * i));
      acc[i] = ptx::multiply_add(sum, factor(tokens, factors, i % 8), acc[i]);
      ptx::pin(acc[i]);
    });
  }

 private:
  static constexpr int kFirstInterval = std::min(Width, kIntervalTokens);
  static constexpr int kSteps = 4;
  static constexpr bool kReadsWhileAdding = C::kScalesEveryStage && !C::kSwapAb;

  using Codes = Array<Array<uint32_t, 4>, kSteps>;  // of a packed weight

  struct Stage {
    uint32_t rows;    // as a product names them, or where a packed weight's lie for this lane
    uint32_t tokens;  // as a product names them
    Shared scales, ticket;
  };

  [[nodiscard]] BITMILL_DEVICE Stage look_at(const Ring& ring) const {
    const Shared rows = ring.stage() + rows_in_stage(work_);
    const uint32_t warp = place_.warp;
    return {C::kPacked
                ? rows + warp / 2 * kPanelStageBytes + warp % 2 * C::Packed::kTileBytes + place_.lane * kVectorBytes
                : ptx::smem_operand(rows + warp / kWarpgroupWarps * kWarpgroupRows * ptx::kTmaRowBytes),
            ptx::smem_operand(ring.stage()), ring.stage() + scales_in_stage(work_), ring.ticket()};
  }

  [[nodiscard]] BITMILL_DEVICE Shared token_scales(Shared scales, int token) const {
    return scales + place_.lane % 4 * kVectorBytes + token * sizeof(float);
  }

  BITMILL_DEVICE void read_row_scales(RowPair<float>& factors, Shared scales) const {
    const Shared first = scales + weight_scales_offset(C::kPacked);
    if constexpr (C::kPacked) {
      const ScaleReader<typename C::Packed> reader(p_.weight, nullptr, work_.n, place_.warp * kTileRows, place_.lane);
      reader.load_scales(factors, first + place_.warp * kTileRows / kPanelRows * kSharedLine, 0);
    } else {
      factors[0] = factors[1] =
          ptx::float_from_bits(ptx::load_shared<uint32_t>(first + place_.warp / kWarpgroupWarps * sizeof(float)));
    }
  }

  // The factor for accumulator i of a fragment. The two scales meet first, since one alone might overflow a sum that
  // the other brings back.
  static BITMILL_DEVICE float factor(const Array<uint32_t, 4>& tokens, const RowPair<float>& rows, int i) {
    return ptx::float_from_bits(tokens[i / 4 * 2 + i % 2]) * rows[i / 2 % 2];
  }

  static BITMILL_DEVICE void load_rows(Codes& codes, const Stage& stage) {
    BITMILL_UNROLL
    for (int i = 0; i < kSteps && C::kPacked; ++i) {
      load_codes(codes[i], stage.rows + i / 2 * kPanelTileBytes + i % 2 * kSlabBytes);
    }
  }

  // Starts one stage's products for some tokens. Unless the kernel is fast, they replace what `into` holds.
  template <int First, int End, int Count>
  static BITMILL_DEVICE void start(Array<float, Count>& into, const Stage& stage, const Codes& codes) {
    const uint32_t tokens = stage.tokens + First * (ptx::kTmaRowBytes / kVectorBytes);
    ptx::warpgroup_fence();
    BITMILL_UNROLL
    for (int i = 0; i < kSteps; ++i) {
      if constexpr (C::kPacked) {
        ptx::wgmma_e4m3<End - First>(into, codes[i], tokens + 2 * i, C::kFast || i > 0);
      } else {
        ptx::wgmma_e4m3<End - First>(into, stage.rows + 2 * i, tokens + 2 * i, C::kFast || i > 0);
      }
    }
    ptx::warpgroup_commit();
  }

  // A word holds two columns of both the lane's rows. Two words give four of one row, in the order of packed_col.
  static BITMILL_DEVICE void load_codes(Array<uint32_t, 4>& codes, Shared from) {
    Array<uint32_t, 4> words;
    ptx::load_shared_x4(words, from);
    BITMILL_UNROLL
    for (int i = 0; i < 4; ++i) {
      codes[i] = ptx::pick_bytes(words[i / 2 * 2], words[i / 2 * 2 + 1], i % 2 == 0 ? 0x6420 : 0x7531);
      ptx::pin(codes[i]);
    }
  }

  // Leaves the last stage in `stage`, unreleased.
  BITMILL_DEVICE void add_fast(Accumulators& acc, Ring& ring, Stage& stage) const {
    Shared previous = 0;
    BITMILL_NO_UNROLL
    for (uint32_t left = place_.end_k_step - place_.first_k_step;;) {
      ring.wait_until_full();
      Codes codes;
      load_rows(codes, stage);
      start<0, Width>(acc, stage, codes);
      ring.advance();
      if constexpr (!C::kPacked) ptx::warpgroup_wait<1>();
      release_stage(work_, place_, previous);
      if constexpr (C::kPacked) ptx::warpgroup_wait<0>();  // frees the codes' registers
      previous = stage.ticket;
      if (--left == 0) break;
      stage = look_at(ring);
    }
    ptx::warpgroup_wait<0>();
    pin_all(acc);
  }

  // For each stage, calls read(its scales) and then add(i, sum) for each of its accumulators. While this warpgroup
  // adds, another has the tensor cores, but only for one interval. So all that can be is done during the products.
  template <bool KeepsLast, class Read, class Add>
  BITMILL_DEVICE void add_stages(Ring& ring, Stage& stage, const Read& read, const Add& add) const {
    bool is_full = false;
    Stage next = stage;
    uint32_t left = place_.end_k_step - place_.first_k_step;
    BITMILL_NO_UNROLL
    do {
      if (!is_full) ring.wait_until_full();
      if (C::gathers(p_)) ptx::fence_bulk_copies();
      stage = next;
      const Shared ticket = KeepsLast && left == 1 ? 0 : stage.ticket;
      const auto look_ahead = [&] { is_full = ring.is_full(); };
      Codes codes;
      load_rows(codes, stage);
      add_interval<0, kFirstInterval>(stage, codes, ticket, add, [&] {
        // This cannot wait. But its branch keeps the scales' loads from between two products, which they would stall.
        if constexpr (C::kScalesEveryStage) ring.wait_until_full();
        read(stage.scales);
        ring.advance();
        next = look_at(ring);
        if constexpr (Width == kFirstInterval) look_ahead();
      });
      if constexpr (Width > kFirstInterval) {
        with_width<Width, C::kTokenStep>(tile_.tokens, [&](auto width) {
          add_interval<kFirstInterval, width.value>(stage, codes, ticket, add, look_ahead);
        });
      }
    } while (--left != 0);
  }

  template <int First, int End, class Add, class Meanwhile>
  BITMILL_DEVICE void add_interval(const Stage& stage, const Codes& codes, Shared ticket, const Add& add,
                                   const Meanwhile& meanwhile) const {
    constexpr bool kEndsStage = First > 0 || End == Width;
    Array<float, (End - First) / 2> interval = {};
    start<First, End>(interval, stage, codes);
    meanwhile();
    ptx::warpgroup_wait<0>();
    pin_all(interval);
    if constexpr (kEndsStage && !kReadsWhileAdding) release_stage(work_, place_, ticket);
    BITMILL_UNROLL
    for (int i = 0; i < (End - First) / 2; ++i) add(First / 2 + i, interval[i]);
    if constexpr (kEndsStage && kReadsWhileAdding) release_stage(work_, place_, ticket);
  }

  const W8a8WgmmaParams& p_;
  const PipelineWork& work_;
  const PipelinePlace& place_;
  const OutputTile& tile_;
};

}  // namespace bitmill::kernels
