#include "abi/w8a8.hpp"

#include <algorithm>
#include <atomic>

#include "abi/routes.hpp"
#include "base/error.hpp"
#include "base/matrix.hpp"
#include "cuda/gpu.hpp"
#include "plan/problem.hpp"

namespace bitmill::api {
namespace {

void check_device(const Argument& argument, const Argument& first) {
  if (argument.matrix == nullptr || argument.matrix->device == first.matrix->device) return;
  reject(argument.name, " is on ", device_name(argument.matrix->device), " and ", first.name, " is on ",
         device_name(first.matrix->device), "; move one of them");
}

void check_apart(const Argument& output, const Argument& other) {
  if (other.matrix == nullptr || &other == &output || !overlap(*output.matrix, *other.matrix)) return;
  reject(output.name, " overlaps ", other.name, " in memory; give ", output.name, " memory of its own");
}

// Loading is allowed under graph capture, and threads that race here only repeat each other's work.
void prepare_kernels(int device) {
  static std::atomic<uint64_t> prepared = 0;  // a bit per GPU
  const uint64_t bit = device < 64 ? uint64_t{1} << device : 0;
  if ((prepared.load() & bit) != 0) return;
  const int lines = gpu::describe(device).has_warpgroups ? kernels::kW8a8Kernels : kernels::kFirstScaledTileLine;
  for (int line = 0; line < lines; ++line) gpu::prepare(device, kernels::kFirstW8a8Kernel + line);
  prepared |= bit;
}

}  // namespace

void require_shape(const bitmill_matrix& matrix, const char* name, int64_t rows, int64_t cols, const char* meaning) {
  if (matrix.rows == rows && matrix.cols == cols) return;
  reject(name, " has shape [", matrix.rows, ", ", matrix.cols, "]; it must be ", meaning, ", which is [", rows, ", ",
         cols, "]");
}

void check_size(const bitmill_matrix& matrix, const char* name) {
  if (std::max(matrix.rows, matrix.cols) <= plan::kMaxTokens) return;
  reject(name, " has shape [", matrix.rows, ", ", matrix.cols, "]; split it into parts with sides of at most ",
         plan::kMaxTokens);
}

void check_places(std::initializer_list<Argument> inputs, std::initializer_list<Argument> outputs) {
  for (const Argument& input : inputs) check_device(input, *inputs.begin());
  for (const Argument& output : outputs) {
    if (output.matrix == nullptr) continue;
    check_device(output, *inputs.begin());
    check_writable(*output.matrix, output.name);
    for (const Argument& input : inputs) check_apart(output, input);
    for (const Argument& other : outputs) check_apart(output, other);
  }
}

void launch_w8a8(int device, const kernels::Launch& launch, bool dependent, void* stream) {
  prepare_kernels(device);
  launch_dependent(device, launch, dependent, stream);
}

}  // namespace bitmill::api
