// The grouped W8A8 kernels, which multiply quantized x by FP8 experts, and their one argument.
#pragma once

#include <span>

#include "device/pipeline/grouped_params.hpp"
#include "families/w8a8_wgmma/specs.hpp"

namespace bitmill::kernels {

// Narrow tiles are bound by memory, and gain nothing from FP8 tensor cores.
inline constexpr auto kGroupedW8a8Shapes = std::span(kWgmmaShapes).subspan<1>();

// They apply scales at every stage, which also serves scales that are the same for all of K.
struct GroupedW8a8Spec {
  W8a8WgmmaSpec w8a8;  // whose parts it is made of

  static constexpr GroupedW8a8Spec of(const WgmmaShape& shape, Activations output) {
    return {{Summing::groups, true, shape, output}};
  }
  template <class Add>
  static constexpr void for_each(const Add& add) {
    for (const WgmmaShape& shape : kGroupedW8a8Shapes) {
      for (const Activations output : kActivations) add(of(shape, output));
    }
  }
  bool operator==(const GroupedW8a8Spec&) const = default;
};

struct GroupedW8a8Params : W8a8WgmmaParams, GroupedWork {};

}  // namespace bitmill::kernels
