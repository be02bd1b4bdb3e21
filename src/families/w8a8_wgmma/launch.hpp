// What the W8A8 wgmma families share on the host: the choice of a kernel, the pipeline, and the kernel's argument.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "families/pipeline.hpp"
#include "families/w8a8_wgmma/specs.hpp"

namespace bitmill::families::w8a8_wgmma {

// Such as "w8a8/blocks/16x128".
inline std::string name_of(const kernels::W8a8WgmmaSpec& spec) {
  constexpr std::array kSummings = {"/rows/", "/rows-fast/", "/blocks/", "/groups/", "/rescaled/"};
  return text(spec.weights.name(), kSummings.at(static_cast<int>(spec.summing)), "16x", spec.shape.tokens);
}

// Whether calls on this packed weight may launch the kernel.
inline bool serves(const kernels::W8a8WgmmaSpec& spec, const Layout& layout) {
  return spec.weights == kernels::packed_byte_weights(layout, spec.weights.integers);
}

// The kernel that serves the problem in this shape. It may not exist. The problem must have byte weights.
inline kernels::W8a8WgmmaSpec spec_of(const Problem& problem, bool swap_ab, const kernels::WgmmaShape& shape) {
  using kernels::Summing;
  const Layout& layout = problem.layout();
  kernels::W8a8WgmmaSpec spec{Summing::fast, byte_weights_of(problem).value_or(kernels::ByteWeights{}), shape};
  const bool is_exact = problem.options.has_integers() && layout.groups <= 1 && layout.k < kernels::kIntegerSumCols;
  if (problem.options.a8 == A8::fast && (layout.groups > 1 || spec.weights.has_nibbles()))
    spec.summing = Summing::rescaled;
  if (problem.options.a8 == A8::grouped) {
    spec.summing = swap_ab ? Summing::blocks : Summing::groups;
  } else if (!(is_exact || problem.options.a8 == A8::fast) || !spec.exists() || problem.has_experts()) {
    spec.summing = Summing::rows;
  }
  return spec;
}

inline Pipeline pipeline_in(const Problem& problem, bool swap_ab, std::span<const kernels::WgmmaShape> shapes) {
  const Layout& layout = problem.layout();
  const kernels::ByteWeights weights = spec_of(problem, swap_ab, shapes.front()).weights;
  const uint32_t scale_bytes = weights.is_packed() ? kernels::stage_scale_bytes(layout) : 0;
  return {.device = problem.device,
          .m = swap_ab ? layout.n : problem.m,
          .n = swap_ab ? problem.m : layout.n,
          .k_steps = cdiv(layout.k, kernels::kStageCols),
          .feeds_tma = problem.feeds_tma(),
          .shapes = shapes,
          .token_bytes = kernels::kStageCols,
          .panel_bytes = static_cast<int>(weights.panel_bytes() + scale_bytes),
          .other_bytes = kernels::kStageScaleBytes,
          .table_bytes = weights.is_fp4() ? int{kernels::kFp4TableLines * kernels::kFp4LineBytes} : 0,
          .swap_ab = swap_ab};
}

// All but what only scaled_mm has.
inline kernels::W8a8WgmmaParams params_of(const Problem& problem, const kernels::W8a8WgmmaSpec& spec,
                                          const kernels::PipelineWork& work, const Operands& on) {
  kernels::W8a8WgmmaParams params{};
  const bool swap_ab = spec.summing == kernels::Summing::blocks;
  std::ranges::fill(params.maps, tensor_map(swap_ab ? on.w : on.x, work.tokens >> work.multicast));
  params.rows_offset = work.tokens * kernels::kStageCols;
  params.scales_offset = params.rows_offset + work.rows / kPanelRows * spec.weights.panel_bytes();
  params.work = with_epilogue(work, problem.options, on);
  params.work.epilogue.f16 = problem.dtype == BITMILL_F16;
  params.a_scales = strided<const float>(on.x_scales);
  if (spec.weights.is_packed()) {
    params.weight = weight_params(problem.layout(), on);
    params.bytes = kernels::byte_params(problem.layout(), on.packed.data());
  }
  return params;
}

}  // namespace bitmill::families::w8a8_wgmma
