// What tables and overrides know a problem by: all but its M, its 16-bit type and where its tensors lie.
#pragma once

#include <array>
#include <compare>
#include <string>

#include "plan/planner.hpp"

namespace bitmill::select {

// 8-bit activations come in one operation for each way of summing, since each has kernels of its own. Invariant
// calls have one with any activations, as they never use those kernels.
inline constexpr std::array kOperations = {"matmul",      "matmul-fp8", "matmul-fp8-fast", "matmul-fp8-groups",
                                           "matmul-int8", "scaled_mm",  "scaled_mm-fast",  "matmul-invariant"};

// The texts are a file's, and may name what only another release has. The operation of a product of experts holds their
// numbers, as in "experts-up-fp8/8-of-256/32-here/1-shared".
struct Subject {
  std::string operation, format;
  int64_t n = 0, k = 0;

  [[nodiscard]] bool has_experts() const;
  auto operator<=>(const Subject&) const = default;
};

Subject subject_of(const plan::Problem& problem);

// The result has aligned tensors and unlimited workspace. Rejects a subject that this build does not know.
plan::Problem problem_of(const Subject& subject, int64_t m, const plan::Device& device);

// Such as "matmul nvfp4 N=4096 K=14336".
std::string to_text(const Subject& subject);

}  // namespace bitmill::select
