// The width of a warpgroup's product is part of the instruction. A branch lets one kernel have several.
#pragma once

#include <type_traits>

#include "device/pipeline/shapes.hpp"
#include "device/ptx/ptx.cuh"

namespace bitmill::kernels {

template <WgmmaShape Shape>
struct ShapeConfig {
  static constexpr int kTokenStep = Shape.step, kNarrowest = Shape.narrowest();
  static constexpr uint32_t kWarpgroups = Shape.warpgroups;
  static constexpr int kMultiplierRegisters = Shape.multiplier_registers, kLoaderRegisters = Shape.loader_registers;
  static constexpr int kBoundThreads = Shape.bound_threads();
  // Lane 4g + t holds rows g (elements 0, 1) and g + 8 (2, 3) for tokens 2t and 2t + 1, then the same 8 tokens on.
  using Accumulators = ptx::Array<float, Shape.tokens / 2>;
};

// Calls visit with the narrowest width that covers `tokens`, as a std::integral_constant.
template <int Most, int Step, int Least = Most - 3 * Step, class Visit>
BITMILL_DEVICE void with_width(uint32_t tokens, const Visit& visit) {
  constexpr int kSplit = Most - Least > 3 * Step ? Most - 4 * Step : Most - Step;
  if constexpr (Most == Least) {
    visit(std::integral_constant<int, Most>{});
  } else if (tokens > kSplit) {
    with_width<Most, Step, kSplit + Step>(tokens, visit);
  } else {
    with_width<kSplit, Step, Least>(tokens, visit);
  }
}

// Keeps the compiler from moving its own use of the accumulators in among the products, which would make them wait in
// turn.
template <class Sum, int Count>
BITMILL_DEVICE void pin_all(ptx::Array<Sum, Count>& acc) {
  BITMILL_UNROLL
  for (int i = 0; i < Count; ++i) ptx::pin(acc[i]);
}

}  // namespace bitmill::kernels
