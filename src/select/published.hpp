// Five routing rules that other engines published, mapped onto our schedules. docs/published-rules.md has their
// sources.
//
// Each predicate counts in its authors' blocks and windows, whatever ours are.
#pragma once

#include <optional>

#include "plan/problem.hpp"

namespace bitmill::select {

struct Rule {
  int number;
  plan::Schedule schedule;  // the cost model chooses the rest
  bool prefetches = false;  // at any depth
};

// Nothing outside the rules' ranges.
std::optional<Rule> published_rule(const plan::Problem& problem);

// Whether the rule is the default: on the one GPU that its authors measured and we could not.
bool is_default(const Rule& rule, const plan::Device& device);

}  // namespace bitmill::select
