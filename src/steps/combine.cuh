// Adds up a token's pairs, in their order.
//
//   each pair's result, in FP32 --> its weight --> sum --> residual --> y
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

// Nothing has written the row of a pair with no expert, and its weight may be NaN.
BITMILL_DEVICE void add_pairs(ptx::Array<float, kCombineCols>& sums, const CombineParams& p, uint32_t col,
                              ptx::Shared rows, ptx::Shared weights) {
  constexpr uint32_t kInFlight = 8;
  BITMILL_NO_UNROLL
  for (uint32_t first = 0; first < p.ids.per_token; first += kInFlight) {
    ptx::Array<ptx::Array<uint32_t, kCombineCols>, kInFlight> bits = {};
    BITMILL_UNROLL
    for (uint32_t j = 0; j < kInFlight; ++j) {
      const uint32_t row = ptx::load_shared<uint32_t>(rows + (first + j) * sizeof(uint32_t));
      if (row != kNoExpert) ptx::load_global_x4(bits[j], p.partials.at(row, col));
    }
    BITMILL_UNROLL
    for (uint32_t j = 0; j < kInFlight; ++j) {
      const float weight = ptx::load_shared_float(weights + (first + j) * sizeof(float));
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kCombineCols; ++i) {
        sums[i] = ptx::multiply_add(ptx::float_from_bits(bits[j][i]), weight, sums[i]);
      }
    }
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
    // These loads do not wait for the id, so they may read what means nothing.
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

  const uint32_t col = (ptx::block_index().x * kCombineThreads + thread) * kCombineCols;
  if (col >= p.n) return;
  ptx::Array<uint32_t, kCombineCols> residuals = {};
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kCombineCols; ++i) {
    if (p.residual.data != nullptr && col + i < p.n)
      residuals[i] = load_element(p.residual, p.residual.at(token, col + i));
  }
  ptx::Array<float, kCombineCols> sums = {};
  add_pairs(sums, p, col, rows, weights);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kCombineCols; ++i) {
    const float value = add_residual(sums[i], widen_element<Number>(p.residual, residuals[i]));
    store_element<Number>(p.y, p.y.at(token, col + i), value, col + i < p.n);
  }
}

}  // namespace bitmill::kernels
