// What a layer's scales, zero points and group indices say, once they are in host memory.
#pragma once

#include <bitmill/layouts.h>

#include <cstdint>
#include <vector>

#include "format/arrange.hpp"
#include "format/import/layer.hpp"

namespace bitmill::layouts {

struct Findings {
  std::vector<int32_t> groups;  // of each input
  std::vector<uint8_t> zeros;  // the true integer zero points, [N, groups]; empty if there are none, or they are floats
  Arrangement arrangement;     // of the weight that holds the tensors exactly
};

// Rejects values that contradict the layer.
Findings check_values(const Layer& layer, const bitmill_tensors& tensors);

}  // namespace bitmill::layouts
