// How a small kernel between two products waits for the first.
#pragma once

#include "device/ptx/ptx.cuh"

namespace bitmill::kernels {

// With few tokens it lets the second product start at once, so that this still loads its weights early. Many tokens'
// blocks need the room that it would take.
BITMILL_DEVICE void wait_between_products(uint32_t tokens) {
  constexpr uint32_t kMostOverlapped = 48;
  if (tokens <= kMostOverlapped) ptx::let_next_kernel_start();
  ptx::wait_for_previous_kernel();
  if (tokens > kMostOverlapped) ptx::let_next_kernel_start();
}

}  // namespace bitmill::kernels
