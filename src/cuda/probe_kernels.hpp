// Kernels that find things out about a GPU.
#pragma once

#include <bitmill/bitmill.h>
#include <cuda_runtime_api.h>

#include <cstddef>

namespace bitmill::gpu {

// Reads every byte once. `data` and `bytes` are multiples of 16.
cudaError_t launch_read(const void* data, size_t bytes, cudaStream_t stream);

// It is never launched. Its attributes say which code the driver picks.
const void* probe_kernel();

}  // namespace bitmill::gpu
