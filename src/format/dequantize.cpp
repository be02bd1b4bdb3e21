// Packed weights to the nearest floats.
#include <bit>
#include <vector>

#include "base/threads.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
#include "format/rows.hpp"

namespace bitmill {
namespace {

// a + b, with the last bit set if it is inexact. Narrowing that gives the float nearest to the exact sum.
double add_rounding_to_odd(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  const double error = (a - (sum - b_part)) + (b - b_part);
  if (error == 0) return sum;
  const uint64_t toward_zero = std::bit_cast<uint64_t>(sum) - ((error < 0) != (sum < 0) ? 1 : 0);
  return std::bit_cast<double>(toward_zero | 1);
}

// Every product here is exact in a double, and a quotient of floats survives being rounded twice.
void scale_group(const Format& format, const Row& row, int64_t group, std::span<const float> codes, double* values) {
  const double scale = row.scales[group];
  const double zero = row.zeros[group];
  const auto apply = [&](auto formula) { std::ranges::transform(codes, values, formula); };
  if (format.zeros == Zeros::fractional) {
    apply([&](double code) { return add_rounding_to_odd(code * scale, -zero * scale); });
  } else if (const double divisor = row.factor.divisor; divisor != 0) {
    apply([&](double code) { return code * scale / divisor; });
  } else {
    apply([&, step = scale * row.factor.multiplier](double code) { return (code - zero) * step; });
  }
}

}  // namespace

void dequantize(const Storage& storage, const std::byte* packed, const bitmill_matrix& out) {
  const Layout& layout = storage.layout;
  const std::span<const int32_t> map = storage.map(packed);
  parallel_for(layout.panels, [&](int64_t panel) {
    Row row(layout);
    std::vector<float> codes(layout.k);
    std::vector<double> values(layout.k), by_input(storage.inputs);
    for (int offset = 0; offset < rows_in_panel(layout, panel); ++offset) {
      const int64_t index = panel * kPanelRows + offset;
      read_row(layout, packed, index, row);
      decode_codes(layout.format.codes, row, codes);
      for (int64_t group = 0; group < std::ssize(row.scales); ++group) {
        scale_group(layout.format, row, group, group_of(layout, codes.data(), group), &values[group * layout.group]);
      }
      for (size_t col = 0; col < map.size(); ++col) {
        if (is_input(map[col], storage.inputs)) by_input[map[col]] = values[col];
      }
      store_elements(out, index, 0, storage.gathers() ? by_input : values);
    }
  });
}

}  // namespace bitmill
