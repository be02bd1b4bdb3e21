#include "base/matrix.hpp"
#include "plan/plan.hpp"

namespace bitmill::plan {
namespace {

constexpr int kVectorBytes = 16;

// The small kernels read and write whole pieces of this many columns.
int64_t pitch(int64_t cols) { return round_up(cols, 16); }
size_t bytes_of(int64_t rows, int64_t cols) { return rows * pitch(cols) * sizeof(uint16_t); }

// In any form, with any kind of scales.
size_t quantized_bytes(int64_t m, int64_t k) {
  return bytes_of(m, k) + round_up(m * cdiv(k, kBlockSide) * sizeof(float), kVectorBytes);
}

}  // namespace

Staged Staged::some_rows(int64_t first, int64_t count) const {
  return {offset + first * row_stride * dtype_bytes(dtype), dtype, count, cols, row_stride, col_stride};
}

// An invariant call may have to copy x to align it, which takes the room of a normalized x.
Workspace::Workspace(const Problem& problem)
    : problem_(problem),
      gathered_(problem.options.norm || problem.options.invariant ? bytes_of(problem.m, problem.weight.k()) : 0),
      quantized_(gathered_ + problem.m * problem.weight.map_cols() * sizeof(uint16_t)),
      product_(quantized_ + (problem.quantizes() ? quantized_bytes(problem.m, problem.layout().k) : 0)),
      scratch_(product_ + (problem.options.finishes() ? bytes_of(problem.m, problem.layout().n) : 0)) {}

Staged Workspace::normalized() const {
  return {0, problem_.dtype, problem_.m, problem_.weight.k(), pitch(problem_.weight.k())};
}

Staged Workspace::gathered() const {
  return {gathered_, problem_.dtype, problem_.m, problem_.layout().k, problem_.weight.map_cols()};
}

Staged Workspace::product() const {
  return {product_, problem_.dtype, problem_.m, problem_.layout().n, pitch(problem_.layout().n)};
}

Staged Workspace::quantized(int64_t tokens, ActivationForm form) const {
  const int64_t k = problem_.layout().k;
  if (form == ActivationForm::values) return {quantized_, problem_.dtype, tokens, k, pitch(k)};
  return {quantized_, BITMILL_E4M3, tokens, pitch(k), pitch(k)};
}

Staged Workspace::quantized_scales(int64_t tokens) const {
  const int64_t k = problem_.layout().k;
  const int64_t groups = problem_.options.x_scales == ActivationScales::per_group ? cdiv(k, kBlockSide) : 1;
  return {quantized_ + bytes_of(tokens, k), BITMILL_F32, tokens, groups, 1, groups > 1 ? tokens : 0};
}

}  // namespace bitmill::plan
