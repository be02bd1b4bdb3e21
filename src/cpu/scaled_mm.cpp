// Splits scaled_mm into panels and blocks of tokens, and does all that comes before and after the kernels.
#include <algorithm>
#include <memory>
#include <string_view>

#include "cpu/matmul.hpp"
#include "cpu/scaled_interval.hpp"
#include "cpu/tasks.hpp"
#include "cpu/w8a8.hpp"
#include "format/elements.hpp"

namespace bitmill::cpu {
namespace {

static_assert(kIntervalCols == kBlockSide && kBlockSide % kPanelRows == 0,
              "an interval of a panel has one block scale");

using IntervalCodes = std::array<uint8_t, size_t{kPanelRows} * kIntervalCols>;

auto* choose_scaled_kernel() {
#ifdef __x86_64__
  if (std::string_view(instruction_set()) == "avx2") return multiply_interval_avx2;
#endif
  return multiply_interval_portable;
}

template <class T>
const T& at(const bitmill_matrix& matrix, int64_t row, int64_t col) {
  return static_cast<const T*>(matrix.data)[row * matrix.row_stride + col * matrix.col_stride];
}

// Points `interval` at the codes from (row, col) on: in place, or at a copy padded with zeros if they are strided or
// few.
void find_codes(const bitmill_matrix& w, int64_t row, int64_t col, IntervalCodes& copy, ScaledInterval& interval) {
  const int64_t rows = std::min<int64_t>(kPanelRows, w.rows - row);
  const int64_t cols = std::min<int64_t>(kIntervalCols, w.cols - col);
  const bool in_place = rows == kPanelRows && cols == kIntervalCols && w.col_stride == 1;
  interval.codes = in_place ? &at<uint8_t>(w, row, col) : copy.data();
  interval.row_stride = in_place ? w.row_stride : kIntervalCols;
  if (in_place) return;
  copy.fill(0);
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < cols; ++j) copy[i * kIntervalCols + j] = at<uint8_t>(w, row + i, col + j);
  }
}

// Some consecutive tokens as floats: [interval][token][kIntervalCols], with zeros past K.
struct ScaledSlab {
  int64_t first = 0, count = 0;
  std::unique_ptr<float[]> values;  // a vector would first clear it

  [[nodiscard]] float* interval_of(int64_t token, int64_t interval) const {
    return &values[(interval * count + token) * kIntervalCols];
  }
};

struct ScaledProduct : ScaledOperands {
  int64_t intervals = cdiv(a.cols, kIntervalCols);
  int64_t padded_k = std::max<int64_t>(intervals, 1) * kIntervalCols;
  void (*kernel)(const ScaledInterval&) = choose_scaled_kernel();

  void load(const ScaledSlab& slab) const {
    for_each_index(slab.count, cdiv(kTaskValues, padded_k), [&](int64_t token) {
      for (int64_t interval = 0; interval < intervals; ++interval) {
        const std::span<float> values(slab.interval_of(token, interval), kIntervalCols);
        const int64_t cols = std::min<int64_t>(kIntervalCols, a.cols - interval * kIntervalCols);
        load_elements(a, slab.first + token, interval * kIntervalCols, values.first(cols));
        std::ranges::fill(values.subspan(cols), 0.0F);
      }
    });
  }

  void multiply(const ScaledSlab& slab) const {
    const int64_t panels = cdiv(w.rows, kPanelRows);
    const int64_t blocks = cdiv(slab.count, kBlockTokens);
    const int64_t block_tokens = cdiv(slab.count, blocks);
    const int64_t grain = cdiv(kTaskProducts, block_tokens * kPanelRows * padded_k);
    for_each_index(blocks * panels, grain, [&](int64_t index) {
      const int64_t row = index % panels * kPanelRows;
      const int64_t first = index / panels * block_tokens;
      alignas(64) std::array<PanelTotals, kBlockTokens> storage;
      const auto totals = std::span(storage).first(std::min(block_tokens, slab.count - first));
      std::ranges::fill(totals, PanelTotals{});
      add_intervals(slab, first, row, totals);
      store(slab.first + first, row, totals);
    });
  }

  void add_intervals(const ScaledSlab& slab, int64_t first, int64_t row, std::span<PanelTotals> totals) const {
    IntervalCodes copy;
    std::array<double, kBlockTokens> scales;
    scales.fill(1);
    for (int64_t index = 0; index < intervals; ++index) {
      for (int64_t token = 0; block_scales && token < std::ssize(totals); ++token) {
        scales[token] = double{at<float>(a_scales, slab.first + first + token, index)} *
                        at<float>(w_scales, row / kBlockSide, index);
      }
      ScaledInterval interval{nullptr, 0, slab.interval_of(first, index), scales.data(), totals};
      find_codes(w, row, index * kIntervalCols, copy, interval);
      kernel(interval);
    }
  }

  void store(int64_t first_token, int64_t first_row, std::span<PanelTotals> totals) const {
    const int64_t rows = std::min<int64_t>(kPanelRows, w.rows - first_row);
    std::array<float, kPanelRows> factors{};
    std::array<float, kPanelRows> biases{};
    for (int row = 0; row < rows; ++row) factors[row] = block_scales ? 1 : at<float>(w_scales, first_row + row, 0);
    if (bias != nullptr) load_elements(*bias, 0, first_row, std::span(biases).first(rows));
    for (int64_t token = 0; token < std::ssize(totals); ++token) {
      PanelTotals& values = totals[token];
      const double scale = block_scales ? 1 : at<float>(a_scales, first_token + token, 0);
      for (int row = 0; row < rows; ++row) values[row] = values[row] * scale * factors[row] + biases[row];
      store_elements(y, first_token + token, first_row, std::span(values).first(rows));
    }
  }
};

}  // namespace

void scaled_mm(const ScaledOperands& operands) {
  const ScaledProduct product{operands};
  const int64_t m = operands.a.rows;
  const int64_t slab_tokens = std::min(m, cdiv(kSlabValues, product.padded_k));
  ScaledSlab slab;
  slab.values.reset(new float[slab_tokens * product.padded_k]);
  for (; slab.first < m; slab.first += slab.count) {
    slab.count = std::min(slab_tokens, m - slab.first);
    product.load(slab);
    product.multiply(slab);
  }
}

}  // namespace bitmill::cpu
