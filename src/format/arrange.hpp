// Finds a storage for inputs whose groups may be of any size and in any order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "format/storage.hpp"

namespace bitmill {

struct Arrangement {
  Storage storage;
  std::vector<int32_t> map{};  // empty unless the storage gathers

  // A group's first column is never padding.
  [[nodiscard]] int64_t first_input(int64_t group) const {
    const int64_t col = group * storage.layout.group;
    return map.empty() ? col : map[col];
  }
};

// Labels count from 0, and inputs with the same one share their scale. The format's group may become smaller, which
// repeats scales.
Arrangement arrange(Format format, int64_t n, std::span<const int32_t> labels);

}  // namespace bitmill
