// The host emulator of src/device/ptx/, whose files say what each function does. Most are defined out of line, which
// keeps the kernels quick to compile.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "device/ptx/types.hpp"

#define BITMILL_DEVICE inline
#define BITMILL_KERNEL(registers)
#define BITMILL_WARPGROUP_KERNEL(threads)
#define BITMILL_GRID_CONSTANT
#define BITMILL_UNROLL
#define BITMILL_NO_UNROLL

namespace bitmill::emulator {

// Each ends the launch unless the running thread may make this access, which is aligned to its size.
void check_global_read(const void* from, size_t bytes);
void check_global_write(const void* to, size_t bytes);
void read_shared(void* to, ptx::Shared from, uint32_t bytes);

// What the templates of warpgroups.cuh come down to.
enum class Factors : uint8_t { f16, bf16, e4m3, int8 };
void release_registers(uint32_t registers);
void claim_registers(uint32_t registers);
void wait_for_products(uint32_t running);
void issue_product(Factors factors, bool in_registers, uint32_t tokens, void* sums, const ptx::Array<uint32_t, 4>& a,
                   uint32_t b, bool accumulate);
template <class Sum>
constexpr Factors kBytesOf = std::is_same_v<Sum, float> ? Factors::e4m3 : Factors::int8;

}  // namespace bitmill::emulator

namespace bitmill::ptx {

// ptx.cuh. The entry takes the address of the kernel's argument.
template <class Params>
void call_with(void (*kernel)(Params), const void* params) {
  kernel(*static_cast<const Params*>(params));
}
template <auto Kernel>
auto entry_of() {
  return reinterpret_cast<void (*)()>(+[](const void* params) { call_with(Kernel, params); });
}

// threads.cuh
constexpr int kCodeTarget = 0;  // one build serves every emulated device
constexpr bool kHasWgmma = true;
bool has_sm90();
Index thread_index();
Index block_index();
uint32_t warp_uniform(uint32_t value);
uint32_t exchange_lanes(uint32_t value, uint32_t mask);
inline float exchange_floats(float value, uint32_t mask) {
  return std::bit_cast<float>(exchange_lanes(std::bit_cast<uint32_t>(value), mask));
}
inline uint32_t max_over_lanes(uint32_t value) {
  for (uint32_t mask = 1; mask < 32; mask *= 2) value = std::max(value, exchange_lanes(value, mask));
  return value;
}
inline uint32_t total_over_lanes(uint32_t value) {
  for (uint32_t mask = 1; mask < 32; mask *= 2) value += exchange_lanes(value, mask);
  return value;
}
template <class T>
void pin(T& /*value*/) {}
uint32_t lane_index();
bool elect_one();
void sync_warp();
void sync_block();
void cluster_arrive_relaxed();
void cluster_wait();
void wait_for_previous_kernel();
inline void wait_for_previous_kernel_if(bool wanted) {
  if (wanted) wait_for_previous_kernel();
}
inline void let_next_kernel_start() {}

// memory.cuh
Shared shared_start();
void load_global_x4(Array<uint32_t, 4>& to, const void* from);
void store_global_x4(void* to, const Array<uint32_t, 4>& from);
void prefetch_l2(const void* address);
float load_shared_float(Shared from);
void store_shared_float(Shared to, float value);
uint32_t add_shared(Shared to, uint32_t value);
void load_shared_x4(Array<uint32_t, 4>& to, Shared from);
void store_shared_x4(Shared to, const Array<uint32_t, 4>& from);
void load_matrices_x4(Array<uint32_t, 4>& to, Shared row);
void load_matrices_x4_transposed(Array<uint32_t, 4>& to, Shared row);
void store_matrices_x4(Shared row, const Array<uint32_t, 4>& from);
void store_matrices_x4_transposed(Shared row, const Array<uint32_t, 4>& from);

template <class T>
T load_global(const T* from) {
  emulator::check_global_read(from, sizeof(T));
  return *from;
}

template <class T>
void store_global(T* to, T value) {
  emulator::check_global_write(to, sizeof(T));
  *to = value;
}

template <class T>
uint32_t load_shared(Shared from) {
  T value;
  emulator::read_shared(&value, from, sizeof(T));
  return value;
}

inline void load_shared_x2(Array<uint32_t, 2>& to, Shared from) { emulator::read_shared(to, from, sizeof(to)); }

// copies.cuh
void copy_async(Shared to, const void* from);
inline void copy_async_if(bool wanted, Shared to, const void* from) {
  if (wanted) copy_async(to, from);
}
void copy_async_or_zeros(bool exists, Shared to, const void* from);
void copy_async_word(Shared to, const void* from);
void mbarrier_init(Shared barrier, uint32_t arrivals);
void fence_mbarrier_init();
inline void fence_bulk_copies() {}  // the emulator has one order for all accesses
void mbarrier_arrive(Shared barrier);
void mbarrier_arrive_in_block(uint32_t rank, Shared barrier);
void mbarrier_arrive_after_copies(Shared barrier);
void mbarrier_arrive_expecting(Shared barrier, uint32_t bytes);
void copy_bulk(Shared to, const void* from, uint32_t bytes, Shared barrier);
void copy_bulk_once(Shared to, const void* from, uint32_t bytes, Shared barrier);
inline void copy_bulk(Shared to, const void* from, uint32_t bytes, Shared barrier, uint64_t /*policy*/) {
  copy_bulk(to, from, bytes, barrier);
}
void tma_load(Shared to, const TensorMap& map, uint32_t byte, uint32_t row, Shared barrier);
void tma_load_once(Shared to, const TensorMap& map, uint32_t byte, uint32_t row, Shared barrier);
void tma_load_multicast(Shared to, const TensorMap& map, uint32_t byte, uint32_t row, Shared barrier);
void tma_prefetch(const TensorMap& map, uint32_t byte, uint32_t row);
void prefetch_map(const TensorMap& map);
void send_x4(uint32_t rank, Shared to, const Array<uint32_t, 4>& from, Shared barrier);
void send_float(uint32_t rank, Shared to, float value, Shared barrier);
void mbarrier_wait(Shared barrier, uint32_t parity);
inline void mbarrier_wait_for_cluster(Shared barrier) { mbarrier_wait(barrier, 0); }

// arithmetic.cuh
inline float float_from_bits(uint32_t bits) { return std::bit_cast<float>(bits); }
inline uint32_t bits_of_float(float value) { return std::bit_cast<uint32_t>(value); }
inline uint32_t mask_and_flip(uint32_t a, uint32_t mask, uint32_t flip) { return (a & mask) ^ flip; }
inline uint32_t select_bits(uint32_t a, uint32_t b, uint32_t mask) { return (a & mask) | (b & ~mask); }
uint32_t pick_bytes(uint32_t a, uint32_t b, uint32_t picks);
inline uint32_t byte_distances(uint32_t a, uint32_t b) {
  uint32_t result = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const auto [least, most] = std::minmax({a >> shift & 0xff, b >> shift & 0xff});
    result |= (most - least) << shift;
  }
  return result;
}
uint32_t narrow_int8_pair(float low, float high);
void mma_int8(Array<uint32_t, 4>& c, const Array<uint32_t, 4>& a, uint32_t b0, uint32_t b1);
inline uint32_t widen_signed_bytes(uint32_t word, int i) {
  const uint32_t bytes = word >> 8 * i & 0x00ff00ff;
  return bytes | (bytes & 0x00800080) * 0x1fe;
}
float multiply_add(float a, float b, float c);
inline bool has_e4m3_conversions() { return has_sm90(); }  // so the emulated L40S tests the conversions by hand
void widen_e4m3_pairs(Array<uint32_t, 2>& pairs, uint32_t codes);
uint16_t narrow_e4m3_pair(float low, float high);

