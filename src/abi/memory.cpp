// The C ABI's memory and thread functions.

#include <cstddef>

#include "abi/boundary.hpp"
#include "base/threads.hpp"
#include "cuda/gpu.hpp"
#include "ops/buffer.hpp"

using bitmill::check_device;
using bitmill::abi::guarded;
using bitmill::abi::required;
namespace gpu = bitmill::gpu;

namespace {

void check_memory(const void* data, int device, const char* name) {
  required(static_cast<const std::byte*>(data), name);
  if (device != BITMILL_CPU) gpu::check_pointer(device, data, name);
}

}  // namespace

bitmill_status bitmill_allocate(int32_t device, size_t bytes, void** data) {
  return guarded([&] {
    required(data, "data") = nullptr;
    *data = bitmill::allocate(device, bytes);
  });
}

void bitmill_free(int32_t device, void* data) { bitmill::release(device, data); }

bitmill_status bitmill_copy(void* to, int32_t to_device, const void* from, int32_t from_device, size_t bytes,
                            void* stream) {
  return guarded([&] {
    check_device(to_device, "to_device");
    check_device(from_device, "from_device");
    if (bytes == 0) return;
    check_memory(to, to_device, "to");
    check_memory(from, from_device, "from");
    bitmill::copy_bytes(to_device == BITMILL_CPU ? from_device : to_device, to, from, bytes, stream);
  });
}

bitmill_status bitmill_synchronize(int32_t device, void* stream) {
  return guarded([&] {
    check_device(device, "device");
    if (device != BITMILL_CPU) gpu::synchronize(device, stream);
  });
}

bitmill_status bitmill_set_threads(int32_t threads) {
  return guarded([&] { bitmill::set_threads(threads); });
}

int32_t bitmill_get_threads() { return bitmill::thread_count(); }
