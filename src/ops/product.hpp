// matmul and scaled_mm on checked tensors: make the problem, find its plan, and run the steps.
#pragma once

#include "plan/family.hpp"

namespace bitmill::ops {

// The problem gives the operation, the weight, the type and the options. The rest follows from the operands.
void multiply(plan::Problem problem, const plan::Operands& operands);

void quantize_activations(const QuantizeOperands& operands, bool pdl, void* stream);

// The most that calls with up to the problem's M use on this device, under the routing in force.
size_t workspace_bytes(plan::Problem problem, int device);

// Rejects a workspace that a kernel could not use. Returns the part that must lie apart from the operands.
bitmill_matrix checked_workspace(const plan::Operands& on, size_t used);

// Does all that must not happen inside a call.
void load_kernels(int device, plan::Operation operation, const Layout& layout);

// The launches of a call that takes this candidate.
plan::Plan make_plan(const plan::Problem& problem, const plan::Candidate& chosen);

// M and N are at least 1.
void multiply_on_cpu(const plan::Problem& problem, const plan::Operands& operands);

}  // namespace bitmill::ops
