// Finds the route for one M, and how far down it reaches.
//
// A challenger replaces the default only if its result is right and it wins beyond the noise twice: among the
// finalists, and again in a longer pass at each end of its range. Anything less leaves the default.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "select/settings.hpp"
#include "tune/trials.hpp"

namespace bitmill::tune {

struct Search {
  Trials& trials;
  std::function<plan::Problem(int64_t m)> problem_at;  // on our own kernels
  select::Settings defaults;                           // what routes a problem that has not been tuned
  select::Range m;                                     // its top is timed, and its routes may reach its bottom
  std::string earlier;  // the route from an earlier run, which wins a tie among challengers; may be empty
  std::string nearby;   // that of the next smaller M; may be empty
  bool tries_cublaslt;
  std::function<double()> clock;
  double seconds;
  double least_gain;  // of the time that a trial takes, for a challenger to win
};

struct Outcome {
  select::Route own;
  std::optional<select::Route> cublaslt;
  int64_t timed, candidates;
  std::string warning;
};

Outcome find_route(const Search& search);

}  // namespace bitmill::tune
