// Splits a product into panels and blocks of tokens, and does all that comes before and after the kernels.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "base/matrix.hpp"
#include "cpu/cpu.hpp"
#include "cpu/panel.hpp"
#include "cpu/tasks.hpp"
#include "format/elements.hpp"
#include "format/numbers.hpp"
#include "format/rows.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace bitmill::cpu {
namespace {

struct Kernel {
  const char* name;
  void (*multiply)(const PanelProduct&);
  void (*multiply_interval)(const ScaledInterval&);
};

Kernel choose_kernel() {
#ifdef __x86_64__
  const char* wanted = std::getenv("BITMILL_CPU_KERNELS");
  const bool forced = wanted != nullptr && std::string_view(wanted) == "portable";
  std::array<unsigned, 4> id{};
  const bool has_f16c = __get_cpuid(1, id.data(), &id[1], &id[2], &id[3]) != 0 && (id[2] & bit_F16C) != 0;
  __builtin_cpu_init();
  if (!forced && has_f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return {"avx2", multiply_avx2, multiply_interval_avx2};
  }
#endif
  return {"portable", multiply_portable, multiply_interval_portable};
}

const Kernel& kernel() {
  static const Kernel chosen = choose_kernel();
  return chosen;
}

// Some consecutive tokens as floats, in the order that the product's kernel reads.
struct Slab {
  int64_t first = 0, count = 0;
  std::unique_ptr<float[]> values;  // a vector would first clear it
  std::vector<double> units;        // per token: what 1 in `values` stands for
};

// The tokens from `first` on, counted within their slab, times one panel.
template <class Product>
void multiply_block(const Product& product, const Slab& slab, int64_t first, int64_t tokens, int64_t panel) {
  alignas(64) std::array<PanelTotals, kBlockTokens> totals;
  std::fill_n(totals.begin(), tokens, PanelTotals{});
  product.add(slab, first, panel, std::span(totals).first(tokens));

  const int64_t first_row = panel * kPanelRows, rows = std::min<int64_t>(kPanelRows, product.y.cols - first_row);
  std::array<float, kPanelRows> factors{}, biases{};
  for (int row = 0; row < rows; ++row) factors[row] = product.factor(first_row + row);
  if (product.bias != nullptr) load_elements(*product.bias, 0, first_row, std::span(biases).first(rows));
  for (int64_t token = 0; token < tokens; ++token) {
    PanelTotals& values = totals[token];
    const double unit = slab.units[first + token];
    for (int row = 0; row < rows; ++row) values[row] = values[row] * unit * factors[row] + biases[row];
    store_elements(product.y, slab.first + first + token, first_row, std::span(values).first(rows));
  }
}

// A product loads a token into `pitch` floats and returns their unit, adds a panel's sums to some tokens' totals, and
// has a factor for each row.
template <class Product>
void multiply_by_slabs(const Product& product, int64_t pitch) {
  const int64_t m = product.y.rows, panels = cdiv(product.y.cols, kPanelRows);
  const int64_t slab_tokens = std::min(m, cdiv(kSlabValues, pitch));
  Slab slab;
  slab.values.reset(new float[slab_tokens * pitch]);
  slab.units.resize(slab_tokens);
  for (; slab.first < m; slab.first += slab.count) {
    slab.count = std::min(slab_tokens, m - slab.first);
    for_each_index(slab.count, cdiv(kTaskValues, pitch),
                   [&](int64_t token) { slab.units[token] = product.load(slab, token); });
    const int64_t blocks = cdiv(slab.count, kBlockTokens), block_tokens = cdiv(slab.count, blocks);
    for_each_index(blocks * panels, cdiv(kTaskProducts, block_tokens * kPanelRows * pitch), [&](int64_t index) {
      const int64_t first = index / panels * block_tokens;
      multiply_block(product, slab, first, std::min(block_tokens, slab.count - first), index % panels);
    });
  }
}

// ---- matmul, whose slab is [token][K] ----

// Scales a token by a power of two, to as high as an interval's sum can bear, and returns the inverse of that power.
double raise_to_ceiling(const Format& format, std::span<float> token) {
  // An interval adds 2^7 products. A fractional zero point may be any float.
  const int code_exponent = std::max(std::ilogb(largest_value(format.codes)) + 1, 9);
  const int ceiling = 127 - 7 - (format.zeros == Zeros::fractional ? 128 : code_exponent);
  int32_t largest = 0;  // the exponent field of the largest finite value
  for (const float& value : token) {
    const int32_t field = std::bit_cast<int32_t>(value) >> 23 & 255;
    largest = std::max(largest, (field + 1) & 255);
  }
  const int shift = ceiling - (std::max(largest, 2) - 127);
  for (float& value : token) value = static_cast<float>(value * power_of_two(shift));
  return power_of_two(-shift);
}

struct PackedProduct {
  const Layout& layout;
  const std::byte* packed;
  const bitmill_matrix& x;
  const bitmill_matrix* bias;
  const bitmill_matrix& y;

  double load(const Slab& slab, int64_t token) const {
    const std::span<float> values(&slab.values[token * layout.k], layout.k);
    load_elements(x, slab.first + token, 0, values);
    return raise_to_ceiling(layout.format, values);
  }

