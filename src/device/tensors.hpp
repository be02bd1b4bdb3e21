// The hardware's units, and a caller's tensors as kernels see them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "format/fusions.hpp"

namespace bitmill::kernels {

constexpr int kWarpLanes = 32;
constexpr int kTokenTile = 8;          // tokens of one mma instruction
constexpr uint32_t kVectorBytes = 16;  // of one per-thread copy, and of a lane's share of a fragment of accumulators
constexpr uint32_t kVectorCols = kVectorBytes / sizeof(uint16_t);
constexpr uint32_t kSharedLine = 128;  // bytes across all banks
constexpr uint32_t kBarrierBytes = 8;

// Strides count elements.
template <class T>
struct Strided {
  T* data;
  int64_t row_stride, col_stride;

  [[nodiscard]] constexpr T* at(uint32_t row, uint32_t col) const { return data + row * row_stride + col * col_stride; }
};

// A matrix whose rows run along K.
template <class T>
struct Rows : Strided<T> {
  uint32_t count;
  uint32_t aligned_cols;  // leading columns that 16-byte accesses can reach
};

// A matrix of FP32 or of the kernel's 16-bit type. Its data is null if the call has none.
struct Matrix {
  std::byte* data;
  int64_t row_bytes, col_bytes;
  uint32_t vector_cols;  // leading columns that 16-byte accesses can reach, a multiple of kVectorCols
  bool f32;

  [[nodiscard]] constexpr std::byte* at(uint32_t row, uint32_t col) const {
    return data + row * row_bytes + col * col_bytes;
  }
};

// A value for each of the weight's rows. Those alternate between a gate's two sides, which have a vector each.
struct Bias {
  const uint16_t* data;         // may be null
  int64_t stride, pair_stride;  // from an even row to the next row, and to the next even one

  [[nodiscard]] constexpr const uint16_t* at(uint32_t row) const {
    return data + row / 2 * pair_stride + row % 2 * stride;
  }
};

// All that lies between a product's accumulators and y, in this order: bias, gate, residual, one rounding.
struct Epilogue {
  Matrix y;
  Bias bias;
  Matrix residual;
  Gate gate;
  bool f16 = false;  // for kernels that take either 16-bit type

  // Whether it only adds the bias and narrows.
  [[nodiscard]] constexpr bool is_plain() const { return !y.f32 && gate == Gate::none && residual.data == nullptr; }
};

// The zero points of scaled_mm's INT8 a: a token's times a row's sum comes off their product.
struct ZeroPoints {
  Strided<const int32_t> tokens;  // null where the sums have been multiplied by the only one
  Strided<const int32_t> sums;    // null where there are none
};

struct Norm {
  Matrix gamma;
  float one_over_k, epsilon;
};

}  // namespace bitmill::kernels
