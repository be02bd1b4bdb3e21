// From a line of the table of kernels back to a problem that reaches it.
#pragma once

#include "families/table.hpp"
#include "support/quantized.hpp"

namespace bitmill::tests {

// A format that takes this decoder. The type of its scales, and its group where there is a choice, are random. With
// `tile_scaled`, the groups are such that a tile kernel scales the weights, unless their values forbid it.
Format format_for(const kernels::Decoder& decoder, Random& random, bool tile_scaled = false);

inline bitmill_dtype dtype_of(const kernels::Kernel& kernel) {
  return kernel.activations == kernels::Activations::f16 ? BITMILL_F16 : BITMILL_BF16;
}

}  // namespace bitmill::tests
