// The checks of a call's tensors that matmul and moe share.
#pragma once

#include "plan/problem.hpp"

namespace bitmill::abi {

// For a weight with this K, on this device.
void check_x(const bitmill_matrix& x, int64_t k, int device);

// For an optional matrix that must have x's type.
void check_like_x(const bitmill_matrix* given, const char* name, const bitmill_matrix& x, int64_t rows, int64_t cols,
                  const char* meaning);

void check_epsilon(double epsilon, const bitmill_matrix* gamma);

// Its data is null if there is none.
bitmill_matrix read_residual(const plan::Problem& problem, const bitmill_matrix* given, const bitmill_matrix& y);

// Null for a residual that is y itself, which is the one way in which the two may share memory.
const bitmill_matrix* unless_it_is(const bitmill_matrix* residual, const bitmill_matrix& y);

}  // namespace bitmill::abi
