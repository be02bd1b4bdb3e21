// Adds up a token's pairs, in their order.
//
//   each pair's result --> its weight --> sum --> residual --> y
//
// A block takes some columns of one token. All but the results are older than the previous kernel, so it reads them
// before it waits: with few tokens, every instruction after that adds to the call's time.
#pragma once

#include "device/epilogue.cuh"
#include "device/pairs.cuh"
#include "steps/expert_params.hpp"
#include "steps/params.hpp"
#include "steps/wait.cuh"

namespace bitmill::kernels {

// Adds up a vector of each pair's row, and stores that much of y. Nothing has written the row of a pair with no expert.
template <class Number, uint32_t Cols>
BITMILL_DEVICE void add_pairs(const CombineParams& p, ptx::Shared offsets, ptx::Shared weights) {
  constexpr uint32_t kInFlight = 8;
  constexpr bool kIsF32 = Cols * sizeof(float) == kVectorBytes;
  const uint32_t token = ptx::block_index().y,
                 col = (ptx::block_index().x * kCombineThreads + ptx::thread_index().x) * Cols;
  if (col >= p.n) return;
  // Few tokens always have FP32 rows. A vector of bf16 leaves no registers for this.
  ptx::Array<float, Cols> residuals = {};
  BITMILL_UNROLL
  for (uint32_t i = 0; i < Cols && kIsF32; ++i) {
    if (p.residual.data != nullptr && col + i < p.n)
      residuals[i] = widen_element<Number>(p.residual, load_element(p.residual, p.residual.at(token, col + i)));
    ptx::pin(residuals[i]);
  }
  const std::byte* from = p.partials.at(0, col);
  std::byte* to = p.y.at(token, col);
  ptx::pin(from);
  ptx::pin(to);
  wait_between_products(p.m);

  ptx::Array<float, Cols> sums = {};
  uint32_t first = 0;
  BITMILL_NO_UNROLL
  do {
    ptx::Array<Pairs, kInFlight> bits = {};
    Pairs four;
    BITMILL_UNROLL
    for (uint32_t j = 0; j < kInFlight; ++j) {
      if (j % 4 == 0) ptx::load_shared_x4(four, offsets + (first + j) * sizeof(uint32_t));
      if (four[j % 4] != kNoExpert) ptx::load_global_x4(bits[j], from + size_t{four[j % 4]} * kVectorBytes);
    }
    BITMILL_UNROLL
    for (uint32_t j = 0; j < kInFlight; ++j) {
      if (j % 4 == 0) ptx::load_shared_x4(four, weights + (first + j) * sizeof(float));
      BITMILL_UNROLL
      for (uint32_t i = 0; i < Cols; ++i) {
        const float value =
            kIsF32 ? ptx::float_from_bits(bits[j][i % 4]) : ptx::widen<Number>(bits[j][i / 2] >> i % 2 * 16);
        sums[i] = ptx::multiply_add(value, ptx::float_from_bits(four[j % 4]), sums[i]);
      }
    }
  } while ((first += kInFlight) < p.ids.per_token);
  if constexpr (!kIsF32) {
    if (p.residual.data != nullptr) load_floats<Number>(residuals, p.residual, token, col, p.n);
  }
  BITMILL_UNROLL
  for (uint32_t i = 0; i < Cols; ++i) sums[i] = add_residual(sums[i], residuals[i]);
  if constexpr (kIsF32) {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < Cols; ++i, to += p.y.col_bytes) store_element<Number>(p.y, to, sums[i], col + i < p.n);
  } else {
    store_floats<Number>(sums, p.y, token, col, p.n);
  }
}

template <class Number>
BITMILL_KERNEL(kStepRegisters)
void combine_kernel(const CombineParams p) {
  const uint32_t thread = ptx::thread_index().x, token = ptx::block_index().y;
  const ptx::Shared offsets = ptx::shared_start(), weights = offsets + kMostTopK * sizeof(uint32_t);
  const uint32_t pair = token * p.ids.per_token + thread;
  uint32_t offset = kNoExpert;  // of its row, in vectors
  float weight = 0;
  if (thread < p.ids.per_token) {
    // These loads do not wait for the id, so they may read what means nothing, such as NaN.
    const uint32_t its_row = p.rows != nullptr ? ptx::load_global(p.rows + pair) : pair;
    const float its_weight = p.weights.data != nullptr ? weight_of<Number>(p.ids, p.weights, pair) : 1;
    if (expert_of(p.ids, pair) != kNoExpert) {
      offset = its_row * static_cast<uint32_t>(p.partials.row_bytes / kVectorBytes);
      weight = thread < p.ids.top_k ? its_weight * p.routed_scale : 1;
    }
  }
  store_shared_count(offsets + thread * sizeof(uint32_t), offset);
  ptx::store_shared_float(weights + thread * sizeof(float), weight);
  ptx::sync_block();
  p.partials.f32 ? add_pairs<Number, kVectorCols / 2>(p, offsets, weights)
                 : add_pairs<Number, kVectorCols>(p, offsets, weights);
}

}  // namespace bitmill::kernels
