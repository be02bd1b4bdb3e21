// The small kernels before and after a product, as steps of a plan. Each reads its operands' x and writes their y.
#pragma once

#include <string>
#include <vector>

#include "families/common.hpp"
#include "steps/params.hpp"

namespace bitmill::steps {

template <class Params>
kernels::Kernel typed_kernel(const char* name, bitmill_dtype dtype) {
  const kernels::Activations type = families::activations_of(dtype);
  return kernel_of(kernels::PerType<Params>{type}, std::string(name) + '/' + families::name_of(type),
                   kernels::kStepRegisters);
}

// With no norm among the options, it only copies.
plan::Step normalize(const plan::Problem& problem);

// `aligned` says that x suits TMA.
plan::Step gather(const plan::Problem& problem, bool aligned);

// It also writes the operands' x_scales, unless they are given.
plan::Step quantize(int64_t m, int64_t k, bitmill_dtype dtype, ActivationScales kind, ActivationForm form);

// Applies the gate and the residual to a product that has its bias.
plan::Step finish(const plan::Problem& problem);

// Adds the bias in place, to a y that is FP32.
plan::Step add_bias(const plan::Problem& problem);

std::vector<kernels::Kernel> all_kernels();

}  // namespace bitmill::steps
