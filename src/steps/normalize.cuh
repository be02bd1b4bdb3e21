// RMSNorm of x, for a product that cannot do it on the way in.
//
//   x --> squares --> a thread's sum --> a warp's --> the block's --> factor --.
//    '--------------------------------------------------------- times gamma, times it --> an aligned copy
//
// A block works on one token, and K alone fixes the order of its sum. So neither M nor x's alignment changes a bit.
#pragma once

#include "device/epilogue.cuh"
#include "steps/params.hpp"
#include "steps/wait.cuh"

namespace bitmill::kernels {

// Spares the loads and stores their test for FP32.
BITMILL_DEVICE Matrix of_16_bits(Matrix matrix) {
  matrix.f32 = false;
  return matrix;
}

// Gives every lane the sum over all lanes.
BITMILL_DEVICE float sum_in_warp(float value) {
  BITMILL_UNROLL
  for (uint32_t mask = 1; mask < kWarpLanes; mask *= 2) value += ptx::exchange_floats(value, mask);
  return value;
}

// The same for a block, through a word for each warp.
BITMILL_DEVICE float sum_in_block(float value, uint32_t threads, ptx::Shared words) {
  const uint32_t thread = ptx::thread_index().x, lane = thread % kWarpLanes;
  value = sum_in_warp(value);
  if (lane == 0) ptx::store_shared_float(words + thread / kWarpLanes * sizeof(float), value);
  ptx::sync_block();
  return sum_in_warp(lane < threads / kWarpLanes ? ptx::load_shared_float(words + lane * sizeof(float)) : 0);
}

template <class Number>
BITMILL_DEVICE float find_norm_factor(const NormalizeParams& p, uint32_t token) {
  const uint32_t thread = ptx::thread_index().x;
  float squares = 0;
  for (uint32_t col = thread * kVectorCols; col < p.k; col += p.threads * kVectorCols) {
    Floats x;
    load_floats<Number>(x, of_16_bits(p.x), token, col, p.k);
    BITMILL_UNROLL
    for (const float value : x) squares = ptx::multiply_add(value, value, squares);
  }
  return norm_factor(sum_in_block(squares, p.threads, ptx::shared_start()), p.norm.one_over_k, p.norm.epsilon);
}

template <class Number>
BITMILL_KERNEL(kStepRegisters)
void normalize_kernel(const NormalizeParams p) {
  const uint32_t token = ptx::block_index().x, thread = ptx::thread_index().x;
  if (token == 0) prefetch_columns(p.norm.gamma, 0, p.k, thread, p.threads);
  wait_between_products(p.m);

  const float factor = find_norm_factor<Number>(p, token);
  for (uint32_t col = thread * kVectorCols; col < p.k; col += p.threads * kVectorCols) {
    Floats x, gamma;
    load_floats<Number>(x, of_16_bits(p.x), token, col, p.k);
    load_floats<Number>(gamma, of_16_bits(p.norm.gamma), 0, col, p.k);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kVectorCols; ++i) x[i] = x[i] * factor * gamma[i];
    store_floats<Number>(x, of_16_bits(p.out), token, col, p.k);
  }
}

}  // namespace bitmill::kernels
