
#include <cstdint>

#include "base/integers.hpp"
#include "cuda/probe_kernels.hpp"
#include "device/ptx/ptx.cuh"

namespace bitmill::gpu {
namespace {

constexpr int kThreads = 256;
constexpr int kLoadsInFlight = 8;  // per thread: enough to cover the memory's latency
constexpr size_t kVectorsPerBlock = kThreads * kLoadsInFlight;

// The compiler cannot know that `never` is null, so it must keep the loads.
__global__ void __launch_bounds__(kThreads) read_all(const uint4* __restrict__ data, size_t count, uint32_t* never) {
  const size_t first = blockIdx.x * kVectorsPerBlock + threadIdx.x;
  uint4 loaded[kLoadsInFlight];
#pragma unroll
  for (int i = 0; i < kLoadsInFlight; ++i) loaded[i] = __ldcg(data + min(first + i * kThreads, count - 1));
  uint32_t sum = 0;
#pragma unroll
  for (const uint4& vector : loaded) sum ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
  if (sum == 1 && never != nullptr) *never = sum;
}

// Code for SM90 and for SM90a report the same target, but only the latter lets this have more than a warp.
BITMILL_WARPGROUP_KERNEL(kThreads) void probe() {}

}  // namespace

cudaError_t launch_read(const void* data, size_t bytes, cudaStream_t stream) {
  const size_t count = bytes / sizeof(uint4);
  read_all<<<cdiv(count, kVectorsPerBlock), kThreads, 0, stream>>>(static_cast<const uint4*>(data), count, nullptr);
  return cudaGetLastError();
}

const void* probe_kernel() { return reinterpret_cast<const void*>(probe); }

}  // namespace bitmill::gpu
