// Finds a storage for inputs whose groups may be of any size and in any order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "format/storage.hpp"

namespace bitmill {

struct Arrangement {
  Storage storage;
  std::vector<int32_t> map;  // also where the storage needs none

  // A group's first column is never padding.
  [[nodiscard]] int32_t first_input(int64_t group) const { return map[group * storage.layout.group]; }
};

// Inputs with the same label share their scale. The format's group may become smaller, which repeats scales.
Arrangement arrange(Format format, int64_t n, std::span<const int32_t> labels);

}  // namespace bitmill
