// Any gate with its limit, or an expert's activation. The arithmetic is here once, for the CPU and the kernels.
#pragma once

#include <cmath>

#include "format/fusions.hpp"

namespace bitmill {

struct Activation {
  Gate kind = Gate::silu;
  bool has_gate = true;
  float limit = HUGE_VALF;

  // Without a gate, `up` is 1. Comparisons keep a NaN, which min and max would drop.
  template <class T>
  [[nodiscard]] constexpr T operator()(T gate, T up) const {
    constexpr T kSharpness = 1.702;
    gate = gate > limit ? limit : gate;
    up = std::abs(up) > limit ? std::copysign(T{limit}, up) : up;
    if (kind == Gate::relu2) return (gate < 0 ? 0 : gate * gate) * up;
    const bool is_sharp = kind == Gate::gpt_oss;
    return gated(is_sharp ? Gate::silu : kind, is_sharp ? gate * kSharpness : gate,
                 is_sharp ? (up + 1) * (1 / kSharpness) : up);
  }
};

}  // namespace bitmill
