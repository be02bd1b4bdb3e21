// The caller's own codes and scales into the packed layout, with no value changed.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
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

// What turns the caller's codes and zero points into unsigned ones.
int code_offset(const Format& format, const bitmill_codes& parts) {
  return parts.codes->dtype == BITMILL_I8 ? middle_code(format.codes) : 0;
}

// A stride of 1 comes as a constant, so that the compiler vectorises these loops.
template <class T, class Stride>
void copy_codes(const T* __restrict from, Stride stride, bool pairs, int offset, std::span<T> codes) {
  if (!pairs) {
    for (size_t col = 0; col < codes.size(); ++col) codes[col] = from[col * stride] + offset;
    return;
  }
  for (size_t pair = 0; pair < codes.size() / 2; ++pair) {
    codes[2 * pair] = from[pair * stride] & 15;
    codes[2 * pair + 1] = from[pair * stride] >> 4;
  }
  if (codes.size() % 2 != 0) codes.back() = from[codes.size() / 2 * stride] & 15;
}

// Finding does not vectorise, and so comes only after a pass that does.
template <class T, class IsBad>
auto first_bad(std::span<T> codes, IsBad is_bad) {
  T any = 0;
  for (const T code : codes) any |= is_bad(code) ? 1 : 0;
  return any == 0 ? codes.end() : std::ranges::find_if(codes, is_bad);
}

template <Codes kCodes>
void load_codes(const Layout& layout, const bitmill_codes& parts, int64_t index, Row& row) {
  constexpr CodeType kType = code_type(kCodes);
  const std::span codes(row.codes_of<kCodes>(), layout.k);
  const bitmill_matrix& matrix = *parts.codes;
  const auto* from = static_cast<const Code<kCodes>*>(matrix.data) + index * matrix.row_stride;
  const bool pairs = matrix.dtype == BITMILL_U4X2;
  const int offset = code_offset(layout.format, parts);
  if (matrix.col_stride == 1) {
    copy_codes(from, std::integral_constant<size_t, 1>(), pairs, offset, codes);
  } else {
    copy_codes(from, static_cast<size_t>(matrix.col_stride), pairs, offset, codes);
  }
  if (pairs) return;

  if constexpr (kType.bits > 4 && !is_integer(kCodes)) {
    const auto bad =
        first_bad(codes, [&](auto code) { return (code & ((1 << (kType.bits - 1)) - 1)) > kType.largest; });
    if (bad == codes.end()) return;
    reject_value("codes", index, bad - codes.begin(), *bad, ", the bits of a NaN or an infinity in ", kType.name,
                 "; every value must be finite");
  } else if constexpr (kType.bits == 4) {
    const auto bad = first_bad(codes, [](uint8_t code) { return code > 15; });
    if (bad == codes.end()) return;
    reject_value("codes", index, bad - codes.begin(), offset == 0 ? *bad : static_cast<int8_t>(*bad - offset),
                 "; 4-bit codes in ", dtype_name(matrix.dtype), " must be from ", -offset, " to ", 15 - offset);
  }
}

void load_scales(const Format& format, const bitmill_codes& parts, int64_t index, std::span<float> scales) {
  const bitmill_matrix matrix = typed_scales(format, *parts.scales);
  load_finite_row(matrix, "scales", index, scales);
  const bitmill_dtype stored = scale_dtype(format.scales);
  if (matrix.dtype == stored) return;
  for (int64_t group = 0; group < std::ssize(scales); ++group) {
    if (nearest_scale(format.scales, scales[group]) == scales[group]) continue;
    reject_value(
        "scales", index, group, scales[group], ", which ", dtype_name(stored), " cannot hold exactly; ",
        scale_bytes(format.scales) == 1 ? "pass scales of that type" : "set scale_dtype to the scales' own type");
  }
}

void load_zeros(const Format& format, const bitmill_codes& parts, int64_t index, std::span<float> zeros) {
  load_finite_row(*parts.zeros, "zeros", index, zeros);
  const int offset = code_offset(format, parts);
  const int top = (1 << code_bits(format.codes)) - 1;
  const char* type = dtype_name(scale_dtype(format.scales));
  for (int64_t group = 0; group < std::ssize(zeros); ++group) {
    const double zero = zeros[group];
    const double shifted = zero + offset;
    if (format.zeros == Zeros::integer) {
      if (zero != std::floor(zero) || shifted < 0 || shifted > top) {
        reject_value("zeros", index, group, zero, "; with these codes, integer zero points must be whole numbers from ",
                     -offset, " to ", top - offset, ". For others, set zero_dtype to ", type);
      }
    } else if (offset == 0 && nearest_scale(format.scales, zero) != zero) {
      reject_value("zeros", index, group, zero, ", which ", type,
                   " cannot hold exactly; set scale_dtype and zero_dtype to float32");
    } else if (nearest_scale(format.scales, shifted) != shifted || shifted - offset != zero ||
               shifted - zero != offset) {
      reject_value("zeros", index, group, zero, "; with int8 codes it is stored plus ", offset, ", which ", type,
                   " cannot hold exactly. Pass unsigned codes and zero points",
                   format.scales == Scales::f32 ? "" : ", or use float32 scales");
    }
    zeros[group] = static_cast<float>(shifted);
  }
}

// 1 if there is none.
float load_global(const bitmill_matrix* global, const char* name, int64_t index) {
  float value = 1;
  if (global != nullptr) load_finite_row(*global, name, global->rows == 1 ? 0 : index, {&value, 1});
  return value;
}

RowFactor load_factor(const bitmill_codes& parts, int64_t index) {
  const float multiplier = load_global(parts.global_scale, "global_scale", index);
  const float divisor = load_global(parts.global_divisor, "global_divisor", index);
  if (divisor == 1) return {.multiplier = multiplier, .divisor = 0};
  const int64_t row = parts.global_divisor->rows == 1 ? 0 : index;
  if (multiplier != 1) {
    reject_value("global_divisor", row, 0, divisor, ", and that row has a global_scale too; ", kPassOneGlobal);
  }
  if (divisor == 0 || !std::isnormal(1 / divisor)) {
    reject_value("global_divisor", row, 0, divisor,
                 "; a divisor must not be zero, and its reciprocal must be a normal float32");
  }
  return {.multiplier = 1 / divisor, .divisor = divisor};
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

void pack(const Storage& storage, const bitmill_codes& parts, std::byte* packed) {
  const Layout& layout = storage.layout;
  storage.write_map(load_map(storage, parts.columns), packed);
  write_rows(layout, packed, [&](int64_t index, std::span<float> /*scratch*/, Row& row) {
    with_codes(layout.format.codes, [&](auto codes) { load_codes<codes.value>(layout, parts, index, row); });
    if (parts.scales != nullptr) load_scales(layout.format, parts, index / rows_per_scale(layout), row.scales);
    if (parts.zeros != nullptr) load_zeros(layout.format, parts, index, row.zeros);
    row.factor = load_factor(parts, index);
  });
}

}  // namespace bitmill
