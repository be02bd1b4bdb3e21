// Copies an x that TMA cannot read into contiguous, aligned rows.
//
// A thread makes one vector. Neighbouring threads take neighbouring vectors of a token, or neighbouring tokens if x is
// transposed, so that a warp reads and writes whole sectors either way.
#pragma once

#include "device/epilogue.cuh"
#include "steps/params.hpp"
#include "steps/wait.cuh"

namespace bitmill::kernels {

template <int Registers>
BITMILL_KERNEL(Registers)
void copy_kernel(const CopyParams p) {
  const uint32_t thread = ptx::thread_index().x;
  const uint32_t token = (ptx::block_index().x << p.tokens_log2) + (thread & ((1U << p.tokens_log2) - 1));
  wait_between_products(p.m);
  if (token >= p.m) return;
  BITMILL_NO_UNROLL
  for (uint32_t col = ((ptx::block_index().y * kCopyThreads + thread) >> p.tokens_log2) * kVectorCols; col < p.k;
       col += p.pass_cols) {
    Pairs values;
    load_pairs(values, p.x, token, col, p.k);
    ptx::store_global_x4(p.out.at(token, col), values);
  }
}

}  // namespace bitmill::kernels
