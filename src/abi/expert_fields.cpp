#include "abi/expert_fields.hpp"

#include <algorithm>
#include <climits>
#include <tuple>

#include "base/error.hpp"
#include "device/pairs.hpp"

namespace bitmill::abi {

void check_expert_counts(int64_t count, const char* name, int64_t shared) {
  if (count < 1 || count > kernels::kMostExperts) {
    reject(name, " is ", count, "; there must be from 1 to ", kernels::kMostExperts, " experts");
  }
  const int64_t most_shared = std::min<int64_t>(count, kernels::kMostTopK) - 1;
  if (shared < 0 || shared > most_shared) {
    reject("shared is ", shared, "; of ", count, " experts, from 0 to ", most_shared, " can be shared");
  }
}

int read_top_k(int64_t top_k, const char* name, int64_t shared) {
  const int64_t most = kernels::kMostTopK - shared;
  if (top_k < 1 || top_k > most) reject(name, " is ", top_k, "; a token must have from 1 to ", most, " ids");
  return static_cast<int>(top_k);
}

bool has_gate(const Storage& up, const Storage& down) {
  if (up.layout.n == 2 * down.k()) return true;
  if (up.layout.n == down.k()) return false;
  reject("up has ", up.layout.n, " rows and down has K = ", down.k(),
         "; up must have as many rows, or twice as many with a gate");
}

plan::Problem ExpertFields::product(const plan::Problem& problem, bool is_up) const {
  check_expert_counts(experts, "experts", shared);
  if (mapped_ids < 0 || mapped_ids > INT_MAX) {
    reject("mapped_ids is ", mapped_ids, "; pass the length of the expert_map, or 0");
  }
  if (fast_accumulation != 0) reject("fast_accumulation is set, and experts do not have it; leave it out");
  if (problem.options.has_fusions()) reject("a product of experts has a norm, a gate or a residual; leave them out");
  const auto routed = static_cast<int>(experts - shared);
  return plan::as_expert_product(problem, {.routed = routed,
                                           .shared = static_cast<int>(shared),
                                           .known = mapped_ids > 0 ? static_cast<int>(mapped_ids) : routed,
                                           .top_k = read_top_k(top_k, "top_k", shared),
                                           .is_up = is_up});
}

void ExpertFields::check_unset() const {
  if ((experts | shared | top_k | mapped_ids) == 0) return;
  reject("experts, shared, top_k or mapped_ids is set, and only a mixture of experts has them; leave them out");
}

void check_mixture(std::span<const plan::Problem> products) {
  const plan::Problem &up = products.front(), &down = products.back();
  if (products.size() != 2 || !up.has_experts() || !down.has_experts() || !up.experts.is_up || down.experts.is_up) {
    reject("the problems are not the up and the down product of experts; pass just those two, in that order");
  }
  has_gate(up.weight, down.weight);
  const auto common = [](const plan::Problem& each) {
    const plan::Experts& experts = each.experts;
    return std::tuple(each.m, each.dtype, each.device, each.options.invariant, each.options.f32_output,
                      each.quantizes(), experts.routed, experts.shared, experts.known, experts.top_k);
  };
  if (common(up) != common(down)) {
    reject("the up and the down problem are of two different calls; let only their weights and schedules differ");
  }
}

}  // namespace bitmill::abi
