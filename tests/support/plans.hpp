// bitmill_explain, in tests.
#pragma once

#include <string>
#include <vector>

#include "support/quantized.hpp"

namespace bitmill::tests {

struct Shape {
  int64_t m, n, k;
};

constexpr size_t kAmpleWorkspace = size_t{1} << 32;

struct Question {
  Format format;
  Shape shape;
  std::string device;
  std::string schedule{};
  bitmill_dtype dtype = BITMILL_BF16;
  size_t workspace_bytes = kAmpleWorkspace;
};

// Best first. None if the question is rejected, as for a schedule that is not legal; bitmill_last_error says why.
std::vector<bitmill_plan> plans_for(const Question& question);

// A number in the plan's schedule, such as its "k_split".
int knob(const bitmill_plan& plan, const std::string& name);

}  // namespace bitmill::tests
