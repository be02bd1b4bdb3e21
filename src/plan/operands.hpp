// A call's tensors and its stream: all that a plan leaves open.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>
#include <span>

#include "base/matrix.hpp"
#include "format/activation.hpp"
#include "format/router.hpp"
#include "format/w8a8.hpp"

namespace bitmill::plan {

// What a mixture of experts has beside a product's operands.
struct ExpertOperands {
  bitmill_matrix ids{}, weights{}, map{};
  bool weights_on_input = false;
  float routed_scale = 1;
  Activation activation{};
  RouterRule rule{};  // these two are a router's
  bitmill_matrix choice_bias{};
  // These lie in the workspace, and are null unless the pairs are sorted.
  uint32_t *sorted_pairs = nullptr, *rows = nullptr;
  uint32_t *up_tiles = nullptr, *down_tiles = nullptr;
};

// They have been checked against the problem. An absent matrix is null, or has null data.
struct Operands {
  bitmill_matrix x{}, y{};
  bitmill_matrix x_scales{};            // of FP8 codes, with a row for each token
  std::span<const std::byte> packed{};  // matmul's weight
  bitmill_matrix w{}, w_scales{};       // scaled_mm's, as in ScaledOperands
  bitmill_matrix x_zeros{}, w_sums{};
  const bitmill_matrix* bias = nullptr;
  const bitmill_matrix* gamma = nullptr;
  float epsilon = 0;
  bitmill_matrix residual{};
  void* workspace = nullptr;
  size_t workspace_bytes = 0;
  void* stream = nullptr;
  bool pdl = true;  // programmatic dependent launch: a kernel may start before the previous one ends
  // This launch needs nothing of the previous one, which is a persistent kernel's and so lets it start only once all
  // before has ended. It works on whichever SMs that one leaves idle. Just its first blocks wait, at their end, so that
  // whatever comes next still follows both.
  bool overlaps = false;
  const ExpertOperands* experts = nullptr;
  std::span<const bitmill_matrix> settled{};  // complete before the previous kernel let this one start

  [[nodiscard]] int device() const { return y.device; }
  // The same for `count` tokens from `first` on.
  [[nodiscard]] Operands some_tokens(int64_t first, int64_t count) const {
    Operands some = *this;
    for (bitmill_matrix* matrix : {&some.x, &some.y, &some.x_scales, &some.x_zeros, &some.residual}) {
      if (matrix->rows > 0) *matrix = some_rows(*matrix, first, count);
    }
    return some;
  }
  [[nodiscard]] ScaledOperands scaled(bool block_scales) const {
    return {x, w, block_scales, x_scales, w_scales, x_zeros, w_sums, bias, y};
  }
};

}  // namespace bitmill::plan
