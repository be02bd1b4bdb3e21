#include "cuda/cuda_calls.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <atomic>

#include "base/error.hpp"

namespace bitmill::gpu {
namespace {

// Found at run time, so that the library loads where there is no driver.
template <class Function>
Function* driver_function(const char* name) {
  void* library = dlopen("libcuda.so.1", RTLD_LAZY);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) fail(BITMILL_NO_DEVICE, "the NVIDIA driver has no ", name, "; reinstall it, or use the CPU");
  return reinterpret_cast<Function*>(function);
}

struct Driver {
  decltype(&cuCtxGetCurrent) current = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxPushCurrent) push = driver_function<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent_v2");
  decltype(&cuCtxPopCurrent) pop = driver_function<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent_v2");
  decltype(&cuDeviceGet) device = driver_function<decltype(cuDeviceGet)>("cuDeviceGet");
  decltype(&cuDevicePrimaryCtxRetain) retain =
      driver_function<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  decltype(&cuTensorMapEncodeTiled) encode_map =
      driver_function<decltype(cuTensorMapEncodeTiled)>("cuTensorMapEncodeTiled");
};

const Driver& driver() {
  static const Driver functions;
  return functions;
}

// The driver's error codes are the runtime's.
void check_driver(CUresult result) { check(static_cast<cudaError_t>(result), "selecting the device"); }

// The context that the runtime uses for a device. It is never released.
CUcontext primary_context(int device) {
  static std::array<std::atomic<CUcontext>, kMaxDevices> contexts{};
  CUcontext context = contexts.at(device).load();
  if (context == nullptr) {
    CUdevice handle = 0;
    check_driver(driver().device(&handle, device));
    check_driver(driver().retain(&context, handle));
    contexts.at(device).store(context);
  }
  return context;
}

}  // namespace

void encode_tensor_map(ptx::TensorMap& map) {
  static_assert(sizeof(map) == sizeof(CUtensorMap) && alignof(ptx::TensorMap) >= alignof(CUtensorMap));
  const std::array<cuuint64_t, 2> sizes = {map.row_bytes, map.rows};
  const cuuint64_t pitch = map.pitch;
  const std::array<cuuint32_t, 2> tile = {ptx::kTmaRowBytes, map.tile_rows};
  const std::array<cuuint32_t, 2> steps = {1, 1};
  const CUresult result = driver().encode_map(reinterpret_cast<CUtensorMap*>(&map), CU_TENSOR_MAP_DATA_TYPE_UINT8, 2,
                                              const_cast<void*>(map.data), sizes.data(), &pitch, tile.data(),
                                              steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                                              CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  check(static_cast<cudaError_t>(result), "describing a tensor");
}

DeviceGuard::DeviceGuard(int device) {
  int current = 0;
  check(cudaGetDevice(&current), "asking for the current device");
  CUcontext context = nullptr;
  check_driver(driver().current(&context));
  if (context != nullptr && current == device) return;
  check_driver(driver().push(primary_context(device)));
  pushed_ = true;
}

DeviceGuard::~DeviceGuard() {
  CUcontext popped = nullptr;
  if (pushed_) driver().pop(&popped);
}

void fail_cuda(cudaError_t error, const char* what) {
  cudaGetLastError();  // or the next successful call would report it again
  const std::string message = text("CUDA failed while ", what, ": ", cudaGetErrorString(error));
  if (error == cudaErrorMemoryAllocation) fail(BITMILL_OUT_OF_MEMORY, message, "; free some GPU memory");
  fail(BITMILL_CUDA_ERROR, message, " (", cudaGetErrorName(error), ")");
}

}  // namespace bitmill::gpu
