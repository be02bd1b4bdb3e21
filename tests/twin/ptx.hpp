// The host twin of src/kernels/ptx/, whose files say what each function does. Most are defined out of line, which
// keeps the kernels quick to compile.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "kernels/ptx/types.hpp"

#define BITMILL_DEVICE inline
#define BITMILL_KERNEL(registers)
#define BITMILL_UNROLL
#define BITMILL_NO_UNROLL

namespace bitmill::twin {

// Each ends the launch unless the running thread may make this access, which is aligned to its size.
void check_global_read(const void* from, size_t bytes);
void check_global_write(const void* to, size_t bytes);
void read_shared(void* to, ptx::Shared from, uint32_t bytes);

}  // namespace bitmill::twin

namespace bitmill::ptx {

// threads.cuh
constexpr int kCodeTarget = 0;  // one build serves every pose
bool has_sm90();
Index thread_index();
Index block_index();
uint32_t warp_uniform(uint32_t value);
template <class T>
void pin(T& /*value*/) {}
uint32_t lane_index();
bool elect_one();
void sync_warp();
void sync_block();
void cluster_arrive_relaxed();
void cluster_wait();
void wait_for_previous_kernel();
inline void let_next_kernel_start() {}

// memory.cuh
Shared shared_start();
void prefetch_l2(const void* address);
void load_shared_x4(Array<uint32_t, 4>& to, Shared from);
void store_shared_x4(Shared to, const Array<uint32_t, 4>& from);
void load_matrices_x4(Array<uint32_t, 4>& to, Shared row);

template <class T>
T load_global(const T* from) {
  twin::check_global_read(from, sizeof(T));
  return *from;
}

template <class T>
void store_global(T* to, T value) {
  twin::check_global_write(to, sizeof(T));
  *to = value;
}

template <class T>
uint32_t load_shared(Shared from) {
  T value;
  twin::read_shared(&value, from, sizeof(T));
  return value;
}

// copies.cuh
void copy_async(Shared to, const void* from);
void mbarrier_init(Shared barrier, uint32_t arrivals);
void fence_mbarrier_init();
void mbarrier_arrive_after_copies(Shared barrier);
void mbarrier_arrive_expecting(Shared barrier, uint32_t bytes);
void copy_bulk(Shared to, const void* from, uint32_t bytes, Shared barrier);
void copy_bulk_once(Shared to, const void* from, uint32_t bytes, Shared barrier);
void send_x4(uint32_t rank, Shared to, const Array<uint32_t, 4>& from, Shared barrier);
void mbarrier_wait(Shared barrier, uint32_t parity);
inline void mbarrier_wait_for_cluster(Shared barrier) { mbarrier_wait(barrier, 0); }

// arithmetic.cuh
inline float float_from_bits(uint32_t bits) { return std::bit_cast<float>(bits); }
inline uint32_t bits_of_float(float value) { return std::bit_cast<uint32_t>(value); }
inline uint32_t mask_and_flip(uint32_t a, uint32_t mask, uint32_t flip) { return (a & mask) ^ flip; }
inline uint32_t select_bits(uint32_t a, uint32_t b, uint32_t mask) { return (a & mask) | (b & ~mask); }
uint32_t pick_bytes(uint32_t a, uint32_t b, uint32_t picks);
float multiply_add(float a, float b, float c);

template <int Half>
uint32_t repeat_half(uint32_t pair) {
  return (pair >> (16 * Half) & 0xffff) * 0x10001;
}

uint32_t multiply_add_bf16_pairs(uint32_t a, uint32_t b, uint32_t c);
template <class T>
uint32_t subtract_pairs(uint32_t a, uint32_t b);
template <class T>
uint32_t multiply_pairs(uint32_t a, uint32_t b);
template <class T>
float widen(uint16_t bits);
template <class T>
uint16_t narrow(float value);
template <class T>
void mma(Array<float, 4>& c, const Array<uint32_t, 4>& a, uint32_t b0, uint32_t b1);

}  // namespace bitmill::ptx
