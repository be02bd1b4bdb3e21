// A call's tensors and its stream: all that a plan leaves open.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>

#include "format/w8a8.hpp"

namespace bitmill::plan {

// They have been checked against the problem. An absent matrix is null, or has null data.
struct Operands {
  bitmill_matrix x{}, y{};
  bitmill_matrix x_scales{};          // of FP8 codes, with a row for each token
  const std::byte* packed = nullptr;  // matmul's weight
  bitmill_matrix w{}, w_scales{};     // scaled_mm's, as in ScaledOperands
  const bitmill_matrix* bias = nullptr;
  const bitmill_matrix* gamma = nullptr;
  float epsilon = 0;
  bitmill_matrix residual{};
  void* workspace = nullptr;
  size_t workspace_bytes = 0;
  void* stream = nullptr;
  bool pdl = true;        // programmatic dependent launch: a kernel may start before the previous one ends
  bool overlaps = false;  // this launch needs nothing of the previous one, and runs on the SMs that it leaves idle

  [[nodiscard]] int device() const { return y.device; }
  [[nodiscard]] ScaledOperands scaled(bool block_scales) const {
    return {x, w, block_scales, x_scales, w_scales, bias, y};
  }
};

}  // namespace bitmill::plan
