// What the arguments of the grouped wgmma kernels, which multiply by experts, have beside a dense kernel's.
#pragma once

#include <concepts>
#include <cstddef>

#include "device/pairs.hpp"

namespace bitmill::kernels {

// The work's tiles then count every slot, with its rows fastest.
struct GroupedWork {
  ExpertProduct experts;
  // Of the up product. Its rows are whole, aligned vectors, and it spans fewer than 2^32 of those.
  const std::byte* x;
  uint32_t x_row_vectors, x_row_bytes;  // from one row to the next, and in a row
};

template <class Params>
concept Grouped = std::derived_from<Params, GroupedWork>;

}  // namespace bitmill::kernels
