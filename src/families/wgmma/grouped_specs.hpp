// The grouped wgmma kernels, which multiply by experts, and their one argument.
#pragma once

#include <array>

#include "device/pairs.hpp"
#include "families/wgmma/specs.hpp"

namespace bitmill::kernels {

inline constexpr std::array kGroupedWgmmaShapes = {kWgmmaShapes[0], kWgmmaShapes[1]};

struct GroupedWgmmaSpec {
  WgmmaSpec wgmma;  // whose parts it is made of

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for_each_decoder([&](int decoder, Activations activations) {
      for (const WgmmaShape& shape : kGroupedWgmmaShapes) add({{decoder, activations, shape}});
    });
  }
  bool operator==(const GroupedWgmmaSpec&) const = default;
};

// The work's tiles count every slot, with its rows fastest.
struct GroupedWgmmaParams : WgmmaParams {
  ExpertProduct experts;
  Strided<const uint16_t> x;  // of the up product. All its rows are whole, aligned vectors
};

}  // namespace bitmill::kernels
