// All that the library asks of a GPU. A build links one implementation: CUDA's (runtime.cpp), none (absent.cpp), or
// the host emulator under tests/. Every function leaves the caller's current device as it was.
#pragma once

#include <cstddef>

#include "base/timer.hpp"
#include "cuda/launch.hpp"
#include "format/w8a8.hpp"
#include "plan/device.hpp"

namespace bitmill::gpu {

// At least 1; fails with BITMILL_NO_DEVICE and the reason otherwise.
int device_count();

// Fails for a device that does not exist or that the build does not cover. The result lives as long as the process.
const plan::Device& describe(int device);

void* allocate(int device, size_t bytes);
void release(int device, void* data) noexcept;

// Rejects a pointer that is not memory of `device`. `name` is the argument, for the message.
void check_pointer(int device, const void* data, const char* name);

// Either side may be host memory; `stream` belongs to `device`. Returns once the bytes have arrived.
void copy(int device, void* to, const void* from, size_t bytes, void* stream);
void synchronize(int device, void* stream);

// Does all that must not happen inside a call.
void prepare(int device, const kernels::Kernel& kernel);
void launch(int device, const kernels::Launch& launch, const kernels::Arguments& arguments, void* stream);

// `device` is the calling thread's current device for as long as the timer lives.
std::unique_ptr<Timer> make_timer(int device);

// The routes through cuBLASLt. Loading it fails with BITMILL_UNSUPPORTED where it is not installed.
void load_cublaslt(int device);

// y = x * transpose(w) + bias, with rows that are contiguous and 16-byte aligned.
struct CublasltProduct {
  bitmill_matrix x, w, y;
  const bitmill_matrix* bias;           // may be null
  const ScaledOperands* fp8 = nullptr;  // for their scales, if x and w are E4M3
  bool fast_accumulation = false;
};

// Loads it first if need be. False, with nothing launched, if it has no kernel for the product.
bool launch_cublaslt(int device, const CublasltProduct& product, void* stream);

}  // namespace bitmill::gpu
