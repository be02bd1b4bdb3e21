// A kernel's first read of each line of its argument stalls for hundreds of cycles, one line after another.
#pragma once

#include "device/ptx/ptx.cuh"

namespace bitmill::kernels {

// Any four neighbouring warps read all the lines side by side. Pass the result to ptx::keep once there is time to wait.
template <class Params>
BITMILL_DEVICE uint32_t start_warming(const Params& p, uint32_t warp) {
  constexpr uint32_t kLineWords = 16, kWords = sizeof(Params) / sizeof(uint32_t);
  uint32_t all = 0;
  BITMILL_UNROLL
  for (uint32_t first = kLineWords; first < kWords + kLineWords; first += 4 * kLineWords) {
    const uint32_t word = first + warp % 4 * kLineWords;
    all ^= ptx::argument_word(p, word < kWords ? word : kWords - 1);
  }
  return all;
}

}  // namespace bitmill::kernels
