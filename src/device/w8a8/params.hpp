// The arguments of the kernels on unpacked FP8 tensors.
#pragma once

#include <cstdint>

#include "format/w8a8.hpp"

namespace bitmill::kernels {

// A caller's matrix. Strides count elements.
template <class T>
struct Strided {
  T* data;
  int64_t row_stride, col_stride;

  [[nodiscard]] constexpr T* at(uint32_t row, uint32_t col) const { return data + row * row_stride + col * col_stride; }
};

// One whose rows run along K.
template <class T>
struct Rows : Strided<T> {
  uint32_t count;
  uint32_t aligned_cols;  // leading columns that 16-byte accesses can reach
};

constexpr uint32_t kStageCols = kBlockSide;  // and so a row's bytes in a stage

struct ScaledParams {
  Rows<const uint8_t> w, a;
  uint32_t k, steps;  // a step is one stage's columns
  uint32_t row_blocks, token_blocks;
  uint32_t teams, slots;
  uint32_t rings;  // where they start in shared memory, after the mbarriers
  bool block_scales, f16_output;
  bool beside;  // see Launch::run_beside_previous
  Strided<const float> w_scales, a_scales;
  Strided<const uint16_t> bias;  // its data may be null
  Strided<uint16_t> y;
};

constexpr uint32_t kPieceCols = 16;  // one thread's 16 bytes of codes
constexpr uint32_t kHeldPieces = 2;  // per thread, at a time

// Which column of a piece lies at place i, in codes that a packed weight is to multiply.
constexpr uint32_t packed_col(uint32_t i) { return i / 4 * 2 + i % 2 + i / 2 % 2 * 8; }

struct QuantizeParams {
  Rows<const uint16_t> x;
  Rows<uint8_t> codes;
  Strided<float> scales;
  uint32_t k;
  uint32_t threads;
  uint32_t pass_cols;  // that a token's blocks hold between them
  ActivationScales kind;
  ActivationForm form;
};

}  // namespace bitmill::kernels
