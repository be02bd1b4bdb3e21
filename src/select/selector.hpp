// The order of authority: a forced schedule, an override, the user's table, the shipped table, the cost model.
#pragma once

#include <string>

#include "select/settings.hpp"

namespace bitmill::select {

struct Decision {
  plan::Candidate candidate;
  const char* chosen_by;
  std::string reason;
};

// Rejects a forced schedule or an override that cannot run.
Decision decide(const plan::Problem& problem, const Settings& settings);

// What a call runs under the settings in force, which it also logs.
plan::Candidate route(const plan::Problem& problem);

// Whether an override or a table may take this problem through cuBLASLt, at its M or a smaller one.
bool may_take_cublaslt(const plan::Problem& problem);

}  // namespace bitmill::select
