// gpu.hpp on the CUDA runtime.
#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "base/error.hpp"
#include "cuda/cuda_calls.hpp"
#include "cuda/gpu.hpp"
#include "cuda/probe_kernels.hpp"
#include "device/tensors.hpp"
#include "plan/schedule.hpp"

namespace bitmill::gpu {
namespace {

constexpr int kOldestCapability = 80;

// 0 where the driver does not say, as it may not of a GPU that shares the CPU's memory.
int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  if (cudaDeviceGetAttribute(&value, which, device) != cudaSuccess) cudaGetLastError();
  return value;
}

// The attributes of the code that the driver picks for the current GPU.
cudaFuncAttributes probe_attributes(int device, const plan::Device& facts) {
  cudaFuncAttributes attributes{};
  const cudaError_t error = cudaFuncGetAttributes(&attributes, probe_kernel());
  if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
      error == cudaErrorUnsupportedPtxVersion || error == cudaErrorJitCompilationDisabled) {
    cudaGetLastError();
    fail(BITMILL_UNSUPPORTED, "this build of bitmill has no code that runs on cuda:", device, " (", facts.name,
         "); rebuild with -DBITMILL_CUDA_ARCHITECTURES=", plan::architecture_for(facts.capability));
  }
  check(error, "loading the kernels");
  return attributes;
}

// Only those of up to 8 blocks are allowed by default.
void allow_large_clusters(const void* function) {
  check(cudaFuncSetAttribute(function, cudaFuncAttributeNonPortableClusterSizeAllowed, 1), "loading a kernel");
}

// Asks about blocks that each take a whole SM, since then any of our kernels fits too.
int largest_cluster(const plan::Device& facts) {
  allow_large_clusters(probe_kernel());
  check(cudaFuncSetAttribute(probe_kernel(), cudaFuncAttributeMaxDynamicSharedMemorySize, facts.shared_per_block),
        "loading the kernels");
  cudaLaunchConfig_t config{};
  config.gridDim = plan::kMaxCluster;
  config.blockDim = kernels::kWarpLanes;
  config.dynamicSmemBytes = facts.shared_per_block;
  int size = 1;
  check(cudaOccupancyMaxPotentialClusterSize(&size, probe_kernel(), &config), "asking for the largest cluster");
  return std::clamp(size, 1, plan::kMaxCluster);
}

// Warpgroups that trade registers would wait for ever for some that the block never had.
void check_registers(const kernels::Kernel& kernel, const void* function) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, function), "loading a kernel");
  if (attributes.numRegs >= kernel.registers) return;
  fail(BITMILL_UNSUPPORTED, "the compiler gave ", kernel.name, " ", attributes.numRegs, " registers, and it needs ",
       kernel.registers, "; rebuild with CUDA 13.0, and with no limit on registers");
}

plan::Device query(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "reading the device's properties");
  const double transfers_per_ns = 2e-6 * attribute(cudaDevAttrMemoryClockRate, device);  // kHz, both clock edges
  plan::Device facts{.name = properties.name,
                     .capability = 10 * properties.major + properties.minor,
                     .sm_count = properties.multiProcessorCount,
                     .shared_per_block = static_cast<int>(properties.sharedMemPerBlockOptin),
                     .shared_per_sm = static_cast<int>(properties.sharedMemPerMultiprocessor),
                     .threads_per_sm = properties.maxThreadsPerMultiProcessor,
                     .blocks_per_sm = properties.maxBlocksPerMultiProcessor,
                     .clock_ghz = 1e-6 * attribute(cudaDevAttrClockRate, device),
                     .memory_gb_per_s = transfers_per_ns * properties.memoryBusWidth / 8,
                     .l2_bytes = properties.l2CacheSize,
                     .memory_bytes = static_cast<int64_t>(properties.totalGlobalMem)};
  if (facts.capability < kOldestCapability) {
    fail(BITMILL_UNSUPPORTED, "cuda:", device, " (", facts.name, ") is SM", facts.capability,
         ", and bitmill's kernels need SM80 or later; use another GPU or the CPU");
  }
  const DeviceGuard guard(device);
  const cudaFuncAttributes code = probe_attributes(device, facts);
  facts.code_target = code.ptxVersion;
  facts.has_wgmma = code.maxThreadsPerBlock > kernels::kWarpLanes;
  if (facts.has_clusters()) facts.max_cluster = largest_cluster(facts);
  return plan::with_usual_clocks(facts);
}

// The facts are never freed: calls may come from exit handlers.
std::atomic<const plan::Device*>& facts_of(int device) {
  static std::array<std::atomic<const plan::Device*>, kMaxDevices> facts{};
  if (device < 0 || device >= kMaxDevices) {
    reject("device is ", device, "; pass BITMILL_CPU or a CUDA ordinal below ", kMaxDevices);
  }
  return facts[device];
}

const void* function_of(const kernels::Kernel& kernel) { return reinterpret_cast<const void*>(kernel.code->entry); }

}  // namespace

