// Asynchronous copies from global to shared memory, and the barriers in shared memory (mbarriers) that track them.
// Both ends of a copy are 16-byte aligned, unless it is one word. An mbarrier is 8 bytes.
#pragma once

#include "device/ptx/threads.cuh"

namespace bitmill::ptx {

// Copies 16 bytes.
BITMILL_DEVICE void copy_async(Shared to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
}

// The same with no branch, so that the assembler can place it among other work.
BITMILL_DEVICE void copy_async_if(bool wanted, Shared to, const void* from) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p cp.async.cg.shared.global [%0], [%1], 16; }" ::"r"(to),
               "l"(from), "r"(uint32_t{wanted})
               : "memory");
}

// The same, or else it reads nothing and writes zeros.
BITMILL_DEVICE void copy_async_or_zeros(bool exists, Shared to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(exists ? 16 : 0) : "memory");
}

// Copies 4 bytes, which need only be aligned to that.
BITMILL_DEVICE void copy_async_word(Shared to, const void* from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(from) : "memory");
}

BITMILL_DEVICE void mbarrier_init(Shared barrier, uint32_t arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

// Makes this thread's mbarrier_init calls visible to bulk copies and, after a cluster barrier, to other blocks. SM90.
BITMILL_DEVICE void fence_mbarrier_init() { BITMILL_SM90_ASM("fence.mbarrier_init.release.cluster;" ::: "memory"); }

// Puts the stores to shared memory that this thread has made or waited for before its later wgmma, and before any bulk
// copy that starts after the next barrier. Nothing before SM90.
BITMILL_DEVICE void fence_bulk_copies() { BITMILL_SM90_ASM("fence.proxy.async.shared::cta;" ::: "memory"); }

// One arrival. A thread that has waited for the phase comes after all that this one did before.
BITMILL_DEVICE void mbarrier_arrive(Shared barrier) {
  asm volatile("{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }" ::"r"(barrier) : "memory");
}

// The same on the mbarrier at this address in block `rank` of the cluster, which must not end before it has waited for
// that. It tells of reads alone: no write becomes visible. SM90.
BITMILL_DEVICE void mbarrier_arrive_in_block(uint32_t rank, Shared barrier) {
  BITMILL_SM90_ASM(
      "{ .reg .b32 barrier; mapa.shared::cluster.u32 barrier, %1, %0;"
      "  mbarrier.arrive.shared::cluster.b64 _, [barrier]; }" ::"r"(rank),
      "r"(barrier)
      : "memory");
}

// One arrival, which happens once all of this thread's earlier copy_async calls have landed.
BITMILL_DEVICE void mbarrier_arrive_after_copies(Shared barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(barrier) : "memory");
}

