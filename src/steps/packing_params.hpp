// The argument of the kernel that runs one pass of packing.
#pragma once

#include <cstdint>

#include "format/packing/worker.hpp"

namespace bitmill::kernels {

constexpr uint32_t kPackingThreads = 128;
constexpr int kPackingRegisters = 128;

template <class Pass>
struct PackingParams {
  Pass pass;
  packing::Extent extent;
  uint32_t band_blocks;
  uint32_t* verdict;  // holds `ticket` once a value is known to be bad
  uint32_t ticket;
  bool dry;  // it only looks for faults
};

}  // namespace bitmill::kernels
