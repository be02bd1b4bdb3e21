// The order of authority: a forced schedule, an override, the user's table, the shipped table, the cost model.
#pragma once

#include "select/settings.hpp"

namespace bitmill::select {

struct Decision {
  plan::Plan plan;
  const char* chosen_by;
  std::string reason;
};

// P is plan::Problem or plan::ScaledProblem. Rejects a forced schedule or an override that cannot run.
template <class P>
Decision decide(const P& problem, const Settings& settings);

// What a product runs under the settings in force, which it also logs. A repeated problem costs one lookup.
template <class P>
plan::Plan route(const P& problem);

// Whether a route for some M up to `max_m` may take this weight through cuBLASLt, and so need room for its copy.
// `fp8` says whether the calls quantize x.
bool may_copy_weight(const Layout& layout, const plan::Device& device, int64_t max_m, plan::Cublaslt cublaslt,
                     bool fp8);

}  // namespace bitmill::select
