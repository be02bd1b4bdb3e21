// The gate and the residual, for a product that cannot apply them on the way out.
//
//   the product, in the workspace --> activation(gate + bias) * (up + bias) --> residual --> y
//
// A thread makes eight outputs of one token. With no gate, the product has its bias already.
#pragma once

#include <cmath>
#include <type_traits>

#include "device/fusion/params.hpp"
#include "device/fusion/vectors.cuh"
#include "device/small_kernel.cuh"
#include "families/table.hpp"

namespace bitmill::kernels {

template <class Number>
BITMILL_DEVICE void add_floats(Floats& to, const Rows<const uint16_t>& matrix, uint32_t row, uint32_t col,
                               uint32_t cols) {
  if (matrix.data == nullptr) return;
  Floats terms;
  load_floats<Number>(terms, matrix, row, col, cols);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i) to[i] += terms[i];
}

// A finite sum may have become infinite in fp16. Zero times that sum is zero, and must not turn into NaN.
template <class Number>
BITMILL_DEVICE float gated_after_rounding(Gate kind, float gate, float up) {
  const float value = gated(kind, gate, up);
  const bool is_new_nan = std::isnan(value) && !std::isnan(gate) && !std::isnan(up);
  return std::is_same_v<Number, ptx::F16> && is_new_nan ? 0 : value;
}

template <class Number>
BITMILL_DEVICE void load_gated(Floats& values, const FinishParams& p, uint32_t token, uint32_t col) {
  ptx::Array<ptx::Array<uint32_t, 4>, 2> pairs;
  ptx::load_global_x4(pairs[0], p.product.at(token, 2 * col));
  ptx::load_global_x4(pairs[1], p.product.at(token, 2 * col + kVectorCols));
  Floats ups;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i) {
    values[i] = ptx::widen<Number>(pairs[i / 4][i % 4]);
    ups[i] = ptx::widen<Number>(pairs[i / 4][i % 4] >> 16);
  }
  add_floats<Number>(values, p.finish.bias, 0, col, p.outputs);
  add_floats<Number>(ups, p.finish.bias, 1, col, p.outputs);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i) values[i] = gated_after_rounding<Number>(p.finish.gate, values[i], ups[i]);
}

template <class Number>
BITMILL_KERNEL(kFusionRegisters)
void finish_kernel(const FinishParams p) {
  const uint32_t token = ptx::block_index().x;
  wait_between_products(p.product.count);
  BITMILL_NO_UNROLL
  for (uint32_t col = (ptx::block_index().y * kFinishThreads + ptx::thread_index().x) * kVectorCols; col < p.outputs;
       col += p.pass_cols) {
    Floats values;
    if (p.finish.gate != Gate::none) {
      load_gated<Number>(values, p, token, col);
    } else {
      load_floats<Number>(values, p.product, token, col, p.outputs);
    }
    add_floats<Number>(values, p.finish.residual, token, col, p.outputs);
    store_floats<Number>(values, p.finish.y, token, col, p.outputs);
  }
}

}  // namespace bitmill::kernels
