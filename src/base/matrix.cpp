#include "base/matrix.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <numeric>

#include "base/error.hpp"

namespace bitmill {
namespace {

struct DtypeFacts {
  const char* name;
  int bytes;
};

// Indexed by bitmill_dtype.
constexpr std::array<DtypeFacts, 11> kDtypes = {{{"unknown", 0},
                                                 {"float16", 2},
                                                 {"bfloat16", 2},
                                                 {"float32", 4},
                                                 {"uint8", 1},
                                                 {"int8", 1},
                                                 {"uint4x2", 1},
                                                 {"float8_e4m3fn", 1},
                                                 {"float8_e8m0fnu", 1},
                                                 {"int32", 4},
                                                 {"int64", 8}}};

const DtypeFacts& facts(bitmill_dtype dtype) {
  return kDtypes[static_cast<size_t>(dtype) < kDtypes.size() ? dtype : 0];
}

bool is_empty(const bitmill_matrix& matrix) { return matrix.rows == 0 || matrix.cols == 0; }

uintptr_t address(const bitmill_matrix& matrix) { return reinterpret_cast<uintptr_t>(matrix.data); }

bool span_overflows(const bitmill_matrix& matrix) {
  const int bytes = facts(matrix.dtype).bytes;
  int64_t down = 0;
  int64_t across = 0;
  int64_t span = 0;
  uintptr_t end = 0;
  return __builtin_mul_overflow(matrix.rows - 1, matrix.row_stride, &down) ||
         __builtin_mul_overflow(matrix.cols - 1, matrix.col_stride, &across) ||
         __builtin_add_overflow(down, across, &span) || __builtin_add_overflow(span, 1, &span) ||
         __builtin_mul_overflow(span, bytes, &span) || __builtin_add_overflow(address(matrix), span, &end);
}

// The distances in bytes between neighbouring rows and between neighbouring columns; 0 where there is only one.
std::array<size_t, 2> steps(const bitmill_matrix& matrix) {
  const size_t bytes = facts(matrix.dtype).bytes;
  return {matrix.rows > 1 ? matrix.row_stride * bytes : 0, matrix.cols > 1 ? matrix.col_stride * bytes : 0};
}

// With memory cut into lines of `pitch` bytes, how many bytes of a line the matrix reaches over.
size_t width_in_line(const bitmill_matrix& matrix, size_t pitch) {
  const auto [down, across] = steps(matrix);
  return (matrix.rows - 1) * (down % pitch) + (matrix.cols - 1) * (across % pitch) + facts(matrix.dtype).bytes;
}

}  // namespace

const char* dtype_name(bitmill_dtype dtype) { return facts(dtype).name; }

int dtype_bytes(bitmill_dtype dtype) { return facts(dtype).bytes; }

std::string device_name(int device) { return device == BITMILL_CPU ? "cpu" : text("cuda:", device); }

const bitmill_matrix& checked_matrix(const bitmill_matrix* matrix, const char* name) {
  if (matrix == nullptr) reject(name, " is NULL; pass a matrix");
  const auto& [data, dtype, device, rows, cols, row_stride, col_stride] = *matrix;
  const int bytes = facts(dtype).bytes;
  if (bytes == 0) reject(name, " has the unknown dtype ", dtype, "; use one of bitmill_dtype's types");
  if (device < BITMILL_CPU) reject(name, " has device ", device, "; use BITMILL_CPU or a CUDA ordinal");
  if ((rows | cols) < 0) reject(name, " has shape [", rows, ", ", cols, "]; sizes must not be negative");
  if ((row_stride | col_stride) < 0) {
    reject(name, " has strides (", row_stride, ", ", col_stride, "); strides must not be negative, so pass a copy");
  }
  if (is_empty(*matrix)) return *matrix;
  if (span_overflows(*matrix)) {
    reject(name, " has shape [", rows, ", ", cols, "] and strides (", row_stride, ", ", col_stride,
           "), which overflow the address space; strides count elements");
  }
  if (data == nullptr) reject(name, " has shape [", rows, ", ", cols, "] but its data is NULL; point it at the values");
  if ((address(*matrix) & (bytes - 1)) != 0) {
    reject(name, " starts at ", data, ", which is not aligned for ", dtype_name(dtype), "; use a multiple of ", bytes);
  }
  return *matrix;
}

void check_writable(const bitmill_matrix& matrix, const char* name) {
  const auto& [data, dtype, device, rows, cols, row_stride, col_stride] = matrix;
  if (is_empty(matrix)) return;
  bool distinct = (rows == 1 || row_stride > 0) && (cols == 1 || col_stride > 0);
  if (distinct && rows > 1 && row_stride <= (cols - 1) * col_stride) {
    // Rows interleave. The shortest way down that equals a way across is the strides' least common multiple.
    const int64_t common = std::gcd(row_stride, col_stride);
    distinct = col_stride / common >= rows || row_stride / common >= cols;
  }
  if (!distinct) {
    reject(name, " has shape [", rows, ", ", cols, "] and strides (", row_stride, ", ", col_stride,
           "), so its elements overlap; give each its own memory");
  }
}

size_t span_bytes(const bitmill_matrix& matrix) {
  if (is_empty(matrix)) return 0;
  const int64_t last = (matrix.rows - 1) * matrix.row_stride + (matrix.cols - 1) * matrix.col_stride;
  return static_cast<size_t>(last + 1) * facts(matrix.dtype).bytes;
}

bool overlap(const bitmill_matrix& a, const bitmill_matrix& b) {
  if (a.device != b.device || is_empty(a) || is_empty(b)) return false;
  const bitmill_matrix& first = address(a) <= address(b) ? a : b;
  const bitmill_matrix& second = address(a) <= address(b) ? b : a;
  const size_t distance = address(second) - address(first);
  if (distance >= span_bytes(first)) return false;

  const std::array pitches = {steps(a)[0], steps(a)[1], steps(b)[0], steps(b)[1]};
  return std::ranges::none_of(pitches, [&](size_t pitch) {
    if (pitch == 0) return false;
    const size_t start = distance % pitch;
    return width_in_line(first, pitch) <= start && width_in_line(second, pitch) <= pitch - start;
  });
}

void require_shape(const bitmill_matrix& matrix, const char* name, int64_t rows, int64_t cols, const char* meaning) {
  if (matrix.rows == rows && matrix.cols == cols) return;
  reject(name, " has shape [", matrix.rows, ", ", matrix.cols, "]; it must be [", rows, ", ", cols, "], which is ",
         meaning);
}

void check_apart(const Argument& output, std::initializer_list<Argument> others) {
  for (const Argument& other : others) {
    if (other.matrix == nullptr || &other == &output || !overlap(*output.matrix, *other.matrix)) continue;
    reject(output.name, " overlaps ", other.name, " in memory; give ", output.name, " memory of its own");
  }
}

void check_places(std::initializer_list<Argument> inputs, std::initializer_list<Argument> outputs) {
  const Argument& first = *inputs.begin();
  for (const auto& list : {inputs, outputs}) {
    for (const Argument& each : list) {
      if (each.matrix == nullptr || each.matrix->device == first.matrix->device) continue;
      reject(each.name, " is on ", device_name(each.matrix->device), " and ", first.name, " is on ",
             device_name(first.matrix->device), "; move one of them");
    }
  }
  for (const Argument& output : outputs) {
    if (output.matrix == nullptr) continue;
    check_writable(*output.matrix, output.name);
    check_apart(output, inputs);
    check_apart(output, outputs);
  }
}

}  // namespace bitmill