// One arrival; the phase then also needs `bytes` from copy_bulk, tma_load or a send. SM90.
BITMILL_DEVICE void mbarrier_arrive_expecting(Shared barrier, uint32_t bytes) {
  BITMILL_SM90_ASM("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
}

// On SM120 a destination that may be another block's goes through a slow driver call. Older PTX has no other form.
#if __CUDA_ARCH__ >= 1000
#define BITMILL_BULK_COPY "cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes"
#else
#define BITMILL_BULK_COPY "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
#endif

// `bytes` is a multiple of 16, and not 0. SM90.
BITMILL_DEVICE void copy_bulk(Shared to, const void* from, uint32_t bytes, Shared barrier) {
  BITMILL_SM90_ASM(BITMILL_BULK_COPY " [%0], [%1], %2, [%3];" ::"r"(to), "l"(from), "r"(bytes), "r"(barrier)
                   : "memory");
}

// The same, with a policy for the L2 cache. SM90.
BITMILL_DEVICE void copy_bulk(Shared to, const void* from, uint32_t bytes, Shared barrier, uint64_t policy) {
  BITMILL_SM90_ASM(BITMILL_BULK_COPY ".L2::cache_hint [%0], [%1], %2, [%3], %4;" ::"r"(to), "l"(from), "r"(bytes),
                   "r"(barrier), "l"(policy)
                   : "memory");
}

BITMILL_DEVICE void copy_bulk_once(Shared to, const void* from, uint32_t bytes, Shared barrier) {
  copy_bulk(to, from, bytes, barrier, kEvictFirst);
}

// Copies map.tile_rows rows of kTmaRowBytes, from `byte` (a multiple of 16) of `row` on. What lies outside the matrix
// arrives as zeros, and counts. The map must be part of the kernel's argument. SM90a.
BITMILL_DEVICE void tma_load(Shared to, const TensorMap& map, uint32_t byte, uint32_t row, Shared barrier) {
  BITMILL_SM90A_ASM(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(
          to),
      "l"(&map), "r"(byte), "r"(row), "r"(barrier)
      : "memory");
}

// The same for a TMA tile that is read once. SM90a.
BITMILL_DEVICE void tma_load_once(Shared to, const TensorMap& map, uint32_t byte, uint32_t row, Shared barrier) {
  BITMILL_SM90A_ASM(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
      " [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(to),
      "l"(&map), "r"(byte), "r"(row), "r"(barrier), "l"(kEvictFirst)
      : "memory");
}

// One read of a TMA tile for both blocks of a cluster of two. In each it lands at `to` and counts on `barrier`. SM90a.
BITMILL_DEVICE void tma_load_multicast(Shared to, const TensorMap& map, uint32_t byte, uint32_t row, Shared barrier) {
  BITMILL_SM90A_ASM(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(to),
      "l"(&map), "r"(byte), "r"(row), "r"(barrier), "h"(uint16_t{0b11})
      : "memory");
}

// A hint to bring a TMA tile into the L2 cache, with no effect on results. SM90a.
BITMILL_DEVICE void tma_prefetch(const TensorMap& map, uint32_t byte, uint32_t row) {
  BITMILL_SM90A_ASM("cp.async.bulk.prefetch.tensor.2d.L2.global [%0, {%1, %2}];" ::"l"(&map), "r"(byte), "r"(row));
}

// A hint that spares the first tma_load a trip to memory. It reads the map, and not the matrix. SM90a.
BITMILL_DEVICE void prefetch_map(const TensorMap& map) { BITMILL_SM90A_ASM("prefetch.tensormap [%0];" ::"l"(&map)); }

// Stores 16 bytes in block `rank` of the cluster and counts them on that block's `barrier`. There must be a
// cluster, and that block must have started, and must wait for them. Unlike a store and a cluster barrier, this needs
// no fence across the GPU. SM90.
BITMILL_DEVICE void send_x4(uint32_t rank, Shared to, const Array<uint32_t, 4>& from, Shared barrier) {
  BITMILL_SM90_ASM(
      "{ .reg .b32 to, barrier; mapa.shared::cluster.u32 to, %1, %0; mapa.shared::cluster.u32 barrier, %2, %0;"
      "  st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [to], {%3, %4, %5, %6}, [barrier]; }" ::"r"(rank),
      "r"(to), "r"(barrier), "r"(from[0]), "r"(from[1]), "r"(from[2]), "r"(from[3])
      : "memory");
}

BITMILL_DEVICE void send_float(uint32_t rank, Shared to, float value, Shared barrier) {
  BITMILL_SM90_ASM(
      "{ .reg .b32 to, barrier; mapa.shared::cluster.u32 to, %1, %0; mapa.shared::cluster.u32 barrier, %2, %0;"
      "  st.async.shared::cluster.mbarrier::complete_tx::bytes.f32 [to], %3, [barrier]; }" ::"r"(rank),
      "r"(to), "r"(barrier), "f"(value)
      : "memory");
}

// Waits until the phase of this parity (0 for the first) is complete.
BITMILL_DEVICE void mbarrier_wait(Shared barrier, uint32_t parity) {
#if __CUDA_ARCH__ >= 900
#define BITMILL_MBARRIER_POLL "mbarrier.try_wait"
#else
#define BITMILL_MBARRIER_POLL "mbarrier.test_wait"
#endif
  asm volatile("{ .reg .pred done; again: " BITMILL_MBARRIER_POLL
               ".parity.shared.b64 done, [%0], %1; @!done bra again; }" ::"r"(barrier),
               "r"(parity)
               : "memory");
#undef BITMILL_MBARRIER_POLL
}

// Waits for a first phase that other blocks complete by sending. SM90.
BITMILL_DEVICE void mbarrier_wait_for_cluster(Shared barrier) {
  BITMILL_SM90_ASM(
      "{ .reg .pred done; again: mbarrier.try_wait.parity.acquire.cluster.shared.b64 done, [%0], 0;"
      "  @!done bra again; }" ::"r"(barrier)
      : "memory");
}

}  // namespace bitmill::ptx
