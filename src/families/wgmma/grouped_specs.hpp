// The grouped wgmma kernels, which multiply by experts, and their one argument.
#pragma once

#include "device/pipeline/grouped_params.hpp"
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

struct GroupedWgmmaParams : WgmmaParams, GroupedWork {};

}  // namespace bitmill::kernels
