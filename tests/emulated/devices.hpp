// The emulated devices. Each is a device ordinal of the library that is linked with it.
#pragma once

#include <bitmill/bitmill.h>

#include <array>
#include <cstddef>
#include <functional>
#include <vector>

#include "cuda/launch.hpp"

namespace bitmill::emulator {

// Names as in plan::named_device. The L40S is an SM89 with 99 KB of shared memory, and the GB10 a 48-SM SM121.
inline constexpr std::array kDevices = {"h100", "a100", "l40s", "gb10"};
constexpr int kH100 = 0, kA100 = 1, kL40s = 2, kGb10 = 3;

// Its cuBLASLt loads, and then finds no kernel for any product.
inline constexpr const char* kDeviceWithoutCublasltKernels = "gb10";

// While a thread sets this, cuBLASLt is not installed.
inline thread_local bool lacks_cublaslt = false;

// One more GPU, for which the build has no code.
constexpr int kUncoveredDevice = kDevices.size();

constexpr size_t kMemoryBytes = size_t{64} << 20;  // of each; small, so that a test can use it up

// While a thread has one, its launches are checked but not run, and each adds a made-up time there, in microseconds.
inline thread_local double* stopwatch = nullptr;

// While a thread has one, it gets each launch. One of cuBLASLt has only a name.
inline thread_local std::vector<kernels::Launch>* launched = nullptr;

// While a thread has one, it gets each y that cuBLASLt has written, and may spoil it.
inline thread_local std::function<void(const bitmill_matrix& y)> after_cublaslt;

}  // namespace bitmill::emulator
