// A warp's product over one stage. A lane reads 16 contiguous bytes of a row, and each of their words feeds one
// instruction. That permutes K, but in the same way for both factors.
#pragma once

#include "device/e4m3.cuh"
#include "families/w8a8_mma/config.cuh"

namespace bitmill::kernels {

// The scales of one step, for the lane's tokens. Without block scales they are 1.
template <class C>
struct StepScales {
  float w = 1.0F;
  Array<Array<float, 2>, C::kTokenTiles> a;

  BITMILL_DEVICE StepScales(const W8a8MmaParams& p, const ScaledPlace& place, uint32_t step) {
    BITMILL_UNROLL
    for (Array<float, 2>& pair : a) pair[0] = pair[1] = 1.0F;
    if (!p.block_scales) return;
    w = ptx::load_global(p.w_scales.at(place.row / kBlockSide, step));
    uint32_t token = place.token + place.warp_token + 2 * place.t;
    ptx::pin(token);  // or the compiler keeps an address for every token between steps, and spills
    const float* first = p.a_scales.at(token, step);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2 * C::kTokenTiles; ++i) {
      const uint32_t ahead = i / 2 * kTokenTile + i % 2;
      if (token + ahead < p.a.count) a[i / 2][i % 2] = ptx::load_global(first + ahead * p.a_scales.row_stride);
    }
  }
};

// The lane's quarter of a row of the stage, as the two F16 pairs that each instruction takes from it.
struct RowShare {
  static constexpr int kInstructions = kStageCols / 16;
  Array<Array<uint32_t, 2>, kInstructions> pairs;

  BITMILL_DEVICE void load(Shared stage, uint32_t row, uint32_t t) {
    BITMILL_UNROLL
    for (int half = 0; half < 2; ++half) {
      Array<uint32_t, 4> words;
      ptx::load_shared_x4(words, stage + stage_offset(row, 4 * half + t));
      BITMILL_UNROLL
      for (int i = 0; i < 4; ++i) widen_codes(pairs[4 * half + i], words[i]);
    }
  }
};

template <class C>
BITMILL_DEVICE void add_stage(typename C::Accumulators& acc, Shared stage, const ScaledPlace& place,
                              const StepScales<C>& scales) {
  const Shared a_rows = stage + (C::kRows + place.warp_token) * kStageCols;
  const Shared w_rows = stage + place.warp_row * kStageCols;
  Array<RowShare, C::kTokenTiles> tokens;
  BITMILL_UNROLL
  for (int j = 0; j < C::kTokenTiles; ++j) tokens[j].load(a_rows + j * kTokenTile * kStageCols, place.g, place.t);

  BITMILL_UNROLL
  for (int i = 0; i < C::kRowTiles; ++i) {
    RowShare even, odd;
    even.load(w_rows + i * kTileRows * kStageCols, 2 * place.g, place.t);
    odd.load(w_rows + i * kTileRows * kStageCols, 2 * place.g + 1, place.t);
    // Tensor cores truncate, so their accumulators start afresh with every stage.
    Array<Array<float, 4>, C::kTokenTiles> interval = {};
    BITMILL_UNROLL
    for (int k = 0; k < RowShare::kInstructions; ++k) {
      const Array<uint32_t, 4> rows = {even.pairs[k][0], odd.pairs[k][0], even.pairs[k][1], odd.pairs[k][1]};
      BITMILL_UNROLL
      for (int j = 0; j < C::kTokenTiles; ++j) {
        ptx::mma<ptx::F16>(interval[j], rows, tokens[j].pairs[k][0], tokens[j].pairs[k][1]);
      }
    }
    BITMILL_UNROLL
    for (int j = 0; j < C::kTokenTiles; ++j) {
      BITMILL_UNROLL
      for (int e = 0; e < 4; ++e) {
        acc[i][j][e] = ptx::multiply_add(interval[j][e], scales.a[j][e % 2] * scales.w, acc[i][j][e]);
      }
    }
  }
}

}  // namespace bitmill::kernels
