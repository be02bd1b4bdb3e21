// The first cut among a problem's candidates: brief timings, of as many as there is time for.
#pragma once

#include <string>
#include <vector>

#include "plan/planner.hpp"
#include "tune/trials.hpp"

namespace bitmill::tune {

struct Screening {
  std::vector<std::string> finalists;  // the fastest few other than the default
  int64_t timed = 0;
};

// Starts with the cost model's favourites, and always times some, even past the deadline.
Screening screen(Trials& trials, int64_t m, std::vector<plan::Candidate> candidates,
                 const std::string& default_schedule, double deadline);

}  // namespace bitmill::tune
