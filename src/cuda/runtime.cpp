// gpu.hpp on the CUDA runtime.
#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "base/error.hpp"
#include "cuda/cuda_calls.hpp"
#include "cuda/gpu.hpp"
#include "families/table.hpp"

namespace bitmill::gpu {
namespace {

constexpr int kOldestCapability = 80;

const void* function(int kernel) { return reinterpret_cast<const void*>(kernels::entry(kernel)); }

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "reading a device attribute");
  return value;
}

// The architecture of the source that the driver picks for this GPU.
int code_target(int device, const plan::Device& facts) {
  if (facts.capability < kOldestCapability) {
    fail(BITMILL_UNSUPPORTED, "cuda:", device, " (", facts.name, ") is SM", facts.capability,
         ", and bitmill's kernels need SM80 or later; use another GPU or the CPU");
  }
  const DeviceGuard guard(device);
  cudaFuncAttributes attributes{};
  const cudaError_t error = cudaFuncGetAttributes(&attributes, function(0));
  if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
      error == cudaErrorUnsupportedPtxVersion || error == cudaErrorJitCompilationDisabled) {
    cudaGetLastError();
    fail(BITMILL_UNSUPPORTED, "this build of bitmill has no code that runs on cuda:", device, " (", facts.name,
         "); rebuild with -DBITMILL_CUDA_ARCHITECTURES=", facts.capability, "-real");
  }
  check(error, "loading the kernels");
  return attributes.ptxVersion;
}

// Code for SM90 and for SM90a report the same target. But only the latter has tile kernels that take a whole block.
bool has_warpgroups(int device, const plan::Device& facts) {
  if (facts.code_target != 90) return false;
  const DeviceGuard guard(device);
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, function(kernels::kFirstTileKernel)), "loading the kernels");
  return attributes.maxThreadsPerBlock > kernels::kWarpLanes;
}

// A tile kernel's warpgroups trade registers, and would wait for ever for some that the block never had.
void check_registers(int kernel) {
  const bool is_stream =
      kernel < kernels::kFirstW8a8Kernel && kernels::kernel_at(kernel).family != kernels::Family::tile;
  if (is_stream || kernels::has_kernel(kernel, false)) return;
  const int needed = kernels::register_cap(kernel, 90);
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, function(kernel)), "loading a kernel");
  if (attributes.numRegs >= needed) return;
  fail(BITMILL_UNSUPPORTED, "the compiler gave ", kernels::kernel_name(kernel), " ", attributes.numRegs,
       " registers, and it needs ", needed, "; rebuild with CUDA 13.0, and with no limit on registers");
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
  facts.code_target = code_target(device, facts);
  facts.has_warpgroups = has_warpgroups(device, facts);
  return facts;
}

struct DeviceState {
  std::atomic<const plan::Device*> facts{nullptr};  // never freed: calls may come from exit handlers
  std::array<std::atomic<bool>, kernels::kKernelCount> prepared{};
};

DeviceState& state(int device) {
  static std::array<DeviceState, kMaxDevices> states;
  if (device < 0 || device >= kMaxDevices) {
    reject("device is ", device, "; pass BITMILL_CPU or a CUDA ordinal below ", kMaxDevices);
  }
  return states[device];
}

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
  auto& known = state(device).facts;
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

void prepare(int device, int kernel) {
  const plan::Device& facts = describe(device);
  std::atomic<bool>& prepared = state(device).prepared.at(kernel);
  if (prepared.load()) return;
  const DeviceGuard guard(device);
  if (facts.has_warpgroups) check_registers(kernel);
  check(cudaFuncSetAttribute(function(kernel), cudaFuncAttributeMaxDynamicSharedMemorySize, facts.shared_per_block),
        "loading a kernel");
  // An SM changes its split between L1 and shared memory only when idle, which would keep kernels from overlapping.
  check(cudaFuncSetAttribute(function(kernel), cudaFuncAttributePreferredSharedMemoryCarveout,
                             cudaSharedmemCarveoutMaxShared),
        "loading a kernel");
  prepared.store(true);
}

void launch(int device, const kernels::Launch& launch, void* stream) {
  std::array<cudaLaunchAttribute, 2> attributes{};
  unsigned count = 0;
  if (launch.dependent) {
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
  const auto start = [&](const auto& given) {
    auto params = given;
    if constexpr (requires { params.maps; }) std::ranges::for_each(params.maps, encode_tensor_map);
    void* argument = &params;
    check(cudaLaunchKernelExC(&config, function(launch.kernel), &argument), "launching a kernel");
  };
  std::visit(start, launch.params);
}

}  // namespace bitmill::gpu
