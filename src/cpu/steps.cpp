// The steps before and after a bare product, a token at a time.
#include <vector>

#include "base/matrix.hpp"
#include "cpu/cpu.hpp"
#include "cpu/tasks.hpp"
#include "format/elements.hpp"
#include "format/storage.hpp"

namespace bitmill::cpu {
namespace {

// Zeros for a matrix that is null.
std::vector<float> row_of(const bitmill_matrix* matrix, int64_t row, int64_t cols) {
  std::vector<float> values(cols);
  if (matrix != nullptr) load_elements(*matrix, row, 0, values);
  return values;
}

template <class T>
void gather_as(const bitmill_matrix& x, std::span<const int32_t> map, const bitmill_matrix& out) {
  parallel_for(x.rows, [&](int64_t token) {
    T* to = element<T>(out, token, 0);
    for (const int32_t input : map) *to++ = is_input(input, x.cols) ? *element<T>(x, token, input) : T{0};
  });
}

}  // namespace

void normalize(const bitmill_matrix& x, const bitmill_matrix& gamma, float epsilon, const bitmill_matrix& out) {
  const std::vector<float> weights = row_of(&gamma, 0, x.cols);
  for_each_index(x.rows, cdiv(kTaskValues, x.cols), [&](int64_t token) {
    const std::vector<float> given = row_of(&x, token, x.cols);
    std::vector<double> values(given.begin(), given.end());
    double squares = 0;
    for (const double value : values) squares += value * value;
    const auto factor = norm_factor<double>(squares, 1 / static_cast<double>(x.cols), epsilon);
    for (int64_t col = 0; col < x.cols; ++col) values[col] *= factor * weights[col];
    store_elements(out, token, 0, values);
  });
}

void gather(const bitmill_matrix& x, std::span<const int32_t> map, const bitmill_matrix& out) {
  (x.dtype == BITMILL_F32 ? gather_as<float> : gather_as<uint16_t>)(x, map, out);
}

void finish(const bitmill_matrix& product, const bitmill_matrix* bias, Gate gate, const bitmill_matrix* residual,
            const bitmill_matrix& y) {
  const int sides = rows_per_output(gate);
  const std::vector<float> first_bias = row_of(bias, 0, y.cols), last_bias = row_of(bias, sides - 1, y.cols);
  for_each_index(y.rows, cdiv(kTaskValues, product.cols), [&](int64_t token) {
    const std::vector<float> sums = row_of(&product, token, product.cols);
    const std::vector<float> added = row_of(residual, token, y.cols);
    std::vector<double> values(y.cols);
    for (int64_t col = 0; col < y.cols; ++col) {
      double value = double{sums[sides * col]} + first_bias[col];
      if (gate != Gate::none) value = gated(gate, value, double{sums[2 * col + 1]} + last_bias[col]);
      values[col] = value + added[col];
    }
    store_elements(y, token, 0, values);
  });
}

}  // namespace bitmill::cpu
