// The numbers that describe a mixture of experts, which several structs have.
#pragma once

#include <span>

#include "plan/problem.hpp"

namespace bitmill::abi {

// `name` is that of the count.
void check_expert_counts(int64_t count, const char* name, int64_t shared);

int read_top_k(int64_t top_k, const char* name, int64_t shared);

// Whether `up` has a gate's rows too. Rejects two weights that are not one expert's.
bool has_gate(const Storage& up, const Storage& down);

struct ExpertFields {
  int64_t experts, shared, top_k, mapped_ids, fast_accumulation;

  static ExpertFields of(const auto& given) {
    return {given.experts, given.shared, given.top_k, given.mapped_ids, given.fast_accumulation};
  }

  // Makes a matmul's problem one of the experts' two.
  [[nodiscard]] plan::Problem product(const plan::Problem& problem, bool is_up) const;

  // For what has no experts.
  void check_unset() const;
};

// Rejects problems that are not the up and the down product of one call.
void check_mixture(std::span<const plan::Problem> products);

}  // namespace bitmill::abi
