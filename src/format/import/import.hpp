// A checkpoint's tensors, checked and in host memory, into the packed layout.
#pragma once

#include <cstddef>

#include "format/import/values.hpp"

namespace bitmill::layouts {

void import_layer(const Layer& layer, const bitmill_tensors& tensors, const Findings& findings, std::byte* packed);

}  // namespace bitmill::layouts
