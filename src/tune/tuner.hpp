// A whole run of the tuner: which M it times, how it shares out the time, and what it keeps.
#pragma once

#include <memory>

#include "tune/contest.hpp"

namespace bitmill::tune {

// One subject's share of a run.
struct Job {
  std::function<select::AnyProblem(int64_t m)> problem_at;
  std::function<std::unique_ptr<Arena>()> make_arena;  // only one lives at a time, since each takes gigabytes
  std::vector<select::Range> ranges;                   // by rising M
  int64_t least_cublaslt_m;                            // from which cuBLASLt is a candidate
};

// Cuts a range where kernels change their shape, and where time most often steps up.
std::vector<select::Range> usual_ranges(select::Range m);

struct Step {
  size_t job;
  int64_t m, done, total;
  std::optional<Outcome> outcome;  // none if the time had run out
  select::Table routes;            // what the table gained
};

struct Run {
  select::Settings defaults;
  double seconds;
  std::function<double()> clock;            // in seconds
  std::function<bool(const Step&)> report;  // after the table has the step's routes; false ends the run
};

void tune(const std::vector<Job>& jobs, const Run& run, select::Table& table);

}  // namespace bitmill::tune
