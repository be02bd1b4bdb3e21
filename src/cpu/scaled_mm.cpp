// Splits scaled_mm into panels and blocks of tokens, and does all that comes before and after the kernels.
#include <algorithm>
#include <memory>
#include <string_view>

#include "cpu/matmul.hpp"
#include "cpu/scaled_run.hpp"
#include "cpu/tasks.hpp"
#include "cpu/w8a8.hpp"
#include "format/elements.hpp"

namespace bitmill::cpu {
namespace {

static_assert(kRunCols == kBlockSide && kBlockSide % kPanelRows == 0, "a run of a panel has one block scale");

using RunCodes = std::array<uint8_t, size_t{kPanelRows} * kRunCols>;

auto* choose_scaled_kernel() {
#ifdef __x86_64__
  if (std::string_view(instruction_set()) == "avx2") return multiply_run_avx2;
#endif
  return multiply_run_portable;
}

template <class T>
const T& at(const bitmill_matrix& matrix, int64_t row, int64_t col) {
  return static_cast<const T*>(matrix.data)[row * matrix.row_stride + col * matrix.col_stride];
}

// Points `run` at the codes from (row, col) on: in place, or at a copy padded with zeros if they are strided or few.
void find_codes(const bitmill_matrix& w, int64_t row, int64_t col, RunCodes& copy, ScaledRun& run) {
  const int64_t rows = std::min<int64_t>(kPanelRows, w.rows - row);
  const int64_t cols = std::min<int64_t>(kRunCols, w.cols - col);
  const bool in_place = rows == kPanelRows && cols == kRunCols && w.col_stride == 1;
  run.codes = in_place ? &at<uint8_t>(w, row, col) : copy.data();
  run.row_stride = in_place ? w.row_stride : kRunCols;
  if (in_place) return;
  copy.fill(0);
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < cols; ++j) copy[i * kRunCols + j] = at<uint8_t>(w, row + i, col + j);
  }
}

// Some consecutive tokens as floats: [run][token][kRunCols], with zeros past K.
struct ScaledSlab {
  int64_t first = 0, count = 0;
  std::unique_ptr<float[]> values;  // a vector would first clear it

  [[nodiscard]] float* run_of(int64_t token, int64_t run) const { return &values[(run * count + token) * kRunCols]; }
};

struct ScaledProduct : ScaledOperands {
  int64_t runs = cdiv(a.cols, kRunCols);
  int64_t padded_k = std::max<int64_t>(runs, 1) * kRunCols;
  void (*kernel)(const ScaledRun&) = choose_scaled_kernel();

  void load(const ScaledSlab& slab) const {
    for_each_index(slab.count, cdiv(kTaskValues, padded_k), [&](int64_t token) {
      for (int64_t run = 0; run < runs; ++run) {
        const std::span<float> values(slab.run_of(token, run), kRunCols);
        const int64_t cols = std::min<int64_t>(kRunCols, a.cols - run * kRunCols);
        load_elements(a, slab.first + token, run * kRunCols, values.first(cols));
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
      add_runs(slab, first, row, totals);
      store(slab.first + first, row, totals);
    });
  }

  void add_runs(const ScaledSlab& slab, int64_t first, int64_t row, std::span<PanelTotals> totals) const {
    RunCodes copy;
    std::array<double, kBlockTokens> scales;
    scales.fill(1);
    for (int64_t index = 0; index < runs; ++index) {
      for (int64_t token = 0; block_scales && token < std::ssize(totals); ++token) {
        scales[token] = double{at<float>(a_scales, slab.first + first + token, index)} *
                        at<float>(w_scales, row / kBlockSide, index);
      }
      ScaledRun run{nullptr, 0, slab.run_of(first, index), scales.data(), totals};
      find_codes(w, row, index * kRunCols, copy, run);
      kernel(run);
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
