// A packed weight back into the codes and scales that would pack it.
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <span>
#include <utility>

#include "base/error.hpp"
#include "base/matrix.hpp"
#include "base/threads.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
#include "format/rows.hpp"
#include "format/scales.hpp"

namespace bitmill {
namespace {

// The low bytes of `bits`, as many as an element has.
void store_bits(const bitmill_matrix& matrix, int64_t row, int64_t col, uint32_t bits) {
  const int64_t bytes = dtype_bytes(matrix.dtype);
  std::memcpy(static_cast<std::byte*>(matrix.data) + (row * matrix.row_stride + col * matrix.col_stride) * bytes, &bits,
              bytes);
}

template <Codes kCodes>
void store_codes(const bitmill_matrix& matrix, int64_t index, Row& row) {
  auto* to = static_cast<Code<kCodes>*>(matrix.data) + index * matrix.row_stride;
  const auto* codes = row.codes_of<kCodes>();
  const int64_t cols = matrix.cols, stride = matrix.col_stride;
  if (matrix.dtype == BITMILL_U4X2) {  // past an odd K the row has a 0
    for (int64_t col = 0; col < cols; ++col) to[col * stride] = codes[2 * col] | codes[2 * col + 1] << 4;
  } else {
    for (int64_t col = 0; col < cols; ++col) to[col * stride] = codes[col];
  }
}

void store_row(const Layout& layout, int64_t index, Row& row, const bitmill_codes& out) {
  const Format& format = layout.format;
  with_codes(format.codes, [&](auto codes) { store_codes<codes.value>(*out.codes, index, row); });
  const int64_t sharers = rows_per_scale(layout);
  if (format.is_dense() || index % sharers != 0) return;
  for (int64_t group = 0; group < std::ssize(row.scales); ++group) {
    store_bits(*out.scales, index / sharers, group, encode_scale(format.scales, row.scales[group]));
    if (format.zeros != Zeros::none) store_bits(*out.zeros, index, group, encode_zero(format, row.zeros[group]));
  }
  if (!format.has_row_factors()) return;
  const bool divides = row.factor.divisor != 0;
  store_bits(*out.global_scale, index, 0, encode_scale(Scales::f32, divides ? 1 : row.factor.multiplier));
  store_bits(*out.global_divisor, index, 0, encode_scale(Scales::f32, divides ? row.factor.divisor : 1));
}

void check_output(const bitmill_matrix* matrix, const char* name, std::initializer_list<bitmill_dtype> types) {
  check_dtype(checked_matrix(matrix, name), name, types);
  if (matrix->device != BITMILL_CPU) reject(name, " is on ", device_name(matrix->device), "; pass host memory");
  check_writable(*matrix, name);
}

}  // namespace

void check_unpacked(const Storage& storage, const bitmill_codes& out) {
  const Layout& layout = storage.layout;
  const Format& format = layout.format;
  if (format.has_row_factors()) {
    for (const auto& [global, name] : {std::pair(out.global_scale, "global_scale"),  //
                                       std::pair(out.global_divisor, "global_divisor")}) {
      check_output(global, name, {BITMILL_F32});
      check_shape(*global, name, layout.n, 1, "one per row");
    }
  }
  check_codes(storage, out);
  if (out.codes->dtype == BITMILL_I8) reject("codes has dtype int8, and unpacked codes are unsigned; pass uint8");
  check_output(out.codes, "codes", {out.codes->dtype});
  if (out.scales != nullptr) check_output(out.scales, "scales", {scale_dtype(format.scales)});
  if (out.zeros != nullptr) check_output(out.zeros, "zeros", {zero_dtype(format)});
  if (out.columns != nullptr) check_output(out.columns, "columns", {BITMILL_I32});
}

void unpack(const Storage& storage, const std::byte* packed, const bitmill_codes& out) {
  const Layout& layout = storage.layout;
  parallel_for(layout.panels, [&](int64_t panel) {
    Row row(layout);
    for (int offset = 0; offset < rows_in_panel(layout, panel); ++offset) {
      read_row(layout, packed, panel * kPanelRows + offset, row);
      store_row(layout, panel * kPanelRows + offset, row, out);
    }
  });
  const std::span<const int32_t> map = storage.map(packed);
  for (int64_t col = 0; col < std::ssize(map); ++col) store_bits(*out.columns, 0, col, map[col]);
}

}  // namespace bitmill
