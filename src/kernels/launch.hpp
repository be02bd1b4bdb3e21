// A kernel launch as plain data.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/stream/params.hpp"

namespace bitmill::kernels {

struct Launch {
  int kernel = 0;  // its index in the table
  std::array<uint32_t, 3> grid{1, 1, 1}, block{1, 1, 1};
  uint32_t cluster_y = 1;  // blocks per cluster, along the grid's y
  uint32_t shared_bytes = 0;
  bool dependent = false;   // may start before the stream's previous kernel has ended
  size_t weight_bytes = 0;  // from params.weight.codes on: all that it may read until then
  StreamParams params{};
};

using Entry = void (*)(StreamParams);

// The compiled code for a line of the table.
Entry entry(int kernel);

}  // namespace bitmill::kernels
