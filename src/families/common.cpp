#include "families/common.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <string>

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

}  // namespace

std::string decoder_name(int decoder, kernels::Activations activations) {
  constexpr std::array kScalings = {"/per-tile", "/per-32", "/any-group", "/nvfp4", "/mxfp4", "/dense"};
  constexpr std::array kZeros = {"", "+zeros", "+fractional-zeros"};
  constexpr std::array kScales = {"+fp16-scales", "+bf16-scales", "+fp32-scales", "", ""};
  const kernels::Decoder& its = kernels::kDecoders.at(decoder);
  return std::string(code_type(its.codes).name) + kZeros.at(static_cast<int>(its.zeros)) +
         kScalings.at(static_cast<int>(its.scaling)) + (its.scales ? kScales.at(static_cast<int>(*its.scales)) : "") +
         '/' + name_of(activations);
}

kernels::Matrix matrix_of(const bitmill_matrix& matrix) {
  const bool f32 = matrix.dtype == BITMILL_F32;
  const int64_t bytes = f32 ? sizeof(float) : sizeof(uint16_t);
  const kernels::Strided<std::byte> view = strided<std::byte>(matrix);
  const bool aligned = view.col_stride == 1 && view.row_stride * bytes % kernels::kVectorBytes == 0 &&
                       reinterpret_cast<uintptr_t>(view.data) % kernels::kVectorBytes == 0;
  return {view.data, view.row_stride * bytes, view.col_stride * bytes,
          narrow(aligned ? matrix.cols / kernels::kVectorCols * kernels::kVectorCols : 0), f32};
}

bool suits_tma(const bitmill_matrix& matrix) {
  const int64_t element_bytes = dtype_bytes(matrix.dtype);
  constexpr int64_t kMaxStride = int64_t{1} << 38;
  const bool has_pitch = matrix.row_stride >= matrix.cols && matrix.row_stride < kMaxStride &&
                         matrix.row_stride * element_bytes % kernels::kVectorBytes == 0;
  return matrix.col_stride == 1 && reinterpret_cast<uintptr_t>(matrix.data) % kernels::kVectorBytes == 0 &&
         (matrix.rows == 1 || has_pitch);
}

kernels::WeightParams weight_params(const Layout& layout, const Operands& on) {
  kernels::WeightParams weight{};
  weight.codes = on.packed.data();
  weight.scale_blocks = weight.codes + layout.scales_offset;
  weight.k = narrow(layout.k);
  weight.k_tiles = narrow(layout.k_tiles);
  weight.panel_scale_bytes = narrow(layout.groups * layout.scale_block_bytes);
  weight.group_shift = std::bit_width(narrow(layout.group - 1)) - 1;
  weight.group_multiplier = narrow(cdiv(int64_t{1} << (32 + weight.group_shift), layout.group));
  weight.scale_block_bytes = layout.scale_block_bytes;
  weight.tile_scale_bytes = scale_blocks_per_tile(layout) * layout.scale_block_bytes;
  weight.zeros_offset = layout.zeros_offset;
  weight.quarter_bytes = weight.group_of(32) * layout.scale_block_bytes;
  describe_float_scales(weight, layout.format);
  return weight;
}

kernels::ScaleUse scale_use(const Problem& problem) {
  if (!problem.layout().has_ranges()) return kernels::ScaleUse::on_accumulators;
  const Scales scales = problem.layout().format.scales;
  const bool too_long = scales == Scales::f32 || (scales == Scales::f16 && problem.dtype != BITMILL_F16);
  return too_long ? kernels::ScaleUse::two_terms : kernels::ScaleUse::one_term;
}

std::optional<kernels::ByteWeights> byte_weights_of(const Problem& problem) {
  const Options& options = problem.options;
  if (problem.operation == Operation::scaled_mm) return {{kernels::ByteSource::unpacked, options.has_integers()}};
  if (options.a8 == A8::grouped && problem.layout().format.codes != Codes::e4m3) return std::nullopt;
  return kernels::packed_byte_weights(problem.layout(), options.has_integers());
}

bool lacks_byte_route(Checks& checks, const Problem& problem) {
  return checks.fail(!problem.quantizes() || problem.options.forced.fp8 == 0,
                     "fp8=1 and pair=1 are for 8-bit activations, with fp8=1; leave them out") ||
         checks.fail(!byte_weights_of(problem),
                     "8-bit tensor cores need an FP4 weight, or one whose groups are multiples of 128. Only INT4 may "
                     "have zero points, which must be whole, and only FP8 weights take scales per 128 of x; use fp8=0");
}

kernels::ZeroPoints zero_points_of(const Operands& on) {
  return {strided<const int32_t>(on.x_zeros), strided<const int32_t>(on.w_sums)};
}

kernels::Norm norm_of(const Options& options, const Operands& on) {
  if (!options.norm) return {};
  return {matrix_of(*on.gamma), 1.0F / static_cast<float>(on.x.cols), on.epsilon};
}

kernels::Epilogue epilogue_of(const Options& options, const Operands& on) {
  kernels::Epilogue epilogue{.y = matrix_of(on.y), .bias = {}, .residual = {}, .gate = options.gate};
  if (options.residual) epilogue.residual = matrix_of(on.residual);
  if (!options.bias) return epilogue;
  // Only scaled_mm takes an FP32 bias. It has no residual, so the bias can be one whose rows are all the same.
  if (on.bias->dtype == BITMILL_F32) {
    epilogue.residual = matrix_of(*on.bias);
    return epilogue;
  }
  const auto [data, row_stride, col_stride] = strided<const uint16_t>(*on.bias);
  const bool has_sides = on.bias->rows == 2;
  epilogue.bias = {data, has_sides ? row_stride : col_stride,
                   has_sides ? col_stride : (on.bias->cols > 2 ? 2 * col_stride : 0)};
  return epilogue;
}

}  // namespace bitmill::families
