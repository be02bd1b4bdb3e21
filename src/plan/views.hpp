// The caller's matrices, as the kernels on unpacked tensors take them.
#pragma once

#include <bitmill/bitmill.h>

#include "device/w8a8/params.hpp"
#include "device/weight_params.hpp"

namespace bitmill::plan {

// The stride of a dimension of one element may be anything, and must not overflow in a kernel.
template <class T>
kernels::Strided<T> strided(const bitmill_matrix& matrix) {
  const bool empty = matrix.rows == 0 || matrix.cols == 0;
  return {static_cast<T*>(matrix.data), !empty && matrix.rows > 1 ? matrix.row_stride : 0,
          matrix.cols > 1 ? matrix.col_stride : 0};
}

template <class T>
kernels::Rows<T> rows_along_k(const bitmill_matrix& matrix) {
  constexpr int64_t kVectorElements = kernels::kVectorBytes / sizeof(T);
  const kernels::Strided<T> view = strided<T>(matrix);
  const bool aligned = view.col_stride == 1 && view.row_stride % kVectorElements == 0 &&
                       reinterpret_cast<uintptr_t>(view.data) % kernels::kVectorBytes == 0;
  return {view, static_cast<uint32_t>(matrix.rows),
          static_cast<uint32_t>(aligned ? matrix.cols / kVectorElements * kVectorElements : 0)};
}

}  // namespace bitmill::plan
