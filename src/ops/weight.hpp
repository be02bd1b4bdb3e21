// A packed weight on the CPU or a GPU.
#pragma once

#include <cstddef>
#include <string>

#include "base/matrix.hpp"
#include "format/storage.hpp"
#include "ops/buffer.hpp"

namespace bitmill::ops {

struct Weight : Storage {
  // It has no values yet, and its kernels are loaded. With a null buffer, it allocates.
  Weight(const Storage& storage, int its_device, void* buffer, size_t buffer_bytes);

  [[nodiscard]] bitmill_matrix bytes() const { return byte_range(data, size(), device); }

  std::string format_name;
  int device;
  Buffer owned;  // empty when the memory is the caller's
  std::byte* data;
  bool filled = false;
};

// Such as "int4-g128 [64, 256] with float16 scales".
std::string describe(const Storage& storage);

}  // namespace bitmill::ops
