// The launches of a call with fusions: the product's own kernel applies them, or small kernels before and after it.
#pragma once

#include "base/integers.hpp"
#include "format/fusions.hpp"
#include "plan/launches.hpp"

namespace bitmill::plan {

// Whether the plan's own launch can apply a gate and a residual. A remainder has a plan of its own.
bool can_finish(const Problem& problem, const Plan& plan);

// Whether the plan is one launch that can take this norm too.
bool can_fuse_norm(const Problem& problem, const Plan& plan, const bitmill_matrix& gamma);

// It keeps the plan's schedule, so that tuned routes serve fused calls as well.
kernels::Launch fused_launch(const Problem& problem, const Plan& plan, const Call& call, const Fusions& fusions);

// A matrix with the rows and the type of `like`, in a part of the workspace. Its rows are whole pairs of vectors.
inline int64_t staged_pitch(int64_t cols) { return round_up(cols, int64_t{2} * kernels::kVectorCols); }
inline size_t staged_bytes(int64_t rows, int64_t cols) { return rows * staged_pitch(cols) * sizeof(uint16_t); }
inline bitmill_matrix staged(const bitmill_matrix& like, int64_t cols, void* memory) {
  return {memory, like.dtype, like.device, like.rows, cols, staged_pitch(cols), 1};
}

// With no norm among the fusions, it copies x.
kernels::Launch normalize_launch(const bitmill_matrix& x, const Fusions& fusions, const bitmill_matrix& out);

// `product` is staged. It has its bias already, unless it is gated.
kernels::Launch finish_launch(const bitmill_matrix& product, const Call& call, const Fusions& fusions);

}  // namespace bitmill::plan
