// The arguments of the small kernels before and after a product.
#pragma once

#include "device/tensors.hpp"
#include "format/activation.hpp"
#include "format/w8a8.hpp"

namespace bitmill::kernels {

constexpr int kStepRegisters = 64;

struct NormalizeParams {
  Matrix x;
  Norm norm;
  Matrix out;
  uint32_t m, k;
  uint32_t threads;
};

constexpr uint32_t kCopyThreads = 256;

struct CopyParams {
  Matrix x, out;
  uint32_t m, k;
  uint32_t tokens_log2;  // of a block
  uint32_t pass_cols;    // what a token's blocks write in one pass
};

// A thread holds its part of the map for this many passes.
constexpr uint32_t kPassesAhead = 4;

struct GatherParams {
  Strided<const uint16_t> x;
  const int32_t* map;      // `pitch` of them, 16-byte aligned
  uint16_t* out;           // 16-byte aligned
  uint32_t inputs;         // x's columns
  uint32_t pitch;          // a multiple of a vector
  uint32_t staged_cols;    // all of x's, or 0 to read it where it lies
  bool starts_next_early;  // before the previous kernel has ended, or else once the token is staged
  uint32_t threads;
  uint32_t pass_cols;  // what a token's blocks write in one pass
};

constexpr uint32_t kPieceCols = 16;  // one thread's 16 bytes of codes
constexpr uint32_t kHeldPieces = 2;  // per thread, at a time

// Which column of a piece lies at place i, in codes that a packed weight is to multiply.
constexpr uint32_t packed_col(uint32_t i) { return i / 4 * 2 + i % 2 * 8 + i / 2 % 2; }

struct QuantizeParams {
  Rows<const uint16_t> x;
  Rows<uint8_t> codes;
  Strided<float> scales;
  Rows<const uint16_t> gamma;  // null without a norm
  float one_over_k, epsilon;
  uint32_t k;
  uint32_t threads;    // of a token in a block
  uint32_t tokens;     // of a block
  uint32_t pass_cols;  // that a token's blocks hold between them
  ActivationScales kind;
  ActivationForm form;
};

struct QuantizeToInt8;  // tells those kernels from the ones for E4M3

constexpr uint32_t kFinishThreads = 128;

struct FinishParams {
  Matrix product;  // FP32. Without a gate, it may be y
  Epilogue epilogue;
  Activation activation;  // the epilogue's gate, with its limit
  uint32_t m, n, outputs;
  uint32_t pass_cols;  // what a token's blocks write in one pass
};

}  // namespace bitmill::kernels
