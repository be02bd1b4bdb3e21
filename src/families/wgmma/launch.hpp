// What the wgmma family and the grouped one share on the host: the pipeline, and the kernel's argument.
#pragma once

#include "families/pipeline.hpp"
#include "families/wgmma/grouped_specs.hpp"

namespace bitmill::families::wgmma {

inline int token_bytes(const Layout& layout) { return tile_cols(layout.format.codes) * int{sizeof(uint16_t)}; }

inline int decoder_of(const Problem& problem) {
  return kernels::decoder_of(problem.layout(),
                             problem.has_experts() ? kernels::Tier::experts : kernels::Tier::dense_wgmma);
}

inline Pipeline pipeline_of(const Problem& problem) {
  const Layout& layout = problem.layout();
  return {
      .device = problem.device,
      .m = problem.m,
      .n = layout.n,
      .k_steps = layout.k_tiles,
      .feeds_tma = problem.feeds_tma(),
      .shapes = problem.has_experts() ? kernels::grouped_wgmma_shapes(decoder_of(problem)) : kernels::kWgmmaShapes,
      .token_bytes = token_bytes(layout),
      .panel_bytes = panel_tile_bytes(layout.format.codes) + scale_blocks_per_tile(layout) * layout.scale_block_bytes};
}

inline kernels::WgmmaSpec spec_of(const Problem& problem, const kernels::WgmmaShape& shape) {
  return {decoder_of(problem), activations_of(problem.dtype), shape};
}

inline kernels::WgmmaParams params_of(const Problem& problem, const kernels::PipelineWork& work, const Operands& on) {
  const Layout& layout = problem.layout();
  const uint32_t codes_offset = work.tokens * token_bytes(layout);
  const bool splits_steps = layout.group % kFragmentCols != 0;
  return {.maps = {tensor_map(on.x, work.tokens)},
          .weight = weight_params(layout, on),
          .codes_offset = codes_offset,
          .scales_offset = codes_offset + work.rows / kPanelRows * panel_tile_bytes(layout.format.codes),
          .scale_use = scale_use(problem),
          .group = narrow(layout.group),
          .splits_steps = splits_steps,
          .is_exact = splits_steps && (problem.options.invariant || problem.has_experts()),
          .row_data = on.packed.data() + layout.row_data_offset,
          .work = with_epilogue(work, problem.options, on)};
}

}  // namespace bitmill::families::wgmma
