// Adds up a token's pairs, in their order.
//
//   each pair's result --> its weight --> sum --> residual --> y
//
// A block takes some columns of one token. The ids and the weights are older than the previous kernel, so it reads them
// before it waits.
#pragma once

#include "device/epilogue.cuh"
#include "device/pairs.cuh"
#include "steps/expert_params.hpp"
#include "steps/params.hpp"
#include "steps/wait.cuh"

namespace bitmill::kernels {

// Adds up a vector of each pair's row, and stores that much of y. Nothing has written the row of a pair with no expert.
template <class Number, uint32_t Cols>
BITMILL_DEVICE void add_pairs(const CombineParams& p, ptx::Shared rows, ptx::Shared weights) {
  constexpr uint32_t kInFlight = 8;
  constexpr bool kIsF32 = Cols * sizeof(float) == kVectorBytes;
  const uint32_t token = ptx::block_index().y,
                 col = (ptx::block_index().x * kCombineThreads + ptx::thread_index().x) * Cols;
  if (col >= p.n) return;
  // FP32 rows come with few tokens, where the residual's trip to memory would show.
  ptx::Array<uint32_t, Cols> residuals = {};
  BITMILL_UNROLL
  for (uint32_t i = 0; i < Cols && kIsF32; ++i) {
    if (p.residual.data != nullptr && col + i < p.n)
      residuals[i] = load_element(p.residual, p.residual.at(token, col + i));
  }
  ptx::Array<float, Cols> sums = {};
  BITMILL_NO_UNROLL
  for (uint32_t first = 0; first < p.ids.per_token; first += kInFlight) {
    ptx::Array<Pairs, kInFlight> bits = {};
    BITMILL_UNROLL
    for (uint32_t j = 0; j < kInFlight; ++j) {
      const uint32_t row = ptx::load_shared<uint32_t>(rows + (first + j) * sizeof(uint32_t));
      if (row != kNoExpert) ptx::load_global_x4(bits[j], p.partials.at(row, col));
    }
    BITMILL_UNROLL
    for (uint32_t j = 0; j < kInFlight; ++j) {
      const float weight = ptx::load_shared_float(weights + (first + j) * sizeof(float));
      BITMILL_UNROLL
      for (uint32_t i = 0; i < Cols; ++i) {
        const float value =
            kIsF32 ? ptx::float_from_bits(bits[j][i % 4]) : ptx::widen<Number>(bits[j][i / 2] >> i % 2 * 16);
        sums[i] = ptx::multiply_add(value, weight, sums[i]);
      }
    }
  }
  if constexpr (kIsF32) {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < Cols; ++i) {
      const float value = add_residual(sums[i], widen_element<Number>(p.residual, residuals[i]));
      store_element<Number>(p.y, p.y.at(token, col + i), value, col + i < p.n);
    }
  } else {
    Floats residual = {};
    if (p.residual.data != nullptr) load_floats<Number>(residual, p.residual, token, col, p.n);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < Cols; ++i) sums[i] = add_residual(sums[i], residual[i]);
    store_floats<Number>(sums, p.y, token, col, p.n);
  }
}

template <class Number>
BITMILL_KERNEL(kStepRegisters)
void combine_kernel(const CombineParams p) {
  const uint32_t thread = ptx::thread_index().x, token = ptx::block_index().y;
  const ptx::Shared rows = ptx::shared_start(), weights = rows + kMostTopK * sizeof(uint32_t);
  const uint32_t pair = token * p.ids.per_token + thread;
  uint32_t row = kNoExpert;
  float weight = 0;
  if (thread < p.ids.per_token) {
    // These loads do not wait for the id, so they may read what means nothing, such as NaN.
    const uint32_t its_row = p.rows != nullptr ? ptx::load_global(p.rows + pair) : pair;
    const float its_weight = p.weights.data != nullptr ? weight_of<Number>(p.ids, p.weights, pair) : 1;
    if (expert_of(p.ids, pair) != kNoExpert) {
      row = its_row;
      weight = thread < p.ids.top_k ? its_weight * p.routed_scale : 1;
    }
  }
  store_shared_count(rows + thread * sizeof(uint32_t), row);
  ptx::store_shared_float(weights + thread * sizeof(float), weight);
  ptx::sync_block();
  wait_between_products(p.m);
  p.partials.f32 ? add_pairs<Number, kVectorCols / 2>(p, rows, weights)
                 : add_pairs<Number, kVectorCols>(p, rows, weights);
}

}  // namespace bitmill::kernels
