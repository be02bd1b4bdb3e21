// The gate, on sums as the tensor cores leave them.
#pragma once

#include <cstddef>

#include "device/ptx/ptx.cuh"
#include "format/fusions.hpp"

namespace bitmill::kernels {

// A lane has its sums in fours: two tokens of a row, and the same of the row eight on. A gate's two sides are
// neighbouring rows, which lie four lanes apart, and `has_ups` says that this lane has the odd ones. The two lanes
// trade, so that the one with the even rows makes the outputs of the first two rows, and the other of those eight rows
// on.
//
// sum(i) gives the sums. The whole warp calls together.
template <size_t Outputs, class Sum>
BITMILL_DEVICE void apply_gate(Gate gate, bool has_ups, const Sum& sum, ptx::Array<float, Outputs>& outputs) {
  ptx::Array<float, Outputs> gates, ups;
  BITMILL_UNROLL
  for (size_t i = 0; i < Outputs; ++i) {
    const float first = sum(i / 2 * 4 + i % 2), later = sum(i / 2 * 4 + i % 2 + 2);
    const float other = ptx::exchange_floats(has_ups ? first : later, 4);
    gates[i] = has_ups ? other : first;
    ups[i] = has_ups ? later : other;
  }
  const auto all = [&](Gate kind) {
    BITMILL_UNROLL
    for (size_t i = 0; i < Outputs; ++i) outputs[i] = gated(kind, gates[i], ups[i]);
  };
  gate == Gate::gelu ? all(Gate::gelu) : all(gate == Gate::silu ? Gate::silu : Gate::gelu_tanh);
}

}  // namespace bitmill::kernels
