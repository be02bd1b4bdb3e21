// The PTX layer. Kernels reach the hardware, and all memory, only through it. That lets the tests compile the same
// kernels as host C++ against an emulator of this layer; this file holds the one switch between the two.
#pragma once

#include "device/ptx/types.hpp"

#ifdef BITMILL_EMULATOR
#include "emulator/ptx.hpp"
#else

#define BITMILL_DEVICE __device__ __forceinline__
#define BITMILL_KERNEL(registers) __global__ __maxnreg__(registers)
// For a kernel that needs SM90a. Elsewhere it is empty, and shows that by taking only one warp.
#define BITMILL_WARPGROUP_KERNEL(threads) __global__ __launch_bounds__(ptx::kHasWgmma ? (threads) : 32, 1)
#define BITMILL_GRID_CONSTANT __grid_constant__
#define BITMILL_UNROLL _Pragma("unroll")
#define BITMILL_NO_UNROLL _Pragma("unroll 1")

namespace bitmill::ptx {
// What a launch takes, with the type of the kernel's argument left out.
template <auto Kernel>
auto entry_of() {
  return reinterpret_cast<void (*)()>(Kernel);
}
}  // namespace bitmill::ptx

#include "device/ptx/arithmetic.cuh"
#include "device/ptx/copies.cuh"
#include "device/ptx/memory.cuh"
#include "device/ptx/threads.cuh"
#include "device/ptx/warpgroups.cuh"

#endif
