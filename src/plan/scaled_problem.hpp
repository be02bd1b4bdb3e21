// All that a plan for scaled_mm depends on, and what each family of kernels offers its planner.
#pragma once

#include <string>

#include "families/launch.hpp"
#include "format/w8a8.hpp"
#include "plan/planner.hpp"

namespace bitmill::plan {

struct ScaledProblem {
  int64_t m = 1, n = 1, k = 0;
  bool block_scales = false;
  bool tensor_scales = false;  // one for each factor; our kernels do not care, but cuBLASLt's differ
  kernels::Activations output = kernels::Activations::bf16;
  bool has_boxes = false;  // tensor maps can read both factors, and K is a positive multiple of 16
  bool fast_accumulation = false;
  const Device* device = nullptr;
  Schedule forced;
  Cublaslt cublaslt = Cublaslt::if_forced;
  bool packed = false;  // the product is matmul's, on FP8 activations and a packed weight

  bool operator==(const ScaledProblem&) const = default;
};

struct ScaledFamily {
  // Visits each plan that can run and agrees with the forced schedule. If there is none, returns the cause and the
  // mend, as the end of a sentence.
  std::string (*for_each_plan)(const ScaledProblem&, const VisitPlan&);
  kernels::Launch (*launch)(const ScaledProblem&, const Plan&, const ScaledOperands&);
};

}  // namespace bitmill::plan
