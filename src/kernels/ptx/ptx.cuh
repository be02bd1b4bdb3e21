// The PTX layer. Kernels reach the hardware, and all memory, only through it. That lets the tests compile the same
// kernels as host C++ against a twin of this layer; this file holds the one switch between the two.
#pragma once

#include "kernels/ptx/types.hpp"

#ifdef BITMILL_TWIN
#include "twin/ptx.hpp"
#else

#define BITMILL_DEVICE __device__ __forceinline__
#define BITMILL_KERNEL(registers) __global__ __maxnreg__(registers)
#define BITMILL_UNROLL _Pragma("unroll")
#define BITMILL_NO_UNROLL _Pragma("unroll 1")

#include "kernels/ptx/arithmetic.cuh"
#include "kernels/ptx/copies.cuh"
#include "kernels/ptx/memory.cuh"
#include "kernels/ptx/threads.cuh"

#endif
