// Memory that is filled with copies of its start.
#pragma once

#include <bitmill/bitmill.h>

#include "abi/buffer.hpp"
#include "base/error.hpp"

namespace bitmill::tune {

inline void succeed(bitmill_status status) {
  if (status != BITMILL_OK) fail(status, bitmill_last_error());
}

// Copies of some weights side by side, so many that each has left the caches when its turn comes again.
struct Copies {
  // The memory is not yet filled. It holds at least `min_bytes`, though only the copies that are needed take turns.
  Copies(int device, size_t bytes_each, size_t cold_bytes, size_t min_bytes);

  [[nodiscard]] std::byte* at(int64_t index) const;

  size_t stride;
  int64_t count;
  Buffer memory;
};

// Repeats the first `period` bytes up to `bytes`.
void repeat(int device, std::byte* data, size_t period, size_t bytes, void* stream);

}  // namespace bitmill::tune
