#include "abi/operands.hpp"

#include <limits>

#include "abi/problem.hpp"
#include "base/matrix.hpp"

namespace bitmill::abi {

void check_x(const bitmill_matrix& x, int64_t k, int device) {
  const bool on_cpu = device == BITMILL_CPU;
  if (x.dtype != BITMILL_F16 && x.dtype != BITMILL_BF16 && (x.dtype != BITMILL_F32 || !on_cpu)) {
    reject("x is ", dtype_name(x.dtype), "; convert it to float16", on_cpu ? ", bfloat16 or float32" : " or bfloat16");
  }
  if (x.cols != k) reject("x has ", x.cols, " columns and the weight has K = ", k, "; x must be [M, K]");
  check_size(x, "x");
}

void check_like_x(const bitmill_matrix* given, const char* name, const bitmill_matrix& x, int64_t rows, int64_t cols,
                  const char* meaning) {
  if (given == nullptr) return;
  if (checked_matrix(given, name).dtype != x.dtype) {
    reject(name, " is ", dtype_name(given->dtype), " and x is ", dtype_name(x.dtype), "; give both the same type");
  }
  require_shape(*given, name, rows, cols, meaning);
}

void check_epsilon(double epsilon, const bitmill_matrix* gamma) {
  if (!(epsilon >= 0 && epsilon <= std::numeric_limits<float>::max())) {
    reject("norm_epsilon is ", epsilon, "; pass 0 or a positive number, such as 1e-6");
  }
  if (epsilon != 0 && gamma == nullptr) {
    reject("norm_epsilon is ", epsilon, " and norm_gamma is NULL; pass the norm's weights, or leave both out");
  }
}

bitmill_matrix read_residual(const plan::Problem& problem, const bitmill_matrix* given, const bitmill_matrix& y) {
  if (given == nullptr) return {};
  is_f32(problem, checked_matrix(given, "residual").dtype, "residual");
  require_shape(*given, "residual", y.rows, y.cols, "y's");
  return *given;
}

const bitmill_matrix* unless_it_is(const bitmill_matrix* residual, const bitmill_matrix& y) {
  const bool is_y = residual != nullptr && residual->data == y.data && residual->dtype == y.dtype &&
                    residual->device == y.device && (y.rows == 1 || residual->row_stride == y.row_stride) &&
                    (y.cols == 1 || residual->col_stride == y.col_stride);
  return is_y ? nullptr : residual;
}

}  // namespace bitmill::abi
