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

plan::Step normalize(const plan::Problem& problem);

plan::Step copy(const plan::Problem& problem);

// `aligned` says that x suits TMA.
plan::Step gather(const plan::Problem& problem, bool aligned);

struct Quantizing {
  int64_t m, k;
  bitmill_dtype dtype, codes;
  ActivationScales kind;
  ActivationForm form;
  bool norm = false;  // for a K up to kMostNormalizedCols
};

// What one block of the quantizer holds.
constexpr int64_t kMostNormalizedCols = int64_t{1024} * kernels::kHeldPieces * kernels::kPieceCols;

// It also writes the operands' x_scales, unless they are given.
plan::Step quantize(const Quantizing& what);

// Applies the gate and the residual to a product that has its bias.
plan::Step finish(const plan::Problem& problem);

// Adds the bias in place, to a y that is FP32.
plan::Step add_bias(const plan::Problem& problem);

std::vector<kernels::Kernel> all_kernels();

}  // namespace bitmill::steps
