// Loads and stores. Every address is aligned to the size of the access.
#pragma once

#include "device/ptx/threads.cuh"

namespace bitmill::ptx {

// The start of the block's dynamic shared memory, 128-byte aligned.
BITMILL_DEVICE Shared shared_start() {
  extern __shared__ __align__(128) unsigned char dynamic_shared[];
  return static_cast<Shared>(__cvta_generic_to_shared(dynamic_shared));
}

template <class T>
BITMILL_DEVICE T load_global(const T* from) {
  __builtin_assume(__isGlobal(from));
  return *from;
}

BITMILL_DEVICE void load_global_x4(Array<uint32_t, 4>& to, const void* from) {
  const uint4 value = load_global(static_cast<const uint4*>(from));
  to[0] = value.x, to[1] = value.y, to[2] = value.z, to[3] = value.w;
}

template <class T>
BITMILL_DEVICE void store_global(T* to, T value) {
  __builtin_assume(__isGlobal(to));
  *to = value;
}

BITMILL_DEVICE void store_global_x4(void* to, const Array<uint32_t, 4>& from) {
  store_global(static_cast<uint4*>(to), {from[0], from[1], from[2], from[3]});
}

// A hint, with no effect on results. The address must still be valid.
BITMILL_DEVICE void prefetch_l2(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

// T is uint8_t, uint16_t or uint32_t.
template <class T>
BITMILL_DEVICE uint32_t load_shared(Shared from) {
  return *static_cast<const T*>(__cvta_shared_to_generic(from));
}

BITMILL_DEVICE float load_shared_float(Shared from) { return __uint_as_float(load_shared<uint32_t>(from)); }
BITMILL_DEVICE void store_shared_float(Shared to, float value) {
  *static_cast<float*>(__cvta_shared_to_generic(to)) = value;
}

// Atomic. It returns the word as it was.
BITMILL_DEVICE uint32_t add_shared(Shared to, uint32_t value) {
  return atomicAdd(static_cast<uint32_t*>(__cvta_shared_to_generic(to)), value);
}

BITMILL_DEVICE void load_shared_x2(Array<uint32_t, 2>& to, Shared from) {
  const uint2 value = *static_cast<const uint2*>(__cvta_shared_to_generic(from));
  to[0] = value.x, to[1] = value.y;
}

BITMILL_DEVICE void load_shared_x4(Array<uint32_t, 4>& to, Shared from) {
  const uint4 value = *static_cast<const uint4*>(__cvta_shared_to_generic(from));
  to[0] = value.x, to[1] = value.y, to[2] = value.z, to[3] = value.w;
}

BITMILL_DEVICE void store_shared_x4(Shared to, const Array<uint32_t, 4>& from) {
  *static_cast<uint4*>(__cvta_shared_to_generic(to)) = {from[0], from[1], from[2], from[3]};
}

// The warp loads four 8x8 matrices of 16-bit values. Lane 8i + r gives the address of row r of matrix i, and lane
// 4r + t receives columns 2t and 2t + 1 of row r of each.
BITMILL_DEVICE void load_matrices_x4(Array<uint32_t, 4>& to, Shared row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(row)
               : "memory");
}

// The same, transposed: lane 4c + t receives rows 2t and 2t + 1 of column c of each matrix.
BITMILL_DEVICE void load_matrices_x4_transposed(Array<uint32_t, 4>& to, Shared row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(row)
               : "memory");
}

// The reverse of each. SM90.
BITMILL_DEVICE void store_matrices_x4(Shared row, const Array<uint32_t, 4>& from) {
  BITMILL_SM90_ASM("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(from[0]),
                   "r"(from[1]), "r"(from[2]), "r"(from[3])
                   : "memory");
}

BITMILL_DEVICE void store_matrices_x4_transposed(Shared row, const Array<uint32_t, 4>& from) {
  BITMILL_SM90_ASM("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(from[0]),
                   "r"(from[1]), "r"(from[2]), "r"(from[3])
                   : "memory");
}

}  // namespace bitmill::ptx
