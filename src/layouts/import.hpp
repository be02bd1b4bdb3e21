// A checkpoint's tensors, checked and in host memory, into the packed layout.
#pragma once

#include <cstddef>

#include "layouts/values.hpp"

namespace bitmill::layouts {

// `codes` is scratch for N * K bytes.
void import_layer(const Layer& layer, const bitmill_tensors& tensors, const Findings& findings, uint8_t* codes,
                  std::byte* packed);

}  // namespace bitmill::layouts
