// From a kernel's spec back to a problem that reaches it.
#pragma once

#include "device/decoders.hpp"
#include "families/w8a8_wgmma/specs.hpp"
#include "support/quantized.hpp"

namespace bitmill::tests {

// A format that takes this line of kDecoders. The type of its scales, and its group where there is a choice, are
// random. With `wgmma_scaled`, the groups are such that a wgmma kernel scales the weights, unless their values forbid
// it.
Format format_for(int line, Random& random, bool wgmma_scaled = false);

// A format that takes these weights' kernels, with scales along K or with one a row.
Format format_for(const kernels::ByteWeights& weights, bool has_groups, Random& random);

// The columns of one tile of its weights.
inline int64_t tile_cols_of(int decoder) { return tile_cols(kernels::kDecoders.at(decoder).codes); }

inline bitmill_dtype dtype_of(kernels::Activations activations) {
  return activations == kernels::Activations::f16 ? BITMILL_F16 : BITMILL_BF16;
}

// Such as "wgmma/w8a8/blocks/16x128".
inline std::string name_of(const kernels::W8a8WgmmaSpec& spec) {
  constexpr std::array kSummings = {"/rows/", "/rows-fast/", "/blocks/", "/groups/", "/rescaled/"};
  return std::string("wgmma/") + spec.weights.name() + kSummings.at(static_cast<int>(spec.summing)) + "16x" +
         std::to_string(spec.shape.tokens);
}

}  // namespace bitmill::tests
