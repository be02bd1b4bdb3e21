// The CPU kernels in plain C++, a row at a time.
#include <algorithm>
#include <numeric>
#include <vector>

#include "cpu/panel.hpp"
#include "format/numbers.hpp"
#include "format/rows.hpp"

namespace bitmill::cpu {
namespace {

// Separate sums let the compiler vectorise without changing the order of any of them.
float dot(const float* weights, const float* x, int64_t count) {
  constexpr int kLanes = 8;
  std::array<float, kLanes> sums{};
  const int64_t whole = count / kLanes * kLanes;
  for (int64_t col = 0; col < whole; col += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) sums[lane] += weights[col + lane] * x[col + lane];
  }
  float tail = 0;
  for (int64_t col = whole; col < count; ++col) tail += weights[col] * x[col];
  return std::accumulate(sums.begin(), sums.end(), tail);
}

}  // namespace

void multiply_portable(const PanelProduct& product) {
  const auto& [layout, packed, panel, x, totals] = product;
  Row row(layout);
  std::vector<float> weights(layout.k);
  for (int offset = 0; offset < rows_in_panel(layout, panel); ++offset) {
    read_row(layout, packed, panel * kPanelRows + offset, row);
    decode_codes(layout.format.codes, row, weights);
    for (int64_t group = 0; group < std::ssize(row.scales); ++group) {
      const std::span<float> part = group_of(layout, weights.data(), group);
      const float zero = row.zeros[group];
      const double scale = row.scales[group];
      for (float& weight : part) weight -= zero;
      for (int64_t col = 0; col < std::ssize(part); col += kIntervalCols) {
        const int64_t count = std::min<int64_t>(kIntervalCols, std::ssize(part) - col);
        for (int64_t token = 0; token < std::ssize(totals); ++token) {
          totals[token][offset] += scale * dot(&part[col], x + token * layout.k + group * layout.group + col, count);
        }
      }
    }
  }
}

void multiply_interval_portable(const ScaledInterval& interval) {
  std::array<float, kIntervalCols> weights;
  for (int row = 0; row < kPanelRows; ++row) {
    const uint8_t* codes = interval.codes + row * interval.row_stride;
    for (int col = 0; col < kIntervalCols; ++col) weights[col] = from_e4m3(codes[col]);
    for (size_t token = 0; token < interval.totals.size(); ++token) {
      interval.totals[token][row] +=
          interval.scales[token] * dot(weights.data(), interval.x + token * kIntervalCols, kIntervalCols);
    }
  }
}

}  // namespace bitmill::cpu
