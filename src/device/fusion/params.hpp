// The arguments of the kernels that normalize x or finish y.
#pragma once

#include "device/w8a8/params.hpp"
#include "families/stream/params.hpp"
#include "format/fusions.hpp"

namespace bitmill::kernels {

struct Norm {
  Rows<const uint16_t> gamma;  // its data may be null
  float one_over_k, epsilon;
};

// All that lies between the sums and y. The data of the bias and of the residual may be null.
struct Finish {
  Rows<uint16_t> y;
  Rows<const uint16_t> residual;
  Rows<const uint16_t> bias;  // with a gate, a row for each of its two sides
  Gate gate;
};

struct NormalizeParams {
  Rows<const uint16_t> x;
  Norm norm;  // with no gamma, x is only copied
  Rows<uint16_t> out;
  uint32_t k;
  uint32_t threads;
};

constexpr uint32_t kFinishThreads = 128;

struct FinishParams {
  Rows<const uint16_t> product;  // aligned, and padded to whole pairs of vectors
  Finish finish;
  uint32_t outputs;
  uint32_t pass_cols;  // what a token's blocks write in one pass
};

// Where sums of squares lie in shared memory, in lists with a float for each of the kernel's tokens.
struct SquaresPlan {
  uint32_t outbox;       // the block's list
  uint32_t inbox;        // that of each block of the cluster; without one, the outbox
  uint32_t shares;       // each warp's
  uint32_t tokens_log2;  // of the tokens that a warp takes side by side: 1, 2, 4 or 8
};

// It reads none of the fields for y and the bias in StreamParams.
struct FusedStreamParams : StreamParams {
  Norm norm;  // gamma is all whole, aligned vectors
  SquaresPlan squares;
  Finish finish;
};

}  // namespace bitmill::kernels
