// A mixture of experts on checked tensors.
#pragma once

#include <span>

#include "plan/operands.hpp"
#include "plan/problem.hpp"

namespace bitmill::ops {

// One of the experts' two weights, for all of them.
struct Stack {
  Storage weight;
  std::span<const std::byte> packed;

  [[nodiscard]] std::span<const std::byte> of(int64_t expert) const {
    return packed.subspan(expert * weight.size(), weight.size());
  }
};

struct Experts {
  int count, device;
  Stack up, down;
  Activation activation;
};

struct MoeCall {
  plan::Operands on;  // x, y, the residual, the workspace and the stream
  plan::ExpertOperands chosen;
  const bitmill_matrix *up_bias, *down_bias;
  plan::Options up, down;

  [[nodiscard]] MoeCall some_tokens(int64_t first, int64_t count) const {
    MoeCall some = *this;
    some.on = on.some_tokens(first, count);
    some.chosen.ids = some_rows(chosen.ids, first, count);
    some.chosen.weights = some_rows(chosen.weights, first, count);
    return some;
  }
};

void moe(const Experts& experts, const MoeCall& call);

size_t moe_workspace_bytes(const Experts& experts, int64_t max_m, int64_t top_k);

// M is at least 1.
void moe_on_cpu(const Experts& experts, const MoeCall& call);

}  // namespace bitmill::ops
