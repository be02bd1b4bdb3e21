// The tests' own device code.
#include "gpu/probes.cuh"
#include "gpu/runtime.hpp"
#include "support/tensor.hpp"

namespace bitmill::tests {
namespace {

__global__ void slow_copy_kernel(char* to, const char* from, size_t bytes) {
  constexpr long long kIdleCycles = 10'000'000;
  let_next_kernel_start();
  for (const long long start = clock64(); clock64() - start < kIdleCycles;) __nanosleep(1000);
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) to[i] = from[i];
}

}  // namespace

void copy_slowly(void* to, const void* from, size_t bytes, const Stream& stream) {
  slow_copy_kernel<<<1, 256, 0, stream.get()>>>(static_cast<char*>(to), static_cast<const char*>(from), bytes);
  check_cuda(cudaGetLastError());
}

Words probe_gpu(Probe probe, const Words& in) {
  const size_t bytes = in.size() * sizeof(uint32_t);
  const Memory from(kGpu, bytes), to(kGpu, bytes);
  check_cuda(cudaMemcpy(from.data(), in.data(), bytes, cudaMemcpyDefault));
  check_cuda(cudaMemset(to.data(), 0, bytes));
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {1, 2, 1};
  const cudaLaunchConfig_t config{.gridDim = {probe_grid_x(in.size()), 2, 2},
                                  .blockDim = {32, 2, 2},
                                  .dynamicSmemBytes = kProbeSharedBytes,
                                  .stream = nullptr,
                                  .attrs = &cluster,
                                  .numAttrs = probe == Probe::cluster ? 1U : 0U};
  check_cuda(cudaLaunchKernelEx(&config, probe_kernel, probe, reinterpret_cast<const uint32_t*>(from.data()),
                                reinterpret_cast<uint32_t*>(to.data())));
  Words out(in.size());
  check_cuda(cudaMemcpy(out.data(), to.data(), bytes, cudaMemcpyDefault));
  return out;
}

}  // namespace bitmill::tests