template <int Half>
uint32_t repeat_half(uint32_t pair) {
  return (pair >> (16 * Half) & 0xffff) * 0x10001;
}

template <class T>
uint32_t multiply_add_pairs(uint32_t a, uint32_t b, uint32_t c);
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

template <class T>
uint32_t narrow_pair(float low, float high) {
  return narrow<T>(low) | uint32_t{narrow<T>(high)} << 16;
}

// warpgroups.cuh
void warpgroup_fence();
void warpgroup_commit();
inline uint32_t smem_operand(Shared box) { return box >> 4 & 0x3fff; }

template <int Registers>
void release_registers() {
  emulator::release_registers(Registers);
}

template <int Registers>
void claim_registers() {
  emulator::claim_registers(Registers);
}

template <int Running>
void warpgroup_wait() {
  emulator::wait_for_products(Running);
}

template <class T, int Tokens, int Accumulators>
void wgmma(Array<float, Accumulators>& sums, const Array<uint32_t, 4>& a, uint32_t b) {
  static_assert(Tokens % 16 == 0 && Tokens <= 2 * Accumulators);
  emulator::issue_product(std::is_same_v<T, F16> ? emulator::Factors::f16 : emulator::Factors::bf16, true, Tokens, sums,
                          a, b, true);
}

template <int Tokens, class Sum, int Accumulators>
void wgmma_8_bit(Array<Sum, Accumulators>& sums, uint32_t a, uint32_t b, bool accumulate) {
  static_assert(Tokens % 16 == 0 && Tokens <= 2 * Accumulators);
  emulator::issue_product(emulator::kBytesOf<Sum>, false, Tokens, sums, {a, 0, 0, 0}, b, accumulate);
}

template <int Tokens, class Sum, int Accumulators>
void wgmma_8_bit(Array<Sum, Accumulators>& sums, const Array<uint32_t, 4>& a, uint32_t b, bool accumulate) {
  static_assert(Tokens % 16 == 0 && Tokens <= 2 * Accumulators);
  emulator::issue_product(emulator::kBytesOf<Sum>, true, Tokens, sums, a, b, accumulate);
}

}  // namespace bitmill::ptx
