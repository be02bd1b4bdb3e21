// The steps before and after a bare product, a token at a time.
#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "base/matrix.hpp"
#include "cpu/cpu.hpp"
#include "cpu/tasks.hpp"
#include "format/elements.hpp"
#include "format/storage.hpp"

namespace bitmill::cpu {
namespace {

// Zeros for a matrix that is null. An empty one may have no data to point into.
std::vector<float> row_of(const bitmill_matrix* matrix, int64_t row, int64_t cols) {
  std::vector<float> values(cols);
  if (matrix != nullptr && cols > 0) load_elements(*matrix, row, 0, values);
  return values;
}

template <class T>
void gather_as(const bitmill_matrix& x, std::span<const int32_t> map, const bitmill_matrix& out) {
  parallel_for(x.rows, [&](int64_t token) {
    T* to = element<T>(out, token, 0);
    for (const int32_t input : map) *to++ = is_input(input, x.cols) ? *element<T>(x, token, input) : T{0};
  });
}

float scale_for(std::span<const float> values, bool integers) {
  int32_t largest = 0;
  for (const float& value : values) largest = std::max(largest, std::bit_cast<int32_t>(value) & 0x7fffffff);
  return activation_scale(largest, integers);
}

void store_codes(std::span<const float> values, float scale, bool integers, uint8_t* to, int64_t stride) {
  const float inverse = 1 / scale;
  std::array<uint8_t, kBlockSide> codes;  // a loop that writes to a known place vectorises
  for (size_t i = 0; i < values.size() && integers; ++i) codes[i] = to_int8(values[i] * inverse);
  for (size_t i = 0; i < values.size() && !integers; ++i) codes[i] = to_e4m3(values[i] * inverse);
  for (size_t i = 0; i < values.size(); ++i) to[i * stride] = codes[i];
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

void quantize_activations(const QuantizeOperands& operands) {
  const int64_t k = operands.x.cols;
  const bool integers = operands.codes.dtype == BITMILL_I8;
  for_each_index(operands.x.rows, cdiv(kTaskValues, k + 1), [&](int64_t token) {
    const std::vector<float> row = row_of(&operands.x, token, k);
    auto* scale = element<float>(operands.scales, operands.kind == ActivationScales::given ? 0 : token, 0);
    if (operands.kind == ActivationScales::per_token) *scale = scale_for(row, integers);
    for (int64_t col = 0; col < k; col += kBlockSide) {
      const auto values = std::span(row).subspan(col, std::min<int64_t>(kBlockSide, k - col));
      if (operands.kind == ActivationScales::per_group) {
        scale = element<float>(operands.scales, token, col / kBlockSide);
        *scale = scale_for(values, integers);
      }
      store_codes(values, *scale, integers, element<uint8_t>(operands.codes, token, col), operands.codes.col_stride);
    }
  });
}

void dequantize_activations(const QuantizeOperands& operands, const bitmill_matrix& values) {
  const bitmill_matrix& scales = operands.scales;
  const int64_t step = operands.kind == ActivationScales::per_group ? scales.col_stride : 0;
  for_each_index(values.rows, cdiv(kTaskValues, values.cols), [&](int64_t token) {
    const std::span row(element<float>(values, token, 0), values.cols);
    load_elements(operands.codes, token, 0, row);
    const float* first = element<float>(scales, token, 0);
    for (int64_t col = 0; col < values.cols; ++col) row[col] *= first[col / kBlockSide * step];
  });
}

void finish(const bitmill_matrix& product, const bitmill_matrix* bias, Activation activation,
            const bitmill_matrix* residual, const bitmill_matrix& y) {
  const int sides = rows_per_output(activation.kind);
  const std::vector<float> first_bias = row_of(bias, 0, y.cols), last_bias = row_of(bias, sides - 1, y.cols);
  for_each_index(y.rows, cdiv(kTaskValues, product.cols), [&](int64_t token) {
    const std::vector<float> sums = row_of(&product, token, product.cols);
    const std::vector<float> added = row_of(residual, token, y.cols);
    std::vector<double> values(y.cols);
    for (int64_t col = 0; col < y.cols; ++col) {
      double value = double{sums[sides * col]} + first_bias[col];
      if (activation.has_gate) value = activation(value, double{sums[2 * col + 1]} + last_bias[col]);
      values[col] = value + added[col];
    }
    store_elements(y, token, 0, values);
  });
}

}  // namespace bitmill::cpu
