// Facts about the caller's matrices, and the checks that every one of them gets.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>
#include <initializer_list>
#include <string>

namespace bitmill {

const char* dtype_name(bitmill_dtype dtype);  // "float16", ...; "unknown" for a value that is no dtype
int dtype_bytes(bitmill_dtype dtype);
std::string device_name(int device);  // "cpu" or "cuda:N"

// Rejects NULL, an unknown dtype, negative sizes and strides, a span that overflows, and, unless the matrix is empty,
// data that is NULL or not aligned to its element. `name` is the argument, for the message.
const bitmill_matrix& checked_matrix(const bitmill_matrix* matrix, const char* name);

// For an output: rejects strides under which two elements are the same memory.
void check_writable(const bitmill_matrix& matrix, const char* name);

inline bitmill_matrix row_major(const void* data, bitmill_dtype dtype, int device, int64_t rows, int64_t cols) {
  return {const_cast<void*>(data), dtype, device, rows, cols, cols, 1};
}

inline bitmill_matrix byte_range(const void* data, size_t bytes, int device) {
  return row_major(data, BITMILL_U8, device, 1, static_cast<int64_t>(bytes));
}

template <class T>
T* element(const bitmill_matrix& matrix, int64_t row, int64_t col) {
  return static_cast<T*>(matrix.data) + row * matrix.row_stride + col * matrix.col_stride;
}

inline bitmill_matrix transposed(const bitmill_matrix& matrix) {
  return {matrix.data, matrix.dtype, matrix.device, matrix.cols, matrix.rows, matrix.col_stride, matrix.row_stride};
}

inline bitmill_matrix some_rows(bitmill_matrix matrix, int64_t first, int64_t count) {
  if (first > 0)
    matrix.data = static_cast<std::byte*>(matrix.data) + first * matrix.row_stride * dtype_bytes(matrix.dtype);
  matrix.rows = count;
  return matrix;
}

// Bytes from the first element to the end of the last; 0 if empty.
size_t span_bytes(const bitmill_matrix& matrix);

// Whether two matrices may share memory. Disjoint column ranges of one array do not.
bool overlap(const bitmill_matrix& a, const bitmill_matrix& b);

// Rejects a shape other than [rows, cols], which `meaning` spells in letters.
void require_shape(const bitmill_matrix& matrix, const char* name, int64_t rows, int64_t cols, const char* meaning);

// A matrix of a call, under the name that errors give it. An absent one is null.
struct Argument {
  const bitmill_matrix* matrix;
  const char* name;
};

// Rejects an output that shares memory with one of the others.
void check_apart(const Argument& output, std::initializer_list<Argument> others);

// All must be on the first input's device, and each output in memory of its own.
void check_places(std::initializer_list<Argument> inputs, std::initializer_list<Argument> outputs);

}  // namespace bitmill
