// Dense 16-bit products through cuBLASLt, for the timer to compare with.
#pragma once

#include <cstddef>

#include "base/timer.hpp"

namespace bitmill::gpu {

constexpr size_t kYardstickWorkspaceBytes = size_t{32} << 20;  // what NVIDIA recommends from Hopper on

// The device must be the current one. Fails with BITMILL_UNSUPPORTED where cuBLASLt is not installed.
DenseProduct cublaslt_yardstick(int device, const DenseProblem& problem, void* workspace, void* stream);

}  // namespace bitmill::gpu
