// The multiply of scaled_mm's tile kernel. Both operands stay in shared memory.
#pragma once

#include "kernels/tile/widths.cuh"
#include "kernels/w8a8/tile_loaders.cuh"

namespace bitmill::kernels {

// A run is one stage's products over up to this width, which is what fits the registers beside the sums.
constexpr int kRunTokens = 128;

// Calls visit with the width for a ScaledMultiplier. One that has two runs branches on its width between them, which
// also keeps the compiler from overlapping them and running out of registers.
template <class C, class Visit>
BITMILL_DEVICE void with_loop_width(uint32_t tokens, const Visit& visit) {
  if constexpr (C::kFast || C::kTokens <= kRunTokens) {
    with_width<C::kTokens, C::kTokenStep>(tokens, visit);
  } else {
    visit(std::integral_constant<int, C::kTokens>{});
  }
}

// The whole warpgroup calls together. Each add takes the block's share of K.
template <class C, int Width>
class ScaledMultiplier {
 public:
  using Sums = typename C::Sums;

  BITMILL_DEVICE ScaledMultiplier(const TileWork& work, const TilePlace& place, uint32_t tokens)
      : work_(work), place_(place), tokens_(tokens) {}

  // The sums must start as zero. `factors` are the weight's scales for the lane's two rows.
  BITMILL_DEVICE void add_with_row_scales(Sums& sums, Ring& ring, const Array<float, 2>& factors) const {
    pin_all(sums);
    Shared previous = 0;
    BITMILL_NO_UNROLL
    for (uint32_t left = place_.end_tile - place_.first_tile;;) {
      ring.wait_until_full();
      if constexpr (C::kFast) {
        start<Width>(sums, ring.stage(), 0);
        ptx::warpgroup_wait<1>();
        Ring::release(previous);
        previous = ring.ticket();
      } else {
        add_runs(
            ring.stage(), left > 1 ? ring.ticket() : 0, [] {},
            [&](int i, float sum) {
              sums[i] += sum;
              ptx::pin(sums[i]);  // or the widths would share these additions, and so the run's registers
            });
      }
      if (--left == 0) break;
      ring.advance();
    }
    ptx::warpgroup_wait<0>();
    pin_all(sums);
    scale_by_tokens(sums, ring.stage(), factors);
    Ring::release(ring.ticket());
    ring.advance();
  }

  // The kernel is turned, so a lane's sums belong to just two tokens.
  BITMILL_DEVICE void add_with_block_scales(Sums& sums, Ring& ring) const {
    pin_all(sums);
    uint32_t left = place_.end_tile - place_.first_tile;
    BITMILL_NO_UNROLL
    do {
      ring.wait_until_full();
      Array<float, 2> tokens = {};
      Array<Array<uint32_t, 4>, (Width / C::kTokenStep + 3) / 4> steps = {};
      const auto read_scales = [&] {
        const Shared scales = ring.stage() + scales_in_stage(work_);
        BITMILL_UNROLL
        for (int i = 0; i < 2; ++i) {
          const uint32_t token = place_.warp * kTileRows + place_.lane / 4 + 8 * i;
          tokens[i] = ptx::float_from_bits(ptx::load_shared<uint32_t>(scales + token * sizeof(float)));
        }
        BITMILL_UNROLL
        for (int i = 0; i * 4 * C::kTokenStep < Width; ++i) {
          ptx::load_shared_x4(steps[i], scales + kWeightScalesOffset + i * kVectorBytes);
        }
      };
      add_runs(ring.stage(), ring.ticket(), read_scales, [&](int i, float sum) {
        const int step = 2 * i / C::kTokenStep;
        sums[i] = ptx::multiply_add(sum, tokens[i / 2 % 2] * ptx::float_from_bits(steps[step / 4][step % 4]), sums[i]);
        ptx::pin(sums[i]);
      });
      ring.advance();
    } while (--left != 0);
  }

 private:
  static constexpr int kFirstRun = std::min(Width, kRunTokens);

  // Starts one stage's products. Unless the kernel is fast, they replace what `into` holds.
  template <int Tokens, int Count>
  BITMILL_DEVICE void start(Array<float, Count>& into, Shared stage, int first_token) const {
    constexpr int kSteps = 4;
    const uint32_t first_row = place_.warp / kWarpgroupWarps * kWarpgroupRows;
    const uint32_t rows = ptx::box_operand(stage + rows_in_stage(work_) + first_row * ptx::kBoxRowBytes);
    const uint32_t tokens = ptx::box_operand(stage + first_token * ptx::kBoxRowBytes);
    ptx::warpgroup_fence();
    BITMILL_UNROLL
    for (int i = 0; i < kSteps; ++i) ptx::wgmma_e4m3<Tokens>(into, rows + 2 * i, tokens + 2 * i, C::kFast || i > 0);
    ptx::warpgroup_commit();
  }

  // Calls meanwhile() during the first products, and add(i, sum) for each of the stage's sums. While this warpgroup
  // adds, another has the tensor cores.
  template <class Meanwhile, class Add>
  BITMILL_DEVICE void add_runs(Shared stage, Shared ticket, const Meanwhile& meanwhile, const Add& add) const {
    add_run<0, kFirstRun>(stage, ticket, meanwhile, add);
    if constexpr (Width > kFirstRun) {
      with_width<Width, C::kTokenStep>(tokens_, [&](auto width) {
        add_run<kFirstRun, width.value>(
            stage, ticket, [] {}, add);
      });
    }
  }

  template <int First, int End, class Meanwhile, class Add>
  BITMILL_DEVICE void add_run(Shared stage, Shared ticket, const Meanwhile& meanwhile, const Add& add) const {
    Array<float, (End - First) / 2> run = {};
    start<End - First>(run, stage, First);
    meanwhile();
    ptx::warpgroup_wait<0>();
    pin_all(run);
    if constexpr (First > 0 || End == Width) Ring::release(ticket);
    BITMILL_UNROLL
    for (int i = 0; i < (End - First) / 2; ++i) add(First / 2 + i, run[i]);
  }

  // The two scales meet first, since one alone might overflow a sum that the other brings back.
  BITMILL_DEVICE void scale_by_tokens(Sums& sums, Shared stage, const Array<float, 2>& factors) const {
    const Shared mine = stage + scales_in_stage(work_) + place_.lane % 4 * kVectorBytes;
    BITMILL_UNROLL
    for (int token = 0; token < Width; token += kPatchTokens) {
      if (token >= static_cast<int>(tokens_)) break;
      Array<uint32_t, 4> scales;
      ptx::load_shared_x4(scales, mine + token * sizeof(float));
      BITMILL_UNROLL
      for (int i = 0; i < 8; ++i)
        sums[token / 2 + i] *= ptx::float_from_bits(scales[i / 4 * 2 + i % 2]) * factors[i / 2 % 2];
    }
  }

  const TileWork& work_;
  const TilePlace& place_;
  uint32_t tokens_;
};

}  // namespace bitmill::kernels
