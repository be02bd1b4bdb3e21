// Eight neighbours in a row of a caller's 16-bit matrix, in pairs or as floats. They move as one vector where they are
// aligned.
#pragma once

#include <algorithm>

#include "device/ptx/ptx.cuh"
#include "device/w8a8/params.hpp"
#include "device/weight_params.hpp"

namespace bitmill::kernels {

using Floats = ptx::Array<float, kVectorCols>;
using Pairs = ptx::Array<uint32_t, kVectorCols / 2>;

// Columns from `cols` on read as zero.
BITMILL_DEVICE void load_pairs(Pairs& pairs, const Rows<const uint16_t>& matrix, uint32_t row, uint32_t col,
                               uint32_t cols) {
  const uint16_t* from = matrix.at(row, col);
  if (col < matrix.aligned_cols) return ptx::load_global_x4(pairs, from);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i, from += matrix.col_stride) {
    if (i % 2 == 0) pairs[i / 2] = 0;
    if (col + i < cols) pairs[i / 2] |= uint32_t{ptx::load_global(from)} << i % 2 * 16;
  }
}

BITMILL_DEVICE void store_pairs(const Pairs& pairs, const Rows<uint16_t>& matrix, uint32_t row, uint32_t col,
                                uint32_t cols) {
  uint16_t* to = matrix.at(row, col);
  if (col < matrix.aligned_cols) return ptx::store_global_x4(to, pairs);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i, to += matrix.col_stride) {
    if (col + i < cols) ptx::store_global(to, static_cast<uint16_t>(pairs[i / 2] >> i % 2 * 16));
  }
}

template <class Number>
BITMILL_DEVICE void load_floats(Floats& to, const Rows<const uint16_t>& matrix, uint32_t row, uint32_t col,
                                uint32_t cols) {
  Pairs pairs;
  load_pairs(pairs, matrix, row, col, cols);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kVectorCols; ++i) to[i] = ptx::widen<Number>(pairs[i / 2] >> i % 2 * 16);
}

template <class Number>
BITMILL_DEVICE void store_floats(const Floats& from, const Rows<uint16_t>& matrix, uint32_t row, uint32_t col,
                                 uint32_t cols) {
  Pairs pairs;
  BITMILL_UNROLL
  for (int i = 0; i < 4; ++i) pairs[i] = ptx::narrow_pair<Number>(from[2 * i], from[2 * i + 1]);
  store_pairs(pairs, matrix, row, col, cols);
}

// A model reads each gamma once a step, so it comes from DRAM. Unlike a load, this may precede the dependency wait.
BITMILL_DEVICE void prefetch_columns(const Rows<const uint16_t>& row, uint32_t first, uint32_t end, uint32_t thread,
                                     uint32_t threads) {
  constexpr uint32_t kAccessCols = 32;  // what one access to DRAM brings
  BITMILL_NO_UNROLL
  for (uint32_t col = first + thread * kAccessCols; col < std::min(end, row.aligned_cols);
       col += threads * kAccessCols) {
    ptx::prefetch_l2(row.data + col);
  }
}

}  // namespace bitmill::kernels
