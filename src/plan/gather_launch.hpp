// The launch that gathers x for a gathered weight. It has no schedule.
#pragma once

#include "families/launch.hpp"
#include "format/storage.hpp"
#include "plan/device.hpp"

namespace bitmill::plan {

// Of the copy of x; 0 for a weight that needs none.
inline size_t gathered_bytes(const Storage& storage, int64_t m) { return m * storage.map_cols() * sizeof(uint16_t); }

// The copy, in `memory`.
inline bitmill_matrix gathered_x(const Storage& storage, const bitmill_matrix& x, void* memory) {
  return {memory, x.dtype, x.device, x.rows, storage.layout.k, storage.map_cols(), 1};
}

kernels::Launch gather_launch(const Storage& storage, const std::byte* packed, const bitmill_matrix& x, void* memory,
                              const Device& device);

}  // namespace bitmill::plan
