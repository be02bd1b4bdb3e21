// What callers need to know of the routes through cuBLASLt.
#pragma once

#include "plan/operands.hpp"
#include "plan/problem.hpp"

namespace bitmill::families::cublaslt {

// The caller's switch. Turning it on loads the library, and fails where that is not installed.
void use(int device, bool on);
plan::Cublaslt state_on(int device);

// Also loads the library, if it is.
bool is_installed(int device);

// Whether it can take these tensors. A problem's `aligned` says the same of the factors.
bool fits(const plan::Problem& problem, const plan::Operands& on);

}  // namespace bitmill::families::cublaslt
