#include "tune/copies.hpp"

#include <algorithm>

#include "base/integers.hpp"

namespace bitmill::tune {
namespace {

constexpr size_t kCopyAlignment = 256;

}  // namespace

Copies::Copies(int device, size_t bytes_each, size_t cold_bytes, size_t min_bytes)
    : stride(round_up(bytes_each, kCopyAlignment)),
      count(static_cast<int64_t>(cdiv(cold_bytes, stride))),
      memory(device, std::max(count * stride, round_up(min_bytes, kCopyAlignment))) {}

std::byte* Copies::at(int64_t index) const { return memory.data() + (index % count + count) % count * stride; }

// Doubles the filled part each time, so that thousands of small copies take few transfers.
void repeat(int device, std::byte* data, size_t period, size_t bytes, void* stream) {
  for (size_t filled = period; filled < bytes; filled *= 2) {
    succeed(bitmill_copy(data + filled, device, data, device, std::min(filled, bytes - filled), stream));
  }
}

}  // namespace bitmill::tune
