#include "families/common.hpp"

#include <bit>

#include "cuda/gpu.hpp"

namespace bitmill::families {
namespace {

void describe_float_scales(kernels::WeightParams& weight, const Format& format) {
  // Byte picks, lowest byte last. Pick 4 is a zero byte.
  constexpr uint32_t kWholeWord = 0x3210;
  constexpr uint32_t kLowHalf = 0x1044;
  constexpr uint32_t kHighHalf = 0x3244;
  const bool wide = format.scales == Scales::f32;
  const bool per_row = format.sharing != Sharing::block;
  weight.lane_bytes = per_row ? 2 * scale_bytes(format.scales) : 0;
  weight.next_row_bytes = per_row && wide ? sizeof(float) : 0;
  weight.upper_picks = wide ? kWholeWord : kLowHalf;
  weight.lower_picks = !wide && per_row ? kHighHalf : weight.upper_picks;
  weight.f16_scales = format.scales == Scales::f16 ? 1 : 0;
}

kernels::Rows<const uint16_t> optional_rows(const bitmill_matrix* matrix) {
  return matrix != nullptr ? rows_along_k<const uint16_t>(*matrix) : kernels::Rows<const uint16_t>{};
}

}  // namespace

bool suits_tma(const bitmill_matrix& matrix, int64_t element_bytes) {
  constexpr int64_t kMaxStride = int64_t{1} << 38;
  const bool has_pitch = matrix.row_stride >= matrix.cols && matrix.row_stride < kMaxStride &&
                         matrix.row_stride * element_bytes % kernels::kVectorBytes == 0;
  return matrix.col_stride == 1 && reinterpret_cast<uintptr_t>(matrix.data) % kernels::kVectorBytes == 0 &&
         (matrix.rows == 1 || has_pitch);
}

kernels::WeightParams weight_params(const Layout& layout, const std::byte* packed) {
  kernels::WeightParams weight{};
  weight.codes = packed;
  weight.entries = packed + layout.entries_offset;
  weight.k = narrow(layout.k);
  weight.k_tiles = narrow(layout.k_tiles);
  weight.panel_entry_bytes = narrow(layout.groups * layout.entry_bytes);
  weight.group_shift = std::bit_width(narrow(layout.group - 1)) - 1;
  weight.group_multiplier = narrow(cdiv(int64_t{1} << (32 + weight.group_shift), layout.group));
  weight.entry_bytes = layout.entry_bytes;
  weight.tile_entry_bytes = scale_blocks_per_tile(layout) * layout.entry_bytes;
  weight.zeros_offset = layout.zeros_offset;
  weight.quarter_bytes = weight.group_of(32) * layout.entry_bytes;
  describe_float_scales(weight, layout.format);
  return weight;
}

kernels::ScaleUse scale_use(const Problem& problem) {
  if (!problem.layout().has_ranges()) return kernels::ScaleUse::on_sums;
  const Scales scales = problem.layout().format.scales;
  const bool too_long = scales == Scales::f32 || (scales == Scales::f16 && problem.dtype != BITMILL_F16);
  return too_long ? kernels::ScaleUse::two_terms : kernels::ScaleUse::one_term;
}

kernels::Norm norm_of(const Options& options, const Operands& on) {
  return {optional_rows(options.norm ? on.gamma : nullptr), 1.0F / static_cast<float>(on.x.cols),
          options.norm ? on.epsilon : 0};
}

kernels::Finish finish_of(const Options& options, const Operands& on) {
  return {rows_along_k<uint16_t>(on.y), rows_along_k<const uint16_t>(on.residual), optional_rows(on.bias), options.gate};
}

void start(kernels::Launch& launch, const Operands& on) {
  launch.dependent = on.pdl;
  if (on.overlaps) launch.run_beside_previous();
  gpu::launch(on.device(), launch, on.stream);
}

}  // namespace bitmill::families
