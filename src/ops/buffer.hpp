// Memory on the CPU or a GPU.
#pragma once

#include <cstddef>
#include <memory>

#include "base/matrix.hpp"

namespace bitmill {

// Rejects a number that names no device, and fails for a GPU that cannot be used.
void check_device(int device, const char* name);

// The memory is 256-byte aligned and has any content. Zero bytes give null.
std::byte* allocate(int device, size_t bytes);
void release(int device, void* data) noexcept;

// After the stream's earlier work, and returns once the bytes have arrived. `device` is BITMILL_CPU if both ends are.
void copy_bytes(int device, void* to, const void* from, size_t bytes, void* stream);

// The owner of one allocation.
class Buffer {
 public:
  Buffer() : Buffer(BITMILL_CPU, 0) {}
  Buffer(int device, size_t bytes) : data_(allocate(device, bytes), Release{device, bytes}) {}

  [[nodiscard]] std::byte* data() const { return data_.get(); }
  [[nodiscard]] size_t size() const { return data_ ? data_.get_deleter().bytes : 0; }
  [[nodiscard]] bitmill_matrix bytes() const { return byte_range(data(), size(), data_.get_deleter().device); }

 private:
  struct Release {
    int device;
    size_t bytes;
    void operator()(std::byte* data) const { release(device, data); }
  };
  std::unique_ptr<std::byte, Release> data_;
};

}  // namespace bitmill
