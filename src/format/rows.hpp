// One row of a packed weight as plain numbers, on the host.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

void read_row(const Layout& layout, const std::byte* packed, int64_t index, Row& row);

// The numbers that the first values.size() codes stand for, before zero point and scale.
void decode_codes(Codes codes, Row& row, std::span<float> values);

RowFactor read_factor(const Layout& layout, const std::byte* packed, int64_t index);

}  // namespace bitmill
