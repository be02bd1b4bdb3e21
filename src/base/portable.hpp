// Marks for code that both the host's compiler and a kernel take.
#pragma once

#ifdef __CUDACC__
#define BITMILL_PORTABLE __host__ __device__ __forceinline__
#else
#define BITMILL_PORTABLE inline
#endif

// A kernel keeps an array in registers only if the loops over it are unrolled. The host's compiler must unroll those
// whose shifts should be constants, and had better vectorise the others.
#ifdef __CUDA_ARCH__
#define BITMILL_UNROLLED _Pragma("unroll")
#define BITMILL_VECTORISED _Pragma("unroll")
#define BITMILL_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define BITMILL_UNROLLED
#define BITMILL_VECTORISED
#define BITMILL_ROLLED
#else
#define BITMILL_UNROLLED _Pragma("GCC unroll 16")
#define BITMILL_VECTORISED _Pragma("GCC unroll 1")
#define BITMILL_ROLLED _Pragma("GCC unroll 1")
#endif
