// Moves one row of a weight between plain numbers and the packed layout.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include "base/integers.hpp"
#include "format/layout.hpp"
#include "format/scales.hpp"

namespace bitmill {

// Holds one code: an unsigned integer, or the bits of a float.
template <Codes kCodes>
using Code = std::conditional_t<(code_bits(kCodes) > 8), uint16_t, uint8_t>;

constexpr int code_bytes(Codes codes) { return cdiv(code_bits(codes), 8); }

// W[col] = (code - zero) * scale * factor, with the scale and the zero point of the column's group.
struct Row {
  explicit Row(const Layout& layout);

  std::vector<uint8_t> codes;  // a Code for each column of the padded K
  std::vector<float> scales;   // one per group that has columns; each fits the stored type
  std::vector<float> zeros;    // the same; a format without zero points has its fixed one here
  RowFactor factor{.multiplier = 1, .divisor = 0};

  template <Codes kCodes>
  [[nodiscard]] Code<kCodes>* codes_of() {
    return reinterpret_cast<Code<kCodes>*>(codes.data());
  }
};

constexpr int zero_bits(const Format& format) {
  if (format.zeros == Zeros::none) return 0;
  return format.zeros == Zeros::integer ? code_bits(format.codes) : 8 * scale_bytes(format.scales);
}

inline uint32_t encode_zero(const Format& format, float zero) {
  return format.zeros == Zeros::integer ? static_cast<uint32_t>(zero) : encode_scale(format.scales, zero);
}

// One group's part of a row of K values.
template <class T>
std::span<T> group_of(const Layout& layout, T* row, int64_t group) {
  const int64_t first = group * layout.group;
  return {row + first, static_cast<size_t>(std::min(layout.group, layout.k - first))};
}

inline int64_t rows_per_scale(const Layout& layout) {
  return layout.format.sharing == Sharing::row ? 1 : (layout.format.sharing == Sharing::block ? kBlockSide : layout.n);
}

// The rows of a panel that the weight has.
inline int rows_in_panel(const Layout& layout, int64_t panel) {
  return static_cast<int>(std::min<int64_t>(kPanelRows, layout.n - panel * kPanelRows));
}

// Is called once per row, with scratch for K floats, and sets the first K codes and all that the format stores of the
// rest.
using FillRow = std::function<void(int64_t index, std::span<float> scratch, Row& row)>;

// Writes every byte of a packed weight, in parallel.
void write_rows(const Layout& layout, std::byte* packed, const FillRow& fill);

// The same where rows share some work. One thread takes a band of panels, and start_band gives their `fill`.
void write_bands(const Layout& layout, std::byte* packed, int64_t band_panels,
                 const std::function<FillRow(int64_t first_row, int64_t rows)>& start_band);

void read_row(const Layout& layout, const std::byte* packed, int64_t index, Row& row);

// The numbers that the first values.size() codes stand for, before zero point and scale.
void decode_codes(Codes codes, Row& row, std::span<float> values);

RowFactor read_factor(const Layout& layout, const std::byte* packed, int64_t index);

}  // namespace bitmill
