// A whole run of the tuner: which M it times, how it shares out the time, and what it keeps.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "tune/search.hpp"

namespace bitmill::tune {

struct Product {
  size_t index;  // among the caller's problems
  std::function<plan::Problem(int64_t m)> problem_at;
  int64_t least_cublaslt_m;  // from which cuBLASLt is a candidate
};

// The products of one block, in the order in which a model runs them. There may be just one.
struct Job {
  std::vector<Product> products;
  std::function<std::unique_ptr<Trials>()> make_trials;  // only one job's live at a time, since they take gigabytes
  std::vector<select::Range> ranges;                     // by rising M
  bool is_one_call = false;                              // a mixture of experts, whose products cannot run alone
};

// Cuts a range where kernels change their shape, and where time most often steps up.
std::vector<select::Range> usual_ranges(select::Range m);

struct Step {
  size_t product;  // its index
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
