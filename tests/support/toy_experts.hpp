// Experts whose results can be worked out by hand.
#pragma once

#include <algorithm>
#include <cmath>

#include "support/experts.hpp"
#include "support/status.hpp"

namespace bitmill::tests {

constexpr int64_t kToySize = 128;

// value(expert, row) is that of the whole row.
inline Stack toy_stack(int device, int64_t count, int64_t n, const std::function<double(int64_t, int64_t)>& value) {
  const Format format("bf16");
  return {device, format, format.spec(n, kToySize), count, [&](int64_t expert, const Weight& weight) {
            const Values values = make_grid(n, kToySize, [&](int64_t row, int64_t) { return value(expert, row); });
            check(bitmill_weight_quantize(weight.get(), Tensor(BITMILL_CPU, BITMILL_F32, values).matrix(), nullptr));
          }};
}

// On an x of ones, the gates are 32 and the ups 1, so that with SwiGLU expert e gives e + 1 in every column.
struct Toy {
  explicit Toy(int device, int64_t count = 4, int64_t first = 0, int64_t n = kToySize)
      : up(toy_stack(device, count, 2 * kToySize, [](int64_t, int64_t row) { return row % 2 == 0 ? 0.25 : 0x1p-7; })),
        down(toy_stack(device, count, n,
                       [=](int64_t expert, int64_t) { return static_cast<double>(first + expert + 1) / 4096; })),
        mixture{device, up, down} {}

  // Repeats the tokens.
  static MoeInputs inputs(const std::vector<std::vector<double>>& ids, double weight, int64_t times = 1) {
    const int64_t m = std::ssize(ids) * times, top_k = std::ssize(ids.front());
    return {BITMILL_BF16,
            {m, kToySize, 1},
            make_grid(m, top_k, [&](int64_t token, int64_t j) { return ids[token % ids.size()][j]; }),
            {m, top_k, weight}};
  }

  Stack up, down;
  Mixture mixture;
};

// y's rows have these values, in turn. One NaN is as good as another.
inline testing::AssertionResult has_rows(Values y, const std::vector<double>& rows) {
  Values expected = make_grid(y.rows, y.cols, [&](int64_t token, int64_t) { return rows[token % rows.size()]; });
  for (Values* values : {&y, &expected})
    std::ranges::replace_if(
        values->cells, [](double value) { return std::isnan(value); }, HUGE_VAL);
  return same_values(y, expected);
}

}  // namespace bitmill::tests
