// A mixture of experts on checked tensors.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "format/router.hpp"
#include "plan/plan.hpp"

namespace bitmill::ops {

// One of the experts' two weights, for all of them.
struct Stack {
  Storage weight;
  std::span<const std::byte> packed{};

  [[nodiscard]] std::span<const std::byte> of(int64_t expert) const {
    return packed.subspan(expert * weight.size(), weight.size());
  }
};

struct Experts {
  int routed, shared;
  Stack up, down;
  Activation activation{};
  int device = BITMILL_CPU;

  [[nodiscard]] int count() const { return routed + shared; }
};

struct Router {
  int64_t known;                // the ids
  std::optional<Stack> weight;  // without one, the caller gives the logits
  const bitmill_matrix* bias;
  bitmill_matrix choice_bias;
  RouterRule rule;
};

// All that a call's workspace and plans depend on, beside its experts and its tokens.
struct MoeOptions {
  bitmill_dtype dtype = BITMILL_BF16;
  int top_k = 0;
  int mapped_ids = 0;
  bool aligned = true;  // x's rows are whole, aligned vectors
  bool norm = false;
  bool f32_output = false;
  std::optional<Router> router{};
  plan::Options up{}, down{};

  [[nodiscard]] bool computes_logits() const { return router && router->weight; }
};

struct MoeCall {
  MoeOptions options;
  plan::Operands on;            // x, y, the norm, the residual, the workspace and the stream
  plan::ExpertOperands chosen;  // with a router, the ids and the weights are written, and may be absent
  bitmill_matrix logits{};      // for a router without a weight
  const bitmill_matrix *up_bias = nullptr, *down_bias = nullptr;
  bool first_launch_waits = false;  // for timing a call as it runs behind another library's kernel

  [[nodiscard]] MoeCall some_tokens(int64_t first, int64_t count) const {
    MoeCall some = *this;
    some.on = on.some_tokens(first, count);
    for (bitmill_matrix* matrix : {&some.chosen.ids, &some.chosen.weights, &some.logits}) {
      if (matrix->data != nullptr) *matrix = some_rows(*matrix, first, count);
    }
    return some;
  }
};

void moe(const Experts& experts, const MoeCall& call);

size_t moe_workspace_bytes(const Experts& experts, const MoeOptions& options, int64_t max_m);

// What a call with these two products has. Its experts have no bytes yet.
struct Mixture {
  Mixture(const plan::Problem& up, const plan::Problem& down);

  Experts experts;
  MoeOptions options;
};

// The launches from ids to y.
std::vector<plan::Step> moe_steps(const plan::Problem& up, const plan::Problem& down);

// M is at least 1.
void moe_on_cpu(const Experts& experts, const MoeCall& call);

}  // namespace bitmill::ops
