// The grouped W8A8 kernels, which multiply quantized x by experts, and their one argument.
#pragma once

#include <span>

#include "device/pipeline/grouped_params.hpp"
#include "families/w8a8_wgmma/specs.hpp"

namespace bitmill::kernels {

// Narrow tiles are bound by memory, and gain nothing from 8-bit tensor cores.
inline constexpr auto kGroupedW8a8Shapes = std::span(kWgmmaShapes).subspan<1>();

// Sums over all of K would gain little on an expert's short rows, so they all promote.
struct GroupedW8a8Spec {
  W8a8WgmmaSpec w8a8;  // whose parts it is made of

  template <class Add>
  static constexpr void for_each(const Add& add) {
    W8a8WgmmaSpec::for_each([&](const W8a8WgmmaSpec& spec) {
      if (spec.weights.is_packed() && (spec.summing == Summing::rows || spec.summing == Summing::groups) &&
          spec.shape != kWgmmaShapes.front())
        add({spec});
    });
  }
  bool operator==(const GroupedW8a8Spec&) const = default;
};

struct GroupedW8a8Params : W8a8WgmmaParams, GroupedWork {};

}  // namespace bitmill::kernels
