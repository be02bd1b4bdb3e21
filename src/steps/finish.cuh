// The epilogue as a kernel of its own, for a product that cannot apply it on the way out.
//
//   the product, in FP32 --> bias --> gate --> residual --> y
//
// A thread makes eight outputs of one token.
#pragma once

#include <algorithm>

#include "device/epilogue.cuh"
#include "steps/params.hpp"
#include "steps/wait.cuh"

namespace bitmill::kernels {

template <class Number>
BITMILL_DEVICE void load_product(Floats& values, const FinishParams& p, uint32_t token, uint32_t row) {
  load_floats<Number>(values, p.product, token, row, p.n);
  if (p.epilogue.bias.data == nullptr) return;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i) {
    values[i] += ptx::widen<Number>(ptx::load_global(p.epilogue.bias.at(std::min(row + i, p.n - 1))));
  }
}

template <class Number>
BITMILL_KERNEL(kStepRegisters)
void finish_kernel(const FinishParams p) {
  const Epilogue& epilogue = p.epilogue;
  const uint32_t token = ptx::block_index().x;
  wait_between_products(p.m);
  BITMILL_NO_UNROLL
  for (uint32_t col = (ptx::block_index().y * kFinishThreads + ptx::thread_index().x) * kVectorCols; col < p.outputs;
       col += p.pass_cols) {
    Floats values, terms;
    load_product<Number>(values, p, token, col * rows_per_output(epilogue.gate));
    if (epilogue.gate != Gate::none) {
      load_product<Number>(terms, p, token, 2 * col + kVectorCols);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kVectorCols; ++i) {
        const Floats& sides = i < kVectorCols / 2 ? values : terms;
        values[i] = p.activation(sides[2 * i % kVectorCols], sides[2 * i % kVectorCols + 1]);
      }
    }
    if (epilogue.residual.data != nullptr) {
      load_floats<Number>(terms, epilogue.residual, token, col, p.outputs);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kVectorCols; ++i) values[i] = add_residual(values[i], terms[i]);
    }
    store_floats<Number>(values, epilogue.y, token, col, p.outputs);
  }
}

}  // namespace bitmill::kernels
