// Calling the CUDA runtime: errors become Failures, and the caller's current device is put back.
#pragma once

#include <cuda_runtime_api.h>

#include "base/timer.hpp"
#include "device/ptx/types.hpp"

namespace bitmill::gpu {

[[noreturn]] void fail_cuda(cudaError_t error, const char* what);

constexpr int kMaxDevices = 64;

// `what` completes the sentence "CUDA failed while ...".
inline void check(cudaError_t error, const char* what) {
  if (error != cudaSuccess) fail_cuda(error, what);
}

// Replaces a map by the form that the hardware reads.
void encode_tensor_map(ptx::TensorMap& map);

// Makes a device current for a scope. Setting the old device back would create a context on it, and a new thread's is
// GPU 0 whether or not the program uses that. So the device's context is pushed and popped instead.
class DeviceGuard {
 public:
  explicit DeviceGuard(int device);
  ~DeviceGuard();
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;

 private:
  bool pushed_ = false;
};

constexpr size_t kYardstickWorkspaceBytes = size_t{32} << 20;  // what NVIDIA recommends from Hopper on

// Timer::dense_product, through cuBLASLt on the current device.
DenseProduct cublaslt_yardstick(const bitmill_matrix& x, const bitmill_matrix& y, void* workspace, void* stream);

}  // namespace bitmill::gpu
