// The planner's Problem, from the structs that describe a call.
#pragma once

#include <string_view>

#include "abi/boundary.hpp"
#include "plan/plan.hpp"

namespace bitmill::abi {

// The N of "cuda:N", or -1.
int ordinal_in(std::string_view name);

// A GPU of this machine, or a named one.
const plan::Device& read_device(std::string_view name);

// The fields that choose a route. Several structs have them, under these names.
struct RouteFields {
  const char* schedule;
  int64_t activations, fast_accumulation, invariant;
  bool has_static_scale = false;

  static RouteFields of(const auto& given) {
    return {given.schedule, given.activations, given.fast_accumulation, given.invariant};
  }
};

// The result has no tokens, device or fusions yet. For scaled_mm, only the weight's shape and its kind of scales count.
// A `dtype` of 0 is the usual one.
plan::Problem read_product(plan::Operation operation, const Storage& weight, bitmill_dtype dtype,
                           const RouteFields& fields);

Gate read_gate(int64_t gate, const char* name);

// Returns infinity for no limit.
float read_limit(double limit, const char* name);

void read_fusions(plan::Problem& problem, bool norm, int64_t gate, double gate_limit, bool residual);

// Rejects a type of x that no GPU kernel takes with the problem's weight.
void check_gpu_dtype(const plan::Problem& problem, const char* name);

// Checks the type of a result or a residual, which must be FP32 or the problem's.
bool is_f32(const plan::Problem& problem, bitmill_dtype dtype, const char* name);

// Rejects a matrix with more rows or columns than the kernels can count.
void check_size(const bitmill_matrix& matrix, const char* name);

// A static scale of x: one F32 value.
const bitmill_matrix& checked_scale(const bitmill_matrix* scale, const char* name);

// Reads the problem that explain and tune are given. Its scratch is what the staged tensors leave of the workspace.
plan::Problem read_problem(const bitmill_problem& given);

bitmill_step report_step(const plan::Step& step);

}  // namespace bitmill::abi
