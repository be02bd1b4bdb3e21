// Copies between the host and the GPUs, for the calls that fill a weight or read it back.
#pragma once

#include <cstddef>
#include <list>
#include <utility>

#include "base/matrix.hpp"
#include "cuda/gpu.hpp"
#include "ops/buffer.hpp"
#include "ops/weight.hpp"

namespace bitmill::ops {

// The copies of one call. The caller's stream belongs to the first GPU that the call names, starting with the
// weight's; any other GPU uses its default stream.
class Transfers {
 public:
  Transfers(int weight_device, void* stream) : stream_device_(weight_device), stream_(stream) {
    // Waits now, since the stream's work may also be writing a source in host memory.
    if (weight_device != BITMILL_CPU) gpu::synchronize(weight_device, stream);
  }

  // `device` is the side that is not the host, or BITMILL_CPU.
  void copy(int device, void* to, const void* from, size_t bytes) {
    if (stream_device_ == BITMILL_CPU) stream_device_ = device;
    copy_bytes(device, to, from, bytes, device == stream_device_ ? stream_ : nullptr);
  }

  // The matrix itself, or a copy of its span that lives as long as this object. Null stays null.
  const bitmill_matrix* on_host(const bitmill_matrix* matrix, const char* name) {
    if (matrix == nullptr || matrix->device == BITMILL_CPU) return matrix;
    gpu::check_pointer(matrix->device, matrix->data, name);
    auto& [view, buffer] = copies_.emplace_back(*matrix, Buffer(BITMILL_CPU, span_bytes(*matrix)));
    copy(matrix->device, buffer.data(), matrix->data, buffer.size());
    view.data = buffer.data();
    view.device = BITMILL_CPU;
    return &view;
  }

  // The same for a weight's bytes.
  const std::byte* on_host(const Weight& weight) {
    const bitmill_matrix bytes = weight.bytes();
    return static_cast<const std::byte*>(on_host(&bytes, "weight")->data);
  }

  [[nodiscard]] void* stream() const { return stream_; }

 private:
  int stream_device_;
  void* stream_;
  std::list<std::pair<bitmill_matrix, Buffer>> copies_;
};

}  // namespace bitmill::ops
