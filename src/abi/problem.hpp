// bitmill_problem, as explaining and tuning read it.
#pragma once

#include <bitmill/bitmill.h>

#include "select/subject.hpp"

namespace bitmill::api {

// The N of "cuda:N", or -1.
int ordinal_in(std::string_view name);

// A GPU of this machine, or a named one.
const plan::Device& read_device(std::string_view name);

// With FP8 activations, the problem's workspace is what they leave.
select::AnyProblem read_problem(const bitmill_problem& given);

// Of the workspace, for FP8 activations.
size_t fp8_bytes(const plan::Problem& problem);
inline size_t fp8_bytes(const plan::ScaledProblem& /*problem*/) { return 0; }

}  // namespace bitmill::api