int device_count() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess && count > 0) return count;
  cudaGetLastError();
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0 || error == cudaErrorStubLibrary) {
    fail(BITMILL_NO_DEVICE, "no NVIDIA driver was found; install one, or use the CPU");
  }
  if (error == cudaErrorInsufficientDriver) {
    fail(BITMILL_NO_DEVICE, "the NVIDIA driver supports CUDA ", driver / 1000, ".", driver % 1000 / 10,
         " and this build needs CUDA ", CUDART_VERSION / 1000, "; update the driver, or use the CPU");
  }
  fail(BITMILL_NO_DEVICE, "no usable GPU (", cudaGetErrorString(error),
       "); check nvidia-smi and CUDA_VISIBLE_DEVICES, or use the CPU");
}

const plan::Device& describe(int device) {
  auto& known = facts_of(device);
  if (const plan::Device* facts = known.load(std::memory_order_acquire)) return *facts;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (known.load() == nullptr) {
    const int count = device_count();
    if (device >= count) fail(BITMILL_NO_DEVICE, "there is no cuda:", device, "; the last GPU is cuda:", count - 1);
    known.store(new plan::Device(query(device)));
  }
  return *known.load();
}

void* allocate(int device, size_t bytes) {
  describe(device);
  const DeviceGuard guard(device);
  void* data = nullptr;
  const cudaError_t error = cudaMalloc(&data, bytes);
  if (error != cudaSuccess) fail_cuda(error, text("allocating ", bytes, " bytes on cuda:", device).c_str());
  return data;
}

void release(int device, void* data) noexcept {
  try {
    const DeviceGuard guard(device);
    check(cudaFree(data), "freeing memory");
  } catch (...) {
    // The context is gone, as at process exit, and has taken the memory with it.
  }
}

void check_pointer(int device, const void* data, const char* name) {
  describe(device);
  const DeviceGuard guard(device);
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, data), "looking up a pointer");
  if (attributes.type == cudaMemoryTypeManaged) return;
  if (attributes.type != cudaMemoryTypeDevice) {
    reject(name, " is said to be on cuda:", device, " but points to host memory; pass that GPU's memory");
  }
  if (attributes.device != device) {
    reject(name, " is said to be on cuda:", device, " but points to cuda:", attributes.device, "; name that device");
  }
}

void synchronize(int device, void* stream) {
  describe(device);
  const DeviceGuard guard(device);
  // Waiting would fail anyway, and would also ruin the caller's capture.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(static_cast<cudaStream_t>(stream), &capture), "looking at the stream");
  if (capture != cudaStreamCaptureStatusNone) {
    reject("the stream is being captured into a graph, and this call must wait for it; make it before or after");
  }
  check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "waiting for the stream");
}

void copy(int device, void* to, const void* from, size_t bytes, void* stream) {
  synchronize(device, stream);
  const DeviceGuard guard(device);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(stream)), "copying");
  check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "waiting for a copy");
}

void prepare(int device, const kernels::Kernel& kernel) {
  const plan::Device& facts = describe(device);
  const std::atomic_ref loaded_on(kernel.code->loaded_on);
  if ((loaded_on.load() >> device & 1) != 0) return;
  const DeviceGuard guard(device);
  const void* function = function_of(kernel);
  if (kernel.trades_registers) check_registers(kernel, function);
  check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, facts.shared_per_block),
        "loading a kernel");
  if (facts.has_clusters()) allow_large_clusters(function);
  // An SM changes its split between L1 and shared memory only when idle, which would keep kernels from overlapping.
  check(cudaFuncSetAttribute(function, cudaFuncAttributePreferredSharedMemoryCarveout, cudaSharedmemCarveoutMaxShared),
        "loading a kernel");
  loaded_on |= uint64_t{1} << device;
}

void launch(int device, const kernels::Launch& launch, const kernels::Arguments& arguments, void* stream) {
  std::array<cudaLaunchAttribute, 2> attributes{};
  unsigned count = 0;
  if (arguments.pdl) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  }
  if (launch.cluster_y > 1) {
    attributes[count].id = cudaLaunchAttributeClusterDimension;
    attributes[count++].val.clusterDim = {1, launch.cluster_y, 1};
  }
  const cudaLaunchConfig_t config{.gridDim = {launch.grid[0], launch.grid[1], launch.grid[2]},
                                  .blockDim = {launch.block[0], launch.block[1], launch.block[2]},
                                  .dynamicSmemBytes = launch.shared_bytes,
                                  .stream = static_cast<cudaStream_t>(stream),
                                  .attrs = attributes.data(),
                                  .numAttrs = count};
  const DeviceGuard guard(device);
  std::ranges::for_each(arguments.maps, encode_tensor_map);
  void* params = arguments.params;
  check(cudaLaunchKernelExC(&config, function_of(launch.kernel), &params), "launching a kernel");
}

}  // namespace bitmill::gpu
