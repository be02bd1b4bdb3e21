// Who a thread is, and how threads, blocks and kernels wait for each other.
#pragma once

#include "device/ptx/types.hpp"

namespace bitmill::ptx {

// 10 * major + minor of the architecture that is being compiled.
#ifdef __CUDA_ARCH__
constexpr int kCodeTarget = __CUDA_ARCH__ / 10;
#else
constexpr int kCodeTarget = 0;
#endif

// Whether the code may use bulk copies, clusters and PDL.
BITMILL_DEVICE constexpr bool has_sm90() { return kCodeTarget >= 90; }

BITMILL_DEVICE Index thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
BITMILL_DEVICE Index block_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }

// Lane 0's value, in every lane. The compiler then knows that it is the same across the warp.
BITMILL_DEVICE uint32_t warp_uniform(uint32_t value) { return __shfl_sync(0xffffffff, value, 0); }

// The value of the lane whose number differs from this one's in the bits of `mask`. The warp calls together.
BITMILL_DEVICE uint32_t exchange_lanes(uint32_t value, uint32_t mask) {
  return __shfl_xor_sync(0xffffffff, value, static_cast<int>(mask));
}
BITMILL_DEVICE float exchange_floats(float value, uint32_t mask) {
  return __uint_as_float(exchange_lanes(__float_as_uint(value), mask));
}

// The largest of the lanes' values, and their sum. The warp calls together.
BITMILL_DEVICE uint32_t max_over_lanes(uint32_t value) { return __reduce_max_sync(0xffffffff, value); }

BITMILL_DEVICE uint32_t total_over_lanes(uint32_t value) { return __reduce_add_sync(0xffffffff, value); }

// The compiler must work `value` out here and keep it, instead of putting that off until its use.
BITMILL_DEVICE void pin(uint32_t& value) { asm volatile("" : "+r"(value)); }
BITMILL_DEVICE void pin(float& value) { asm volatile("" : "+f"(value)); }
template <class T>
BITMILL_DEVICE void pin(T*& pointer) {
  asm volatile("" : "+l"(pointer));
}

// The lane's number, in a form that the compiler cannot read again from a slow special register inside a loop.
BITMILL_DEVICE uint32_t lane_index() { return __shfl_xor_sync(0xffffffff, threadIdx.x % 32, 0); }

// True in exactly one lane of the warp, which must call together.
BITMILL_DEVICE bool elect_one() {
#if __CUDA_ARCH__ >= 900
  uint32_t elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
  return elected != 0;
#else
  return threadIdx.x % 32 == 0;
#endif
}

BITMILL_DEVICE void sync_warp() { __syncwarp(); }
BITMILL_DEVICE void sync_block() { __syncthreads(); }

// The rest does nothing before SM90.
#if __CUDA_ARCH__ >= 900
#define BITMILL_SM90_ASM(...) asm volatile(__VA_ARGS__)
#else
#define BITMILL_SM90_ASM(...)
#endif

// The same, for code that only SM90a can run.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr bool kHasWgmma = true;
#define BITMILL_SM90A_ASM(...) asm volatile(__VA_ARGS__)
#else
constexpr bool kHasWgmma = false;
#define BITMILL_SM90A_ASM(...)
#endif

// Every thread of the cluster alternates one arrival and one wait, unless it ends first. A relaxed arrival publishes no
// writes.
BITMILL_DEVICE void cluster_arrive_relaxed() { BITMILL_SM90_ASM("barrier.cluster.arrive.relaxed;" ::: "memory"); }
BITMILL_DEVICE void cluster_wait() { BITMILL_SM90_ASM("barrier.cluster.wait.acquire;" ::: "memory"); }

// PDL: returns once the stream's previous kernel has ended and its writes are visible.
BITMILL_DEVICE void wait_for_previous_kernel() { BITMILL_SM90_ASM("griddepcontrol.wait;" ::: "memory"); }
BITMILL_DEVICE void wait_for_previous_kernel_if(
    [[maybe_unused]] bool wanted) {  // with no branch, which costs registers
  BITMILL_SM90_ASM("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p griddepcontrol.wait; }" ::"r"(uint32_t{wanted})
                   : "memory");
}
BITMILL_DEVICE void let_next_kernel_start() { BITMILL_SM90_ASM("griddepcontrol.launch_dependents;"); }

}  // namespace bitmill::ptx
