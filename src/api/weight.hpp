// What a bitmill_weight handle is.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>
#include <memory>
#include <string>

#include "api/buffer.hpp"
#include "base/matrix.hpp"
#include "format/layout.hpp"

struct bitmill_weight {
  bitmill::Layout layout;
  std::string format_name;
  int device = BITMILL_CPU;
  std::byte* data = nullptr;
  bitmill::Buffer owned;  // empty when the memory is the caller's
  bool filled = false;

  [[nodiscard]] bitmill_matrix bytes() const { return bitmill::byte_range(data, layout.bytes, device); }
};

namespace bitmill::api {

Layout read_spec(const bitmill_weight_spec* spec, const char* name);

// As bitmill_weight_create.
std::unique_ptr<bitmill_weight> create_weight(const Layout& layout, int device, void* buffer, size_t buffer_bytes);

// Rejects NULL, and a weight that has no values yet.
const bitmill_weight& filled_weight(const bitmill_weight* weight, const char* name);

}  // namespace bitmill::api
