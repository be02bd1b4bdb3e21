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
BITMILL_DEVICE void add_pairs(ptx::Array<float, kCombineCols>& sums, const CombineParams& p, uint32_t token,
                              uint32_t col, ptx::Shared experts, ptx::Shared weights) {
  constexpr uint32_t kInFlight = 8;
  BITMILL_NO_UNROLL
  for (uint32_t first = 0; first < p.ids.top_k; first += kInFlight) {
    ptx::Array<ptx::Array<uint32_t, kCombineCols>, kInFlight> bits = {};
    BITMILL_UNROLL
    for (uint32_t j = 0; j < kInFlight; ++j) {
      if (ptx::load_shared<uint32_t>(experts + (first + j) * sizeof(uint32_t)) == kNoExpert) continue;
      ptx::load_global_x4(bits[j], p.partials.at(token * p.ids.top_k + first + j, col));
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
  const ptx::Shared experts = ptx::shared_start(), weights = experts + kMostTopK * sizeof(uint32_t);
  const uint32_t expert = thread < p.ids.top_k ? expert_of(p.ids, token * p.ids.top_k + thread) : kNoExpert;
  float weight = expert == kNoExpert ? 0 : 1;
  if (expert != kNoExpert && p.weights.data != nullptr) {
    weight = widen_element<Number>(p.weights, load_element(p.weights, p.weights.at(token, thread)));
  }
  store_shared_count(experts + thread * sizeof(uint32_t), expert);
  ptx::store_shared_float(weights + thread * sizeof(float), weight);
  ptx::sync_block();
  wait_between_products(p.ids.pairs / p.ids.top_k);

  const uint32_t col = (ptx::block_index().x * kCombineThreads + thread) * kCombineCols;
  if (col >= p.n) return;
  ptx::Array<uint32_t, kCombineCols> residuals = {};
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kCombineCols; ++i) {
    if (p.residual.data != nullptr && col + i < p.n)
      residuals[i] = load_element(p.residual, p.residual.at(token, col + i));
  }
  ptx::Array<float, kCombineCols> sums = {};
  add_pairs(sums, p, token, col, experts, weights);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kCombineCols; ++i) {
    const float value = add_residual(sums[i], widen_element<Number>(p.residual, residuals[i]));
    store_element<Number>(p.y, p.y.at(token, col + i), value, col + i < p.n);
  }
}

}  // namespace bitmill::kernels
