// Memory on the CPU or a GPU.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>
#include <utility>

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
  Buffer() = default;
  Buffer(int device, size_t bytes) : device_(device), data_(allocate(device, bytes)), size_(bytes) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    if (this == &other) return *this;
    release(device_, data_);
    device_ = other.device_;
    data_ = std::exchange(other.data_, nullptr);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~Buffer() { release(device_, data_); }

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  int device_ = BITMILL_CPU;
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace bitmill
