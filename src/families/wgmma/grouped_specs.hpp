// The grouped wgmma kernels, which multiply by experts, and their one argument.
#pragma once

#include "device/pairs.hpp"
#include "families/wgmma/specs.hpp"

namespace bitmill::kernels {

struct GroupedWgmmaSpec {
  WgmmaSpec wgmma;  // whose parts it is made of

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for_each_decoder([&](int decoder, Activations activations) {
      for (const WgmmaShape& shape : kWgmmaShapes) add({{decoder, activations, shape}});
    });
  }
  bool operator==(const GroupedWgmmaSpec&) const = default;
};

// The work's tiles count every slot, with its rows fastest.
struct GroupedWgmmaParams : WgmmaParams {
  ExpertProduct experts;
  // Of the up product. Its rows are whole, aligned vectors, and it spans fewer than 2^32 of those.
  const std::byte* x;
  uint32_t x_row_vectors;
};

}  // namespace bitmill::kernels
