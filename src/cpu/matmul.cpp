// Splits a product into panels and blocks of tokens, and does all that comes before and after the kernels.
#include "cpu/matmul.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/integers.hpp"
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
};

Kernel choose_kernel() {
#ifdef __x86_64__
  const char* wanted = std::getenv("BITMILL_CPU_KERNELS");
  const bool forced = wanted != nullptr && std::string_view(wanted) == "portable";
  std::array<unsigned, 4> id{};
  const bool has_f16c = __get_cpuid(1, id.data(), &id[1], &id[2], &id[3]) != 0 && (id[2] & bit_F16C) != 0;
  __builtin_cpu_init();
  if (!forced && has_f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return {"avx2", multiply_avx2};
  }
#endif
  return {"portable", multiply_portable};
}

const Kernel& kernel() {
  static const Kernel chosen = choose_kernel();
  return chosen;
}

// Scales a token by a power of two, to as high as an interval's sum can bear, and returns the inverse of that power.
double normalize(const Format& format, std::span<float> token) {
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

// Some consecutive tokens, ready for the kernels.
struct Slab {
  int64_t first = 0, count = 0;
  std::unique_ptr<float[]> values;  // a vector would first clear it
  std::vector<double> units;        // per token: what 1 in `values` stands for
};

struct Product {
  const Layout& layout;
  const std::byte* packed;
  const bitmill_matrix& x;
  const bitmill_matrix* bias;
  const bitmill_matrix& y;

  void load(Slab& slab) const {
    for_each_index(slab.count, cdiv(kTaskValues, layout.k), [&](int64_t token) {
      const std::span<float> values(&slab.values[token * layout.k], layout.k);
      load_elements(x, slab.first + token, 0, values);
      slab.units[token] = normalize(layout.format, values);
    });
  }

  void multiply(const Slab& slab) const {
    const int64_t blocks = cdiv(slab.count, kBlockTokens);
    const int64_t block_tokens = cdiv(slab.count, blocks);
    const int64_t grain = cdiv(kTaskProducts, block_tokens * kPanelRows * layout.k);
    for_each_index(blocks * layout.panels, grain, [&](int64_t index) {
      const int64_t panel = index % layout.panels;
      const int64_t first = index / layout.panels * block_tokens;
      alignas(64) std::array<PanelTotals, kBlockTokens> storage;
      const auto totals = std::span(storage).first(std::min(block_tokens, slab.count - first));
      std::ranges::fill(totals, PanelTotals{});
      kernel().multiply({layout, packed, panel, &slab.values[first * layout.k], totals});
      store(panel, slab.first + first, &slab.units[first], totals);
    });
  }

  void store(int64_t panel, int64_t first_token, const double* units, std::span<PanelTotals> totals) const {
    const int64_t first_row = panel * kPanelRows;
    const int rows = rows_in_panel(layout, panel);
    std::array<float, kPanelRows> factors{};
    std::array<float, kPanelRows> biases{};
    for (int row = 0; row < rows; ++row) factors[row] = read_factor(layout, packed, first_row + row).multiplier;
    if (bias != nullptr) load_elements(*bias, 0, first_row, std::span(biases).first(rows));
    for (int64_t token = 0; token < std::ssize(totals); ++token) {
      PanelTotals& values = totals[token];
      for (int row = 0; row < rows; ++row) values[row] = values[row] * units[token] * factors[row] + biases[row];
      store_elements(y, first_token + token, first_row, std::span(values).first(rows));
    }
  }
};

}  // namespace

void matmul(const Layout& layout, const std::byte* packed, const bitmill_matrix& x, const bitmill_matrix* bias,
            const bitmill_matrix& y) {
  const Product product{layout, packed, x, bias, y};
  const int64_t slab_tokens = std::min(x.rows, cdiv(kSlabValues, layout.k));
  Slab slab;
  slab.values.reset(new float[slab_tokens * layout.k]);
  slab.units.resize(slab_tokens);
  for (; slab.first < x.rows; slab.first += slab.count) {
    slab.count = std::min(slab_tokens, x.rows - slab.first);
    product.load(slab);
    product.multiply(slab);
  }
}

const char* instruction_set() { return kernel().name; }

}  // namespace bitmill::cpu
