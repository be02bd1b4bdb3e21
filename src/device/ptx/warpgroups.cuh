// The instructions of a warpgroup: four warps in a row, the first a multiple of four, that call together. SM90a.
//
// A product runs in the background. It starts after warpgroup_fence, joins a batch at warpgroup_commit, and until
// warpgroup_wait has seen that batch end, its operands must not change and only other products may touch its
// accumulators.
#pragma once

#include <type_traits>

#include "device/ptx/threads.cuh"
#include "device/ptx/wgmma_operands.cuh"

namespace bitmill::ptx {

// Lowers each thread's registers to this count, or raises them to it once the block's other warpgroups have let go.
template <int Registers>
BITMILL_DEVICE void release_registers() {
  BITMILL_SM90A_ASM("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Registers));
}
template <int Registers>
BITMILL_DEVICE void claim_registers() {
  BITMILL_SM90A_ASM("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Registers));
}

// Must lie between a thread's own use of registers and a product that uses them.
BITMILL_DEVICE void warpgroup_fence() { BITMILL_SM90A_ASM("wgmma.fence.sync.aligned;" ::: "memory"); }
BITMILL_DEVICE void warpgroup_commit() { BITMILL_SM90A_ASM("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Returns once all but the warp's latest `Running` batches have ended.
template <int Running>
BITMILL_DEVICE void warpgroup_wait() {
  BITMILL_SM90A_ASM("wgmma.wait_group.sync.aligned %0;" ::"n"(Running) : "memory");
}

// How a product names rows of a TMA tile that tma_load has brought, from a row that is a multiple of 8. Adding 2 moves
// 32 bytes along the rows, and adding 64 moves down 8 rows.
BITMILL_DEVICE uint32_t smem_operand(Shared tma_tile) { return tma_tile >> 4 & 0x3fff; }

// The upper half of a matrix descriptor: 128-byte swizzle, and 1024 bytes from one set of eight rows to the next.
constexpr uint32_t kSmemDescriptor = 1U << 30 | kTmaAlignment >> 4;

// Adds A (64x16) times B (16xTokens) to the first Tokens / 2 accumulators. Warp w has rows 16w to 16w + 15: `a` as mma
// takes it, and accumulators 4t to 4t + 3 as mma leaves them for tokens 8t to 8t + 7. B's tokens are rows of a TMA
// tile.
template <class T, int Tokens, int Accumulators>
BITMILL_DEVICE void wgmma(Array<float, Accumulators>& acc, const Array<uint32_t, 4>& a, uint32_t b) {
  static_assert(Tokens % 16 == 0 && Tokens <= 2 * Accumulators);
  // Inputs pose as outputs, which come first, so that their numbers do not depend on the width.
  [[maybe_unused]] uint32_t a0 = a[0], a1 = a[1], a2 = a[2], a3 = a[3], layout = kSmemDescriptor;
#define BITMILL_WGMMA(n, type)                                                                                 \
  BITMILL_SM90A_ASM("{ .reg .b64 b; mov.b64 b, {%4, %5}; wgmma.mma_async.sync.aligned.m64n" #n "k16.f32." type \
                    "." type " {" BITMILL_ACC_##n "}, {%0, %1, %2, %3}, b, 1, 1, 1, 0; }"                      \
                    : "+r"(a0), "+r"(a1), "+r"(a2), "+r"(a3), "+r"(b), "+r"(layout), BITMILL_BIND_##n("+f", acc, 0))
#define BITMILL_WIDTH(n)                                   \
  if constexpr (Tokens == (n) && std::is_same_v<T, F16>) { \
    BITMILL_WGMMA(n, "f16");                               \
  } else if constexpr (Tokens == (n)) {                    \
    BITMILL_WGMMA(n, "bf16");                              \
  }
  BITMILL_EVERY_WIDTH(BITMILL_WIDTH)
#undef BITMILL_WIDTH
#undef BITMILL_WGMMA
}

// Sums of floats take E4M3, and sums of 32-bit integers take INT8.
#define BITMILL_WIDTH(n)                                       \
  if constexpr (Tokens == (n) && std::is_same_v<Sum, float>) { \
    BITMILL_WGMMA(n, "f32.e4m3.e4m3", ", 1, 1", "+f");         \
  } else if constexpr (Tokens == (n)) {                        \
    BITMILL_WGMMA(n, "s32.s8.s8", "", "+r");                   \
  }

// The same for 8-bit factors, with 32 of K and with A's 64 rows in a TMA tile too. Unless `accumulate`, the old
// accumulators count as zero. E4M3's products and sums are cut to about 13 bits below the largest of them.
template <int Tokens, class Sum, int Accumulators>
BITMILL_DEVICE void wgmma_8_bit(Array<Sum, Accumulators>& acc, uint32_t a, uint32_t b, bool accumulate) {
  static_assert(Tokens % 16 == 0 && Tokens <= 2 * Accumulators);
  [[maybe_unused]] uint32_t add = accumulate ? 1 : 0, layout = kSmemDescriptor, spare0 = 0, spare1 = 0;
#define BITMILL_WGMMA(n, types, signs, sum)                                                                 \
  BITMILL_SM90A_ASM(                                                                                        \
      "{ .reg .b64 a, b; .reg .pred add; mov.b64 a, {%0, %2}; mov.b64 b, {%1, %2}; setp.ne.u32 add, %3, 0;" \
      "  wgmma.mma_async.sync.aligned.m64n" #n "k32." types " {" BITMILL_ACC_##n "}, a, b, add" signs "; }" \
      : "+r"(a), "+r"(b), "+r"(layout), "+r"(add), "+r"(spare0), "+r"(spare1), BITMILL_BIND_##n(sum, acc, 0))
  BITMILL_EVERY_WIDTH(BITMILL_WIDTH)
#undef BITMILL_WGMMA
}

// The same with A in registers. Lane 4g + t has columns 4t to 4t + 3 of row g, then of row g + 8, then both 16 on.
template <int Tokens, class Sum, int Accumulators>
BITMILL_DEVICE void wgmma_8_bit(Array<Sum, Accumulators>& acc, const Array<uint32_t, 4>& a, uint32_t b,
                                bool accumulate) {
  static_assert(Tokens % 16 == 0 && Tokens <= 2 * Accumulators);
  [[maybe_unused]] uint32_t a0 = a[0], a1 = a[1], a2 = a[2], a3 = a[3], add = accumulate ? 1 : 0;
  static_assert(kSmemDescriptor == 0x40000040);
#define BITMILL_WGMMA(n, types, signs, sum)                                                                          \
  BITMILL_SM90A_ASM(                                                                                                 \
      "{ .reg .b64 b; .reg .pred add; mov.b64 b, {%4, 0x40000040}; setp.ne.u32 add, %5, 0;"                          \
      "  wgmma.mma_async.sync.aligned.m64n" #n "k32." types " {" BITMILL_ACC_##n "}, {%0, %1, %2, %3}, b, add" signs \
                                                                                 "; }"                               \
      : "+r"(a0), "+r"(a1), "+r"(a2), "+r"(a3), "+r"(b), "+r"(add), BITMILL_BIND_##n(sum, acc, 0))
  BITMILL_EVERY_WIDTH(BITMILL_WIDTH)
#undef BITMILL_WGMMA
}
#undef BITMILL_WIDTH

}  // namespace bitmill::ptx
