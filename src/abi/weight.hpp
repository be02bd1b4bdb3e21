// What a bitmill_weight handle is.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>
#include <memory>
#include <string>

#include "abi/buffer.hpp"
#include "base/matrix.hpp"
#include "format/storage.hpp"

struct bitmill_weight : bitmill::Storage {
  std::string format_name;
  int device = BITMILL_CPU;
  std::byte* data = nullptr;
  bitmill::Buffer owned;  // empty when the memory is the caller's
  bool filled = false;

  [[nodiscard]] bitmill_matrix bytes() const { return bitmill::byte_range(data, size(), device); }
};

namespace bitmill::api {

Storage read_spec(const bitmill_weight_spec* spec, const char* name);

// Such as "int4-g128 [64, 256] with float16 scales".
std::string describe(const Storage& storage);

bitmill_found_spec found_spec(const Storage& storage);

// Rejects a weight that was not created from that. `source` is "tensors" or "pieces".
void check_found(const bitmill_weight& weight, const Storage& found, const char* source);

// As bitmill_weight_create.
std::unique_ptr<bitmill_weight> create_weight(const Storage& storage, int device, void* buffer, size_t buffer_bytes);

// Rejects NULL, and a weight that has no values yet.
const bitmill_weight& filled_weight(const bitmill_weight* weight, const char* name);

}  // namespace bitmill::api
