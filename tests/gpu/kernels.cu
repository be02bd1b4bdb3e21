// The tests' own device code.
#include <cuda.h>
#include <dlfcn.h>

#include "gpu/probes.cuh"
#include "gpu/runtime.hpp"
#include "gpu/warpgroup_probes.cuh"
#include "support/tensor.hpp"

namespace bitmill::tests {
namespace {

__global__ void slow_copy_kernel(char* to, const char* from, size_t bytes) {
  constexpr long long kIdleCycles = 10'000'000;
  let_next_kernel_start();
  for (const long long start = clock64(); clock64() - start < kIdleCycles;) __nanosleep(1000);
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) to[i] = from[i];
}

// As the library does at a launch. Its own function is not exported.
void encode(TensorMap& map) {
  void* function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuTensorMapEncodeTiled");
  const cuuint64_t sizes[] = {map.row_bytes, map.rows}, pitch = map.pitch;
  const cuuint32_t box[] = {kTmaRowBytes, map.tile_rows}, steps[] = {1, 1};
  check_cuda(static_cast<cudaError_t>(reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function)(
      reinterpret_cast<CUtensorMap*>(&map), CU_TENSOR_MAP_DATA_TYPE_UINT8, 2, const_cast<void*>(map.data), sizes,
      &pitch, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)));
}

size_t bytes_in(const Words& words) { return words.size() * sizeof(uint32_t); }

}  // namespace

void copy_slowly(void* to, const void* from, size_t bytes, const Stream& stream) {
  slow_copy_kernel<<<1, 256, 0, stream.get()>>>(static_cast<char*>(to), static_cast<const char*>(from), bytes);
  check_cuda(cudaGetLastError());
}

Words probe_gpu(Probe probe, const Words& in) {
  const size_t bytes = bytes_in(in);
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

Words probe_gpu(const WarpgroupCase& given) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, warpgroup_probe_kernel));
  if (attributes.numRegs != kWarpgroupProbeRegisters) throw std::runtime_error("claim_registers would wait for ever");
  Words out(kWarpgroupThreads * kWarpgroupProbeWords);
  const Memory matrix(kGpu, bytes_in(given.matrix)), fragments(kGpu, bytes_in(given.fragments)),
      to(kGpu, bytes_in(out));
  check_cuda(cudaMemcpy(matrix.data(), given.matrix.data(), bytes_in(given.matrix), cudaMemcpyDefault));
  check_cuda(cudaMemcpy(fragments.data(), given.fragments.data(), bytes_in(given.fragments), cudaMemcpyDefault));
  WarpgroupProbeParams params = params_of(given, matrix.data(), fragments.data(), to.data());
  encode(params.map);
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {1, probe_blocks(given.probe), 1};
  const cudaLaunchConfig_t config{.gridDim = {1, probe_blocks(given.probe), 1},
                                  .blockDim = {2 * kWarpgroupThreads, 1, 1},
                                  .dynamicSmemBytes = kWarpgroupProbeSharedBytes,
                                  .stream = nullptr,
                                  .attrs = &cluster,
                                  .numAttrs = 1};
  check_cuda(cudaLaunchKernelEx(&config, warpgroup_probe_kernel, params));
  check_cuda(cudaMemcpy(out.data(), to.data(), bytes_in(out), cudaMemcpyDefault));
  return out;
}

}  // namespace bitmill::tests
