// Reads and writes the elements of the caller's matrices, once they are in host memory.
#pragma once

#include <bitmill/bitmill.h>

#include <cstdint>
#include <initializer_list>
#include <span>

namespace bitmill {

// Both reject, naming the argument and what it should be.
void check_dtype(const bitmill_matrix& matrix, const char* name, std::span<const bitmill_dtype> allowed);
inline void check_dtype(const bitmill_matrix& matrix, const char* name, std::initializer_list<bitmill_dtype> allowed) {
  check_dtype(matrix, name, std::span(allowed));
}
void check_shape(const bitmill_matrix& matrix, const char* name, int64_t rows, int64_t cols, const char* meaning);

// The exact values from (row, col) on, along the row. A U4X2 element reads as its byte.
void load_elements(const bitmill_matrix& matrix, int64_t row, int64_t col, std::span<float> values);

// The same from the start of a row, rejecting NaN and infinities.
void load_finite_row(const bitmill_matrix& matrix, const char* name, int64_t row, std::span<float> values);

// Rounds each value once, to F16, BF16 or F32.
void store_elements(const bitmill_matrix& matrix, int64_t row, int64_t col, std::span<const double> values);

}  // namespace bitmill
