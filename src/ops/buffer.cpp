#include "ops/buffer.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"
#include "cuda/gpu.hpp"

namespace bitmill {
namespace {

constexpr size_t kAlignment = 256;
constexpr size_t kHugePageBytes = size_t{2} << 20;
constexpr size_t kAddressSpaceBytes = size_t{1} << 47;

void* allocate_on_host(size_t bytes) {
  const bool large = bytes >= 2 * kHugePageBytes;
  void* data = nullptr;
  if (bytes > kAddressSpaceBytes || posix_memalign(&data, large ? kHugePageBytes : kAlignment, bytes) != 0) {
    fail(BITMILL_OUT_OF_MEMORY, "out of host memory when allocating ", bytes, " bytes; free some, or ask for less");
  }
  // Only a hint. It saves most of the page faults of packing and the TLB misses of a product.
  if (large) madvise(data, bytes, MADV_HUGEPAGE);
  return data;
}

}  // namespace

void check_device(int device, const char* name) {
  if (device < BITMILL_CPU) reject(name, " is ", device, "; pass BITMILL_CPU or a CUDA ordinal");
  if (device != BITMILL_CPU) gpu::describe(device);
}

std::byte* allocate(int device, size_t bytes) {
  check_device(device, "device");
  if (bytes == 0) return nullptr;
  return static_cast<std::byte*>(device == BITMILL_CPU ? allocate_on_host(bytes) : gpu::allocate(device, bytes));
}

void copy_bytes(int device, void* to, const void* from, size_t bytes, void* stream) {
  if (device == BITMILL_CPU) {
    std::memmove(to, from, bytes);
  } else {
    gpu::copy(device, to, from, bytes, stream);
  }
}

void release(int device, void* data) noexcept {
  if (data == nullptr) return;
  if (device == BITMILL_CPU) {
    std::free(data);
  } else {
    gpu::release(device, data);
  }
}

}  // namespace bitmill
