// The caller's own codes and scales into the packed layout, with no value changed.
#include <algorithm>
#include <array>
#include <cstddef>
#include <iomanip>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
#include "format/packing/packer.hpp"
#include "format/rows.hpp"
#include "format/scales.hpp"

namespace bitmill {
namespace {

constexpr const char* kPassOneGlobal = "pass only the one that the checkpoint stores";

// ---- Types and shapes ----

void check_code_matrix(const Layout& layout, const bitmill_matrix& codes) {
  const CodeType type = code_type(layout.format.codes);
  std::vector<bitmill_dtype> allowed = {type.dtype};
  if (type.bits <= 8 && type.dtype != BITMILL_U8)
    allowed.insert(is_integer(layout.format.codes) ? allowed.begin() : allowed.end(), BITMILL_U8);
  if (type.bits == 4) allowed.push_back(BITMILL_U4X2);
  check_dtype(codes, "codes", allowed);
  if (codes.dtype == BITMILL_U4X2) {
    check_shape(codes, "codes", layout.n, cdiv(layout.k, 2), "with two codes per element");
  } else {
    check_shape(codes, "codes", layout.n, layout.k, "with one code per element");
  }
}

void check_scale_shape(const Layout& layout, const bitmill_matrix& matrix, const char* name) {
  constexpr std::array kMeanings = {"one per row and group", "one per block of 128 by 128", "one for the whole tensor"};
  check_shape(matrix, name, cdiv(layout.n, rows_per_scale(layout)), cdiv(layout.k, layout.group),
              kMeanings.at(static_cast<int>(layout.format.sharing)));
}

// The scales with their true type, where they came as bits.
bitmill_matrix typed_scales(const Format& format, bitmill_matrix scales) {
  if (scales.dtype == BITMILL_U8 && scale_bytes(format.scales) == 1) scales.dtype = scale_dtype(format.scales);
  return scales;
}

void check_scales(const Layout& layout, const bitmill_matrix* given) {
  if (layout.format.is_dense()) {
    if (given != nullptr) reject("scales is given but ", format_name(layout.format), " has none; leave it out");
    return;
  }
  const bitmill_matrix scales = typed_scales(layout.format, checked_matrix(given, "scales"));
  check_dtype(scales, "scales", {BITMILL_F16, BITMILL_BF16, BITMILL_F32, BITMILL_E4M3, BITMILL_E8M0});
  check_scale_shape(layout, scales, "scales");
}

void check_zeros(const Layout& layout, const bitmill_matrix* zeros) {
  const std::string format = format_name(layout.format);
  if (layout.format.zeros == Zeros::none) {
    if (zeros != nullptr) reject("zeros is given but ", format, " has none; leave it out, or use a -zeros format");
    return;
  }
  if (zeros == nullptr) reject("zeros is missing, and ", format, " needs zero points; pass them, or drop -zeros");
  check_dtype(checked_matrix(zeros, "zeros"), "zeros",
              {BITMILL_U8, BITMILL_I8, BITMILL_F16, BITMILL_BF16, BITMILL_F32});
  check_scale_shape(layout, *zeros, "zeros");
}

void check_global(const Layout& layout, const bitmill_matrix* global, const char* name) {
  if (global == nullptr) return;
  if (!layout.format.has_row_factors()) {
    reject(name, " is given for ", format_name(layout.format), ", but only nvfp4 has one; leave it out");
  }
  check_dtype(checked_matrix(global, name), name, {BITMILL_F16, BITMILL_BF16, BITMILL_F32});
  if (global->rows != 1 || global->cols != 1) check_shape(*global, name, layout.n, 1, "or [1, 1]");
}

void check_columns(const Storage& storage, const bitmill_matrix* columns) {
  if (columns == nullptr) {
    if (storage.gathers()) reject("columns is missing, and the weight is gathered; pass each stored column's input");
    return;
  }
  if (!storage.gathers()) reject("columns is given, but the weight is not gathered; create it with a gathered_k");
  check_dtype(checked_matrix(columns, "columns"), "columns", {BITMILL_I32});
  check_shape(*columns, "columns", 1, storage.layout.k, "one per stored column");
}

// ---- Values ----

template <class... Parts>
[[noreturn]] void reject_value(const char* name, int64_t row, int64_t col, double value, const Parts&... parts) {
  reject(name, "[", row, ", ", col, "] is ", std::setprecision(9), value, parts...);
}

// The row has a value that is not finite.
void reject_row(const bitmill_matrix& matrix, const char* name, int64_t row) {
  std::vector<float> values(matrix.cols);
  load_finite_row(matrix, name, row, values);
}

void explain_code(const Format& format, const packing::CodeSource& source, const packing::Fault& fault) {
  const int offset = source.offset;
  if (code_bits(format.codes) > 4) {
    reject_value("codes", fault.row, fault.index, fault.value, ", the bits of a NaN or an infinity in ",
                 code_type(format.codes).name, "; every value must be finite");
  }
  reject_value("codes", fault.row, fault.index,
               offset == 0 ? fault.value : static_cast<int8_t>(static_cast<int>(fault.value) - offset),
               "; 4-bit codes in ", dtype_name(source.codes.dtype), " must be from ", -offset, " to ", 15 - offset);
}

void explain_part(const Format& format, const packing::CodeSource& source, const packing::Fault& fault) {
  using packing::Flaw;
  const auto& [row, flaw, group, value] = fault;
  const int offset = source.offset;
  const char* type = dtype_name(source.stored_scales);
  const int64_t divisor_row = source.global_divisor.rows == 1 ? 0 : row;
  switch (flaw) {
    case Flaw::scale_not_finite:
      return reject_row(source.scales, "scales", row / source.rows_per_scale);
    case Flaw::scale_inexact:
      reject_value(
          "scales", row / source.rows_per_scale, group, value, ", which ", type, " cannot hold exactly; ",
          scale_bytes(format.scales) == 1 ? "pass scales of that type" : "set scale_dtype to the scales' own type");
    case Flaw::zero_not_finite:
      return reject_row(source.zeros, "zeros", row);
    case Flaw::zero_out_of_range:
      reject_value("zeros", row, group, value, "; with these codes, integer zero points must be whole numbers from ",
                   -offset, " to ", code_type(format.codes).largest - offset, ". For others, set zero_dtype to ", type);
    case Flaw::zero_inexact:
      reject_value("zeros", row, group, value, ", which ", type,
                   " cannot hold exactly; set scale_dtype and zero_dtype to float32");
    case Flaw::shifted_zero_inexact:
      reject_value("zeros", row, group, value, "; with int8 codes it is stored plus ", offset, ", which ", type,
                   " cannot hold exactly. Pass unsigned codes and zero points",
                   format.scales == Scales::f32 ? "" : ", or use float32 scales");
    case Flaw::global_scale_not_finite:
      return reject_row(source.global_scale, "global_scale", source.global_scale.rows == 1 ? 0 : row);
    case Flaw::global_divisor_not_finite:
      return reject_row(source.global_divisor, "global_divisor", divisor_row);
    case Flaw::two_globals:
      reject_value("global_divisor", divisor_row, 0, value, ", and that row has a global_scale too; ", kPassOneGlobal);
    case Flaw::bad_divisor:
      reject_value("global_divisor", divisor_row, 0, value,
                   "; a divisor must not be zero, and its reciprocal must be a normal float32");
    default:
      explain_code(format, source, fault);
  }
}

std::vector<int32_t> load_map(const Storage& storage, const bitmill_matrix* columns) {
  std::vector<int32_t> map(storage.gathered_k());
  std::vector<bool> seen(storage.inputs);
  for (int64_t col = 0; col < std::ssize(map); ++col) {
    const int32_t input = map[col] = *element<int32_t>(*columns, 0, col);
    if (input == kPadding) continue;
    if (input < 0 || input >= storage.inputs || seen[input]) {
      reject("columns[", col, "] is ", input, "; list each input from 0 to ", storage.inputs - 1,
             " once, and -1 for padding");
    }
    seen[input] = true;
  }
  if (const auto missing = std::ranges::find(seen, false); missing != seen.end()) {
    reject("columns lacks the input ", missing - seen.begin(), "; list each from 0 to ", storage.inputs - 1, " once");
  }
  return map;
}

}  // namespace

void check_codes(const Storage& storage, const bitmill_codes& parts) {
  const Layout& layout = storage.layout;
  check_columns(storage, parts.columns);
  check_code_matrix(layout, checked_matrix(parts.codes, "codes"));
  check_scales(layout, parts.scales);
  check_zeros(layout, parts.zeros);
  check_global(layout, parts.global_scale, "global_scale");
  check_global(layout, parts.global_divisor, "global_divisor");
  const bool has_both = parts.global_scale != nullptr && parts.global_divisor != nullptr;
  if (has_both && (parts.global_scale->rows != layout.n || parts.global_divisor->rows != layout.n)) {
    reject("global_scale and global_divisor are both given; ", kPassOneGlobal);
  }
}

void pack(packing::Packer& packer, const Storage& storage, const bitmill_codes& parts, std::byte* packed) {
  const Format& format = storage.layout.format;
  const std::vector<int32_t> map = load_map(storage, parts.columns);
  const auto given = [](const bitmill_matrix* matrix) { return matrix == nullptr ? bitmill_matrix{} : *matrix; };
  const packing::CodeSource source{.codes = *parts.codes,
                                   .scales = typed_scales(format, given(parts.scales)),
                                   .zeros = given(parts.zeros),
                                   .global_scale = given(parts.global_scale),
                                   .global_divisor = given(parts.global_divisor),
                                   .rows_per_scale = static_cast<uint32_t>(rows_per_scale(storage.layout)),
                                   .stored_scales = scale_dtype(format.scales),
                                   .offset = parts.codes->dtype == BITMILL_I8 ? middle_code(format.codes) : 0};
  packer.write({storage.layout, packed}, source,
               [&](const packing::Fault& fault) { explain_part(format, source, fault); });
  packer.write_map(storage, map, packed);
}

}  // namespace bitmill
