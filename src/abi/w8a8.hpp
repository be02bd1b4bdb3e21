// What bitmill_scaled_mm and bitmill_quantize_activations share: checks of their matrices, and launching.
#pragma once

#include <bitmill/bitmill.h>

#include <initializer_list>

#include "families/launch.hpp"

namespace bitmill::api {

// A matrix of a call, under the name that errors give it. An absent one is null.
struct Argument {
  const bitmill_matrix* matrix;
  const char* name;
};

// Rejects a shape other than [rows, cols], which `meaning` spells in letters.
void require_shape(const bitmill_matrix& matrix, const char* name, int64_t rows, int64_t cols, const char* meaning);

// Rejects a matrix with more rows or columns than the kernels can count.
void check_size(const bitmill_matrix& matrix, const char* name);

// All must be on the first input's device, and each output in memory of its own.
void check_places(std::initializer_list<Argument> inputs, std::initializer_list<Argument> outputs);

// There is no weight whose creation could load these kernels, so the first launch on a GPU loads them all.
void launch_w8a8(int device, const kernels::Launch& launch, bool dependent, void* stream);

}  // namespace bitmill::api