  void add(const Slab& slab, int64_t first, int64_t panel, std::span<PanelTotals> totals) const {
    kernel().multiply({layout, packed, panel, &slab.values[first * layout.k], totals});
  }

  float factor(int64_t row) const { return read_factor(layout, packed, row).multiplier; }
};

// ---- scaled_mm, whose slab is [interval][token][kIntervalCols], with zeros past K ----

static_assert(kIntervalCols == kBlockSide && kBlockSide % kPanelRows == 0,
              "an interval of a panel has one block scale");

using IntervalCodes = std::array<uint8_t, size_t{kPanelRows} * kIntervalCols>;

// Points `interval` at the codes from (row, col) on: in place, or at a copy padded with zeros if they are strided or
// few.
void find_codes(const bitmill_matrix& w, int64_t row, int64_t col, IntervalCodes& copy, ScaledInterval& interval) {
  const int64_t rows = std::min<int64_t>(kPanelRows, w.rows - row);
  const int64_t cols = std::min<int64_t>(kIntervalCols, w.cols - col);
  const bool in_place = rows == kPanelRows && cols == kIntervalCols && w.col_stride == 1;
  interval.codes = in_place ? element<uint8_t>(w, row, col) : copy.data();
  interval.row_stride = in_place ? w.row_stride : kIntervalCols;
  if (in_place) return;
  copy.fill(0);
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < cols; ++j) copy[i * kIntervalCols + j] = *element<uint8_t>(w, row + i, col + j);
  }
}

// The compiler turns these loops into integer dot products.
void multiply_integer_interval(const ScaledInterval& interval) {
  std::array<int16_t, kIntervalCols> x;
  for (size_t token = 0; token < interval.totals.size(); ++token) {
    std::copy_n(interval.x + token * kIntervalCols, kIntervalCols, x.begin());
    for (int row = 0; row < kPanelRows; ++row) {
      const auto* codes = reinterpret_cast<const int8_t*>(interval.codes + row * interval.row_stride);
      interval.totals[token][row] += std::inner_product(x.begin(), x.end(), codes, 0);
    }
  }
}

struct ScaledProduct : ScaledOperands {
  int64_t intervals = cdiv(a.cols, kIntervalCols);

  static float* values_of(const Slab& slab, int64_t token, int64_t interval) {
    return &slab.values[(interval * slab.count + token) * kIntervalCols];
  }

  double load(const Slab& slab, int64_t token) const {
    for (int64_t interval = 0; interval < intervals; ++interval) {
      const std::span<float> values(values_of(slab, token, interval), kIntervalCols);
      const int64_t cols = std::min<int64_t>(kIntervalCols, a.cols - interval * kIntervalCols);
      load_elements(a, slab.first + token, interval * kIntervalCols, values.first(cols));
      std::ranges::fill(values.subspan(cols), 0.0F);
    }
    return block_scales ? 1 : *element<float>(a_scales, slab.first + token, 0);
  }

  void add(const Slab& slab, int64_t first, int64_t panel, std::span<PanelTotals> totals) const {
    const int64_t row = panel * kPanelRows;
    IntervalCodes copy;
    std::array<double, kBlockTokens> scales;
    scales.fill(1);
    for (int64_t index = 0; index < intervals; ++index) {
      for (int64_t token = 0; block_scales && token < std::ssize(totals); ++token) {
        scales[token] = double{*element<float>(a_scales, slab.first + first + token, index)} *
                        *element<float>(w_scales, row / kBlockSide, index);
      }
      ScaledInterval interval{nullptr, 0, values_of(slab, first, index), scales.data(), totals};
      find_codes(w, row, index * kIntervalCols, copy, interval);
      (a.dtype == BITMILL_I8 ? multiply_integer_interval : kernel().multiply_interval)(interval);
    }
    if (w_sums.data != nullptr) take_off_zero_points(slab.first + first, row, totals);
  }

  void take_off_zero_points(int64_t first_token, int64_t first_row, std::span<PanelTotals> totals) const {
    for (int64_t token = 0; token < std::ssize(totals); ++token) {
      const double zero = a_zeros.data == nullptr ? 1 : *element<int32_t>(a_zeros, first_token + token, 0);
      for (int64_t row = first_row; row < std::min(first_row + kPanelRows, w.rows); ++row) {
        totals[token][row - first_row] -= zero * *element<int32_t>(w_sums, row, 0);
      }
    }
  }

  float factor(int64_t row) const { return block_scales ? 1 : *element<float>(w_scales, row, 0); }
};

}  // namespace

void matmul(const Layout& layout, const std::byte* packed, const bitmill_matrix& x, const bitmill_matrix* bias,
            const bitmill_matrix& y) {
  multiply_by_slabs(PackedProduct{layout, packed, x, bias, y}, layout.k);
}

void scaled_mm(const ScaledOperands& operands) {
  multiply_by_slabs(ScaledProduct{operands}, round_up(std::max<int64_t>(operands.a.cols, 1), kIntervalCols));
}

const char* instruction_set() { return kernel().name; }

}  // namespace bitmill::cpu
