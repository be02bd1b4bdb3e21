// The routes through cuBLASLt: scaled_mm's tensors as they are, or a packed weight's 16-bit copy in the workspace.
#pragma once

#include "plan/scaled_problem.hpp"

namespace bitmill::plan {

// Of a row of that copy, in elements.
int64_t dense_copy_pitch(const Layout& layout);
size_t dense_copy_bytes(const Layout& layout);

// Whether it can take these tensors. A problem says the same of the factors.
bool fits_cublaslt(const bitmill_matrix* bias, const bitmill_matrix& y);
bool fits_cublaslt(const ScaledOperands& operands, const Device& device);

// Whether a plan may take the route without being forced to.
bool allows_cublaslt(const Problem& problem);
bool allows_cublaslt(const ScaledProblem& problem);

// Whether the cost model then weighs it.
bool weighs_cublaslt(const Problem& problem);
bool weighs_cublaslt(const ScaledProblem& problem);

// Each visits the one plan, or returns the cause and the mend.
std::string visit_cublaslt_plan(const Problem& problem, const VisitPlan& visit);
std::string visit_cublaslt_plan(const ScaledProblem& problem, const VisitPlan& visit);

}  // namespace bitmill::plan
