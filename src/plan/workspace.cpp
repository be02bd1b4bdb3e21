#include <algorithm>

#include "base/matrix.hpp"
#include "plan/plan.hpp"

namespace bitmill::plan {
namespace {

constexpr int kVectorBytes = 16;

// The small kernels read and write whole pieces of this many columns.
int64_t pitch(int64_t cols) { return round_up(cols, 16); }
size_t bytes_of(int64_t rows, int64_t cols) { return rows * pitch(cols) * sizeof(uint16_t); }

// Enough for any form of quantized x, with any kind of scales.
size_t quantized_bytes(int64_t m, int64_t k) {
  return bytes_of(m, k) + round_up(m * cdiv(k, kBlockSide) * sizeof(float), kVectorBytes);
}

// Where there is wgmma, only rare routes leave the gate or the residual to a step of its own. Elsewhere all do above a
// few tokens, and short batches would cost them time.
int64_t product_tokens(const Problem& problem) {
  constexpr int64_t kUnit = 256, kMiB = 1 << 20;
  const int64_t most_bytes = problem.device->has_wgmma ? 32 * kMiB : 512 * kMiB;
  const int64_t units = most_bytes / (kUnit * pitch(problem.layout().n) * int64_t{sizeof(float)});
  return problem.options.finishes() ? std::min(problem.m, std::max<int64_t>(units, 1) * kUnit) : 0;
}

}  // namespace

Staged Staged::some_rows(int64_t first, int64_t count) const {
  return {offset + first * row_stride * dtype_bytes(dtype), dtype, count, cols, row_stride, col_stride};
}

// A copy of x takes the room of a normalized one. An invariant call may need that wherever x lies.
Workspace::Workspace(const Problem& problem)
    : problem_(problem),
      gathered_(problem.options.norm || problem.options.invariant || problem.copies_x
                    ? bytes_of(problem.m, problem.weight.k())
                    : 0),
      quantized_(gathered_ + problem.m * problem.weight.map_cols() * sizeof(uint16_t)),
      product_(quantized_ + (problem.quantizes() ? quantized_bytes(problem.m, problem.layout().k) : 0)),
      scratch_(product_ + product_tokens(problem) * pitch(problem.layout().n) * sizeof(float)) {}

Staged Workspace::normalized() const {
  return {0, problem_.dtype, problem_.m, problem_.weight.k(), pitch(problem_.weight.k())};
}

Staged Workspace::gathered() const {
  return {gathered_, problem_.dtype, problem_.m, problem_.layout().k, problem_.weight.map_cols()};
}

Staged Workspace::product() const {
  return {product_, BITMILL_F32, product_tokens(problem_), problem_.layout().n, pitch(problem_.layout().n)};
}

Staged Workspace::quantized(int64_t tokens, ActivationForm form) const {
  const int64_t k = problem_.layout().k;
  if (form == ActivationForm::values) return {quantized_, problem_.dtype, tokens, k, pitch(k)};
  return {quantized_, problem_.options.x_codes(), tokens, pitch(k), pitch(k)};
}

Staged Workspace::quantized_scales(int64_t tokens) const {
  const int64_t k = problem_.layout().k;
  const int64_t groups = problem_.options.x_scales == ActivationScales::per_group ? cdiv(k, kBlockSide) : 1;
  return {quantized_ + bytes_of(tokens, k), BITMILL_F32, tokens, groups, 1, groups > 1 ? tokens : 0};
}

size_t share_workspace(Problem& problem, size_t bytes) {
  problem.copies_x = false;
  const size_t least = Workspace(problem).staged_bytes();
  // A forced schedule that can read x where it lies may need the room for its partials.
  const Schedule& forced = problem.options.forced;
  const bool may_copy = forced.is_open() || forced.tile == 1;
  problem.copies_x = may_copy && problem.gains_by_copy() && least + bytes_of(problem.m, problem.weight.k()) <= bytes;
  problem.scratch_bytes = bytes - std::min(bytes, problem.copies_x ? Workspace(problem).staged_bytes() : least);
  return least;
}

}  // namespace bitmill::plan
