// The gather kernel's one argument.
#pragma once

#include "device/w8a8/params.hpp"

namespace bitmill::kernels {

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

}  // namespace bitmill::kernels
