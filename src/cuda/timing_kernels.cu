#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdint>

#include "base/integers.hpp"
#include "cuda/timing_kernels.hpp"

namespace bitmill::gpu {
namespace {

constexpr int kThreads = 256;
constexpr int kLoadsInFlight = 8;  // per thread: enough to cover the memory's latency
constexpr size_t kVectorsPerBlock = kThreads * kLoadsInFlight;
constexpr size_t kMaxFillBlocks = 4096;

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

template <class T>
__global__ void __launch_bounds__(kThreads) fill_random(T* data, size_t count) {
  for (size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x; i < count; i += size_t{gridDim.x} * kThreads) {
    uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15;  // the first half of SplitMix64
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    data[i] = T(static_cast<float>(static_cast<int32_t>(bits >> 32)) * 0x1p-31f);
  }
}

}  // namespace

cudaError_t launch_read(const void* data, size_t bytes, cudaStream_t stream) {
  const size_t count = bytes / sizeof(uint4);
  read_all<<<cdiv(count, kVectorsPerBlock), kThreads, 0, stream>>>(static_cast<const uint4*>(data), count, nullptr);
  return cudaGetLastError();
}

cudaError_t launch_fill_random(void* data, size_t count, bitmill_dtype dtype, cudaStream_t stream) {
  const size_t blocks = std::min(cdiv(count, size_t{kThreads}), kMaxFillBlocks);
  if (dtype == BITMILL_F16) {
    fill_random<<<blocks, kThreads, 0, stream>>>(static_cast<__half*>(data), count);
  } else {
    fill_random<<<blocks, kThreads, 0, stream>>>(static_cast<__nv_bfloat16*>(data), count);
  }
  return cudaGetLastError();
}

}  // namespace bitmill::gpu
