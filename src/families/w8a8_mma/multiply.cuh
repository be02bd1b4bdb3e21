// A warp's product over one stage. A lane reads 16 contiguous bytes of a row, and each of their words feeds one
// instruction. That permutes K, but in the same way for both factors.
#pragma once

#include "device/byte_decoder.cuh"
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
    if (C::kWeights.integers || !p.block_scales) return;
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

// The lane's quarter of a row of the stage, as the two registers that each instruction takes from it: INT8, or F16
// pairs.
template <class C>
struct RowShare {
  static constexpr int kInstructions = C::kWeights.integers ? kByteSteps : 2 * kByteSteps;
  Array<Array<uint32_t, 2>, kInstructions> pairs;

  BITMILL_DEVICE void load(Shared rows, uint32_t row, uint32_t t) {
    BITMILL_UNROLL
    for (int half = 0; half < 2; ++half) {
      Array<uint32_t, 4> words;
      if constexpr (C::kPacked) {  // which takes K in its own order
        ptx::load_matrices_x4(words, rows + stage_offset<C>(row % 2 * 4 + t, 4 * half + row / 2));
      } else {
        ptx::load_shared_x4(words, rows + stage_offset<C>(row, 4 * half + t));
      }
      BITMILL_UNROLL
      for (int i = 0; i < 4; ++i) {
        if constexpr (C::kWeights.integers) {
          pairs[2 * half + i / 2][i % 2] = words[i];
        } else {
          widen_codes(pairs[4 * half + i], words[i]);
        }
      }
    }
  }
};

template <class C>
using RowOperands = Array<Array<uint32_t, 4>, RowShare<C>::kInstructions>;

// Calls visit(decoder, codes, scale blocks) for row tile i of a packed weight.
template <class C, class Visit>
BITMILL_DEVICE void with_row_tile(const W8a8MmaParams& p, Shared stage, const ScaledPlace& place, int i,
                                  const Visit& visit) {
  const uint32_t row = place.warp_row + i * kTileRows, panel = row / kPanelRows, lane = 4 * place.g + place.t;
  visit(ByteDecoder<C::kWeights>(p.weight, p.bytes, row, lane),
        stage + C::kRowsOffset + panel * C::kWeights.panel_bytes() + row / kTileRows % 2 * tile_bytes(Codes::int8) +
            lane * kVectorBytes,
        stage + C::kScalesOffset + panel * W8a8MmaSpec::kPanelScaleBytes);
}

// Tensor cores truncate floats, and integers could overflow, so their accumulators start afresh with every stage.
// Integers start as the bits of a float whose last place is 1, which spares a slow conversion.
template <class C>
BITMILL_DEVICE void multiply_tiles(Array<Array<float, 4>, C::kTokenTiles>& sums, const RowOperands<C>& rows,
                                   const Array<RowShare<C>, C::kTokenTiles>& tokens) {
  constexpr float kBase = 0x1.8p23F;
  Array<Array<uint32_t, 4>, C::kTokenTiles> integers;
  BITMILL_UNROLL
  for (int i = 0; i < 4 * C::kTokenTiles; ++i) {
    sums[i / 4][i % 4] = 0;
    integers[i / 4][i % 4] = ptx::bits_of_float(kBase);
  }
  BITMILL_UNROLL
  for (int i = 0; i < RowShare<C>::kInstructions * C::kTokenTiles; ++i) {
    const int k = i / C::kTokenTiles, j = i % C::kTokenTiles;
    if constexpr (C::kWeights.integers) {
      ptx::mma_int8(integers[j], rows[k], tokens[j].pairs[k][0], tokens[j].pairs[k][1]);
    } else {
      ptx::mma<ptx::F16>(sums[j], rows[k], tokens[j].pairs[k][0], tokens[j].pairs[k][1]);
    }
  }
  BITMILL_UNROLL
  for (int i = 0; i < 4 * C::kTokenTiles && C::kWeights.integers; ++i) {
    sums[i / 4][i % 4] = ptx::float_from_bits(integers[i / 4][i % 4]) - kBase;
  }
}

template <class C>
BITMILL_DEVICE void add_stage(typename C::Accumulators& acc, const W8a8MmaParams& p, Shared stage,
                              const ScaledPlace& place, const StepScales<C>& scales) {
  Array<RowShare<C>, C::kTokenTiles> tokens;
  BITMILL_UNROLL
  for (int j = 0; j < C::kTokenTiles; ++j) {
    tokens[j].load(stage + (place.warp_token + j * kTokenTile) * kStageCols, place.g, place.t);
  }
  BITMILL_UNROLL
  for (int i = 0; i < C::kRowTiles; ++i) {
    RowOperands<C> rows;
    RowPair<float> factors = {scales.w, scales.w};
    if constexpr (C::kPacked) {
      with_row_tile<C>(p, stage, place, i, [&](const auto& decoder, Shared codes, Shared scale_blocks) {
        RowPair<uint32_t> terms = {};
        decoder.prepare(terms, factors, scale_blocks);
        BITMILL_UNROLL
        for (int half = 0; half < 2; ++half) decoder.decode_half(rows, terms, codes, scale_blocks, half);
      });
    } else {
      Array<RowShare<C>, 2> two;
      BITMILL_UNROLL
      for (int r = 0; r < 2; ++r) {
        two[r].load(stage + C::kRowsOffset + (place.warp_row + i * kTileRows) * kStageCols, 2 * place.g + r, place.t);
      }
      BITMILL_UNROLL
      for (int k = 0; k < 4 * RowShare<C>::kInstructions; ++k) rows[k / 4][k % 4] = two[k % 2].pairs[k / 4][k / 2 % 2];
    }
    Array<Array<float, 4>, C::kTokenTiles> sums;
    multiply_tiles<C>(sums, rows, tokens);
    BITMILL_UNROLL
    for (int e = 0; e < 4 * C::kTokenTiles; ++e) {
      float& sum = acc[i][e / 4][e % 4];
      sum = ptx::multiply_add(sums[e / 4][e % 4], scales.a[e / 4][e % 2] * factors[e / 2 % 2], sum);
    }
  }
}

// The sums of a packed weight get a row's only scale here. `stage` is the last.
template <class C>
BITMILL_DEVICE void apply_row_scales(typename C::Accumulators& acc, const W8a8MmaParams& p, Shared stage,
                                     const ScaledPlace& place) {
  BITMILL_UNROLL
  for (int i = 0; i < C::kRowTiles; ++i) {
    RowPair<float> factors = {1, 1};
    with_row_tile<C>(p, stage, place, i, [&](const auto& decoder, Shared /*codes*/, Shared scale_blocks) {
      decoder.final_factors(factors, scale_blocks);
    });
    BITMILL_UNROLL
    for (int e = 0; e < 4 * C::kTokenTiles; ++e) acc[i][e / 4][e % 4] *= factors[e / 2 % 2];
  }
}

}  // namespace bitmill::kernels
