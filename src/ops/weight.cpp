#include "ops/weight.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "cuda/gpu.hpp"
#include "format/scales.hpp"
#include "ops/product.hpp"

namespace bitmill::ops {
namespace {

// Listing a weight's kernels takes as long as packing a small one, and a model's experts are thousands of a few kinds.
void load_kernels_once(int device, const Layout& layout) {
  thread_local std::array<std::pair<int, Layout>, 8> recent{};
  thread_local size_t next = 0;
  const std::pair kind(device, layout);
  if (std::ranges::find(recent, kind) != recent.end()) return;
  load_kernels(device, plan::Operation::matmul, layout);
  recent[next++ % recent.size()] = kind;
}

}  // namespace

Weight::Weight(const Storage& storage, int its_device, void* buffer, size_t buffer_bytes)
    : Storage(storage),
      format_name(bitmill::format_name(layout.format)),
      device(its_device),
      owned(device, buffer == nullptr ? size() : 0),
      data(buffer == nullptr ? owned.data() : static_cast<std::byte*>(buffer)) {
  constexpr size_t kAlignment = 16;
  if (buffer != nullptr && buffer_bytes < size()) {
    reject("buffer_bytes is ", buffer_bytes, " but the weight needs ", size(),
           "; size the buffer with bitmill_weight_bytes");
  }
  if (reinterpret_cast<uintptr_t>(buffer) % kAlignment != 0) {
    reject("buffer is at ", buffer, "; it must be aligned to ", kAlignment, " bytes");
  }
  if (device == BITMILL_CPU) return;
  if (buffer != nullptr) gpu::check_pointer(device, buffer, "buffer");
  load_kernels_once(device, layout);
}

std::string describe(const Storage& storage) {
  const Format& format = storage.layout.format;
  std::string words = text(format_name(format), " [", storage.layout.n, ", ", storage.k(), "]");
  if (!format.is_dense()) words += text(" with ", dtype_name(scale_dtype(format.scales)), " scales");
  if (format.zeros != Zeros::none) words += text(" and ", dtype_name(zero_dtype(format)), " zeros");
  return words + (storage.gathers() ? text(", gathered to ", storage.gathered_k(), " columns") : "");
}

}  // namespace bitmill::ops
