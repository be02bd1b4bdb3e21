// The checks of a layer's types and shapes.
#include <algorithm>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "base/words.hpp"
#include "format/elements.hpp"
#include "format/import/import.hpp"

namespace bitmill::layouts {
namespace {

const Scheme& find_scheme(const char* layout) {
  const std::string_view name = layout == nullptr ? "" : layout;
  const auto* scheme = std::ranges::find(kSchemes, lower_case(name), &Scheme::name);
  if (scheme != kSchemes.end()) return *scheme;
  reject("layout \"", name.substr(0, 100), "\" is unknown; use ", one_of(kSchemes, &Scheme::name));
}

int checked_bits(const Scheme& scheme, int64_t bits) {
  if (bits == 0) return 4;
  std::vector<std::string> widths;
  for (int width = 2; width <= 8; ++width) {
    if ((scheme.widths >> width & 1) == 0) continue;
    if (width == bits) return width;
    widths.push_back(text(width));
  }
  reject("bits is ", bits, ", but ", scheme.name, " has codes of ", one_of(widths), " bits; check both");
}

// 0 for whole rows.
int64_t checked_group(const Scheme& scheme, int64_t group) {
  const bool whole_rows = group == 0 || group == -1;
  if (scheme.pads_groups && (group < kMinGroup || group > kMaxCols || group % kMinGroup != 0)) {
    reject("group_size is ", group, "; for ", scheme.name, " pass the block_size, a multiple of ", kMinGroup);
  }
  if (!whole_rows && group < kMinGroup) {
    reject("group_size is ", group, "; pass ", kMinGroup, " or more, or -1 for whole rows");
  }
  return whole_rows ? 0 : group;
}

Unit unit_in(const Layer& layer) {
  return unit_of(8 * dtype_bytes(layer.scheme.word), layer.bits, layer.scheme.filling);
}

// A stream may end within a unit, but planes come whole.
int64_t words_for(const Layer& layer, int64_t fields) {
  const Unit unit = unit_in(layer);
  if (layer.scheme.filling == Filling::planes) return cdiv(fields, unit.fields) * unit.words;
  return cdiv(fields * unit.words, unit.fields);
}

int64_t fields_in(const Layer& layer, int64_t words) {
  const Unit unit = unit_in(layer);
  return words * unit.fields / unit.words;
}

bool is_float(bitmill_dtype dtype) { return dtype == BITMILL_F16 || dtype == BITMILL_BF16 || dtype == BITMILL_F32; }

// As check_shape, for a tensor that has this shape when it has a row per output.
void check_stored_shape(const Layer& layer, const bitmill_matrix& matrix, const char* name, int64_t rows,
                        int64_t cols) {
  const bool is_transposed = layer.scheme.transposed;
  const int64_t stored_rows = is_transposed ? cols : rows;
  const int64_t stored_cols = is_transposed ? rows : cols;
  if (matrix.rows == stored_rows && matrix.cols == stored_cols) return;
  const std::string meaning =
      text("as ", layer.scheme.name, " stores N = ", layer.n, " and K = ", layer.k, " in ", layer.groups,
           " group(s) of ", layer.bits, "-bit codes. Check layout, bits, group_size and k, and for a shard whole_k");
  check_shape(matrix, name, stored_rows, stored_cols, meaning.c_str());
}

// A tensor of scales or zero points as [rows, cols].
bitmill_matrix table(const Layer& layer, bitmill_matrix matrix, const char* name, int64_t rows, int64_t cols) {
  if (!layer.scheme.transposed && matrix.rows == 1 && matrix.cols == rows * cols) {
    return {matrix.data, matrix.dtype, matrix.device, rows, cols, cols * matrix.col_stride, matrix.col_stride};
  }
  check_stored_shape(layer, matrix, name, rows, cols);
  return layer.scheme.transposed ? transposed(matrix) : matrix;
}

// The same for one with an element per output and group, or a single one for all.
bitmill_matrix unpacked_table(const Layer& layer, const bitmill_matrix& matrix, const char* name) {
  if (!layer.scheme.transposed && layer.groups == 1 && matrix.rows == 1 && matrix.cols == 1) {
    return {matrix.data, matrix.dtype, matrix.device, layer.n, 1, 0, 0};
  }
  return table(layer, matrix, name, layer.n, layer.groups);
}

void check_zero_type(const Scheme& scheme, const bitmill_tensors& tensors) {
  if (tensors.zeros == nullptr) {
    if (!scheme.transposed || tensors.symmetric != 0) return;
    reject("zeros is missing, and ", scheme.name, " has zero points; pass qzeros, or say that the layer is symmetric");
  }
  const bitmill_matrix& zeros = checked_matrix(tensors.zeros, "zeros");
  if (scheme.transposed) return check_dtype(zeros, "zeros", {BITMILL_I32});
  if (scheme.word == BITMILL_I32) return check_dtype(zeros, "zeros", {BITMILL_I32, BITMILL_I8});
  check_dtype(zeros, "zeros", {BITMILL_U8, BITMILL_F16, BITMILL_BF16, BITMILL_F32});
}

// `group` is 0 for whole rows.
Format format_for(const bitmill_tensors& tensors, int bits, int64_t group) {
  const bool has_zeros = tensors.zeros != nullptr && tensors.symmetric == 0;
  const bool fractional = has_zeros && is_float(tensors.zeros->dtype);
  const bitmill_dtype given = tensors.scales->dtype;
  const bitmill_dtype scales = fractional && tensors.zeros->dtype != given ? bitmill_dtype{BITMILL_F32} : given;
  const std::string name =
      text(bits > 4 ? "int8-" : "int4-", group == 0 ? "channel" : text("g", group), has_zeros ? "-zeros" : "");
  return parse_format(name, scales, fractional ? scales : bitmill_dtype{BITMILL_DEFAULT_DTYPE});
}

int64_t checked_whole_k(const bitmill_tensors& tensors, int64_t k) {
  if (tensors.whole_k == 0) return k;
  if (tensors.g_idx == nullptr) reject("whole_k is ", tensors.whole_k, " and g_idx is missing; pass the shard's g_idx");
  if (tensors.whole_k < k || tensors.whole_k > kMaxCols) {
    reject("whole_k is ", tensors.whole_k, "; for a shard of ", k, " inputs it must be from ", k, " to ", kMaxCols);
  }
  return tensors.whole_k;
}

void check_group_indices(const Layer& layer, const bitmill_matrix& g_idx, int64_t padded_k) {
  check_dtype(g_idx, "g_idx", {BITMILL_I32});
  if (g_idx.rows != 1 || g_idx.cols != padded_k) check_shape(g_idx, "g_idx", 1, layer.k, "one per input");
}

}  // namespace

Layer check_layer(const bitmill_tensors& tensors) {
  Layer layer{.scheme = find_scheme(tensors.layout)};
  const Scheme& scheme = layer.scheme;
  layer.bits = checked_bits(scheme, tensors.bits);
  const int64_t group = checked_group(scheme, tensors.group_size);
  check_dtype(checked_matrix(tensors.codes, "codes"), "codes", {scheme.word});
  check_dtype(checked_matrix(tensors.scales, "scales"), "scales", {BITMILL_F16, BITMILL_BF16, BITMILL_F32});
  check_zero_type(scheme, tensors);

  const bitmill_matrix words = codes_by_output(layer, *tensors.codes);
  if (words.rows < 1 || words.rows > kMaxRows || words.cols < 1 || words.cols > kMaxCols) {
    reject("codes has shape [", tensors.codes->rows, ", ", tensors.codes->cols, "]; pass a layer with 1 to ", kMaxRows,
           " outputs and 1 to ", kMaxCols, " inputs");
  }
  const bool across = scheme.codes == Packing::across;
  // Interleaved outputs come in whole eights.
  layer.n = across ? words.rows : fields_in(layer, words.rows) / 8 * 8;
  layer.k = tensors.k != 0 ? tensors.k : across ? fields_in(layer, words.cols) : words.cols;
  make_layout({}, layer.n, layer.k);  // for its limits
  const int64_t whole_k = checked_whole_k(tensors, layer.k);
  const bool has_groups = group != 0 && group <= kMaxCols;
  layer.format = format_for(tensors, layer.bits, has_groups ? group : 0);
  layer.groups = has_groups ? cdiv(whole_k, group) : 1;

  const int64_t padded_k = scheme.pads_groups ? round_up(layer.k, group) : layer.k;
  check_stored_shape(layer, *tensors.codes, "codes", across ? layer.n : words_for(layer, layer.n),
                     across ? words_for(layer, padded_k) : layer.k);
  scales_by_output(layer, *tensors.scales);
  if (tensors.zeros != nullptr) zeros_by_output(layer, *tensors.zeros);
  if (tensors.g_idx != nullptr) check_group_indices(layer, checked_matrix(tensors.g_idx, "g_idx"), padded_k);
  return layer;
}

bitmill_matrix codes_by_output(const Layer& layer, const bitmill_matrix& codes) {
  return layer.scheme.transposed ? transposed(codes) : codes;
}

bitmill_matrix scales_by_output(const Layer& layer, const bitmill_matrix& scales) {
  return unpacked_table(layer, scales, "scales");
}

bitmill_matrix zeros_by_output(const Layer& layer, const bitmill_matrix& zeros) {
  if (zeros.dtype != layer.scheme.word) return unpacked_table(layer, zeros, "zeros");
  const int64_t n = layer.n;
  if (layer.scheme.zeros == Packing::across) return table(layer, zeros, "zeros", n, words_for(layer, layer.groups));
  return table(layer, zeros, "zeros", words_for(layer, n), layer.groups);
}

}  // namespace bitmill::layouts
