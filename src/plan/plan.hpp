// A call as a list of launches, and where the tensors between them lie in the workspace.
//
//   x --> normalize or copy --> gather --> quantize --> multiply --> finish --> y
//                                          '--- body, then remainder ---'
//
// A plan has only the steps that its call needs, and the quantizer or the product may do the norm itself.
// The product may do the finish too.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "cuda/launch.hpp"
#include "plan/operands.hpp"
#include "plan/problem.hpp"

namespace bitmill::plan {

// A matrix in the workspace.
struct Staged {
  size_t offset;
  bitmill_dtype dtype;
  int64_t rows, cols, row_stride, col_stride = 1;

  [[nodiscard]] bitmill_matrix in(void* workspace, int device) const {
    return {static_cast<std::byte*>(workspace) + offset, dtype, device, rows, cols, row_stride, col_stride};
  }
  [[nodiscard]] Staged some_rows(int64_t first, int64_t count) const;
};

// The one place that shares the workspace out. An option has its room on every route, whether or not a kernel fuses
// it, so that a workspace which serves one call serves all smaller ones.
class Workspace {
 public:
  explicit Workspace(const Problem& problem);

  [[nodiscard]] Staged normalized() const;
  [[nodiscard]] Staged gathered() const;
  // Each launch of the product quantizes its own tokens, into the same place.
  [[nodiscard]] Staged quantized(int64_t tokens, ActivationForm form) const;
  [[nodiscard]] Staged quantized_scales(int64_t tokens) const;
  // The FP32 product that the finish step reads. If it has fewer rows than the call, they serve one batch of tokens
  // after another.
  [[nodiscard]] Staged product() const;
  // The rest is the family's scratch.
  [[nodiscard]] size_t staged_bytes() const { return scratch_; }

 private:
  const Problem& problem_;
  size_t gathered_, quantized_, product_, scratch_;
};

// Gives the problem a copy of x if that pays and fits, and the rest as scratch. Returns the least that it needs.
size_t share_workspace(Problem& problem, size_t bytes);

struct Step {
  kernels::Launch launch;
  // False, with nothing launched, if a library turns out to have no kernel for it.
  std::function<bool(const kernels::Launch&, const Operands&)> start;
  bool prepares_weight = false;  // so that one launch serves every batch of tokens

  // A family leaves these as they are.
  int64_t first_token = 0, tokens = 0;         // its rows of the caller's tensors
  std::optional<Staged> x{}, x_scales{}, y{};  // in place of the caller's
  bool overlaps = false;                       // see Operands::overlaps
  Schedule schedule{};                         // of a step that multiplies
};

struct Plan {
  std::vector<Step> steps;
  size_t scratch_offset = 0, scratch_bytes = 0;
};

}  // namespace bitmill::plan
