#include "format/elements.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/matrix.hpp"
#include "base/words.hpp"
#include "format/numbers.hpp"

namespace bitmill {
namespace {

template <class T, auto kDecode>
void load(const bitmill_matrix& matrix, int64_t row, int64_t col, std::span<float> values) {
  const T* from = element<T>(matrix, row, col);
  const size_t stride = matrix.col_stride;
  if (stride == 1) {  // a loop of its own, which the compiler vectorises
    for (size_t i = 0; i < values.size(); ++i) values[i] = kDecode(from[i]);
  } else {
    for (size_t i = 0; i < values.size(); ++i) values[i] = kDecode(from[i * stride]);
  }
}

template <class T, auto kEncode>
void store(const bitmill_matrix& matrix, int64_t row, int64_t col, std::span<const double> values) {
  T* to = element<T>(matrix, row, col);
  const size_t stride = matrix.col_stride;
  if (stride == 1) {
    for (size_t i = 0; i < values.size(); ++i) to[i] = kEncode(values[i]);
  } else {
    for (size_t i = 0; i < values.size(); ++i) to[i * stride] = kEncode(values[i]);
  }
}

template <class T>
float to_float(T value) {
  return static_cast<float>(value);
}

}  // namespace

void check_dtype(const bitmill_matrix& matrix, const char* name, std::span<const bitmill_dtype> allowed) {
  if (std::ranges::find(allowed, matrix.dtype) != allowed.end()) return;
  reject(name, " has dtype ", dtype_name(matrix.dtype), "; pass ", one_of(allowed, dtype_name));
}

void check_shape(const bitmill_matrix& matrix, const char* name, int64_t rows, int64_t cols, const char* meaning) {
  if (matrix.rows == rows && matrix.cols == cols) return;
  reject(name, " has shape [", matrix.rows, ", ", matrix.cols, "]; this weight needs [", rows, ", ", cols, "], ",
         meaning);
}

void load_elements(const bitmill_matrix& matrix, int64_t row, int64_t col, std::span<float> values) {
  switch (matrix.dtype) {
    case BITMILL_F16:
      return load<uint16_t, from_f16>(matrix, row, col, values);
    case BITMILL_BF16:
      return load<uint16_t, from_bf16>(matrix, row, col, values);
    case BITMILL_F32:
      return load<float, to_float<float>>(matrix, row, col, values);
    case BITMILL_I8:
      return load<int8_t, to_float<int8_t>>(matrix, row, col, values);
    case BITMILL_E4M3:
      return load<uint8_t, from_e4m3>(matrix, row, col, values);
    case BITMILL_E8M0:
      return load<uint8_t, from_e8m0>(matrix, row, col, values);
    default:
      return load<uint8_t, to_float<uint8_t>>(matrix, row, col, values);
  }
}

void load_finite_row(const bitmill_matrix& matrix, const char* name, int64_t row, std::span<float> values) {
  load_elements(matrix, row, 0, values);
  const auto is_bad = [](float value) { return !std::isfinite(value); };
  if (std::ranges::count_if(values, is_bad) == 0) return;  // counting vectorises, and finding does not
  const auto bad = std::ranges::find_if(values, is_bad);
  const char* value = *bad > 0 ? "Inf" : "-Inf";
  if (std::isnan(*bad)) value = matrix.dtype == BITMILL_E8M0 ? "255, the NaN of E8M0" : "NaN";
  reject(name, "[", row, ", ", bad - values.begin(), "] is ", value, "; every value must be finite");
}

void store_elements(const bitmill_matrix& matrix, int64_t row, int64_t col, std::span<const double> values) {
  switch (matrix.dtype) {
    case BITMILL_F16:
      return store<uint16_t, to_f16>(matrix, row, col, values);
    case BITMILL_BF16:
      return store<uint16_t, to_bf16>(matrix, row, col, values);
    default:
      return store<float, to_float<double>>(matrix, row, col, values);
  }
}

}  // namespace bitmill
