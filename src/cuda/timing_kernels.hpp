// The small kernels that timing needs. Each function only launches.
#pragma once

#include <bitmill/bitmill.h>
#include <cuda_runtime_api.h>

#include <cstddef>

namespace bitmill::gpu {

// Reads every byte once. `data` and `bytes` are multiples of 16.
cudaError_t launch_read(const void* data, size_t bytes, cudaStream_t stream);

// Writes F16 or BF16 values between -1 and 1.
cudaError_t launch_fill_random(void* data, size_t count, bitmill_dtype dtype, cudaStream_t stream);

}  // namespace bitmill::gpu
