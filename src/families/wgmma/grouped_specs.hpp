// The grouped wgmma kernels, which multiply by experts, and their one argument.
#pragma once

#include <span>

#include "device/pipeline/grouped_params.hpp"
#include "families/wgmma/specs.hpp"

namespace bitmill::kernels {

// Experts seldom have a heavy decoder, whose kernels take the longest to compile.
constexpr std::span<const WgmmaShape> grouped_wgmma_shapes(int decoder) {
  const std::span<const WgmmaShape> all = kWgmmaShapes;
  return kDecoders[decoder].is_heavy() ? all.subspan(1, 1) : all;
}

struct GroupedWgmmaSpec {
  WgmmaSpec wgmma;  // whose parts it is made of

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for_each_decoder(Tier::experts, [&](int decoder, Activations activations) {
      for (const WgmmaShape& shape : grouped_wgmma_shapes(decoder)) add({{decoder, activations, shape}});
    });
  }
  bool operator==(const GroupedWgmmaSpec&) const = default;
};

struct GroupedWgmmaParams : WgmmaParams, GroupedWork {};

}  // namespace bitmill::kernels
