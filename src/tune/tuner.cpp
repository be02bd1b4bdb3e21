#include "tune/tuner.hpp"

#include <array>
#include <numeric>

namespace bitmill::tune {
namespace {

// Those just past a power of two are where a remainder starts to pay.
constexpr std::array<int64_t, 28> kUsualTops = {1,   2,    4,    8,    12,   16,   24,   32,   48,  64,
                                                80,  96,   128,  144,  192,  256,  272,  384,  512, 528,
                                                768, 1024, 1040, 1536, 2048, 4096, 8192, 16384};

// Timing a short call costs much the same whatever its length.
double weight_of(const select::AnyProblem& problem) {
  constexpr double kShortCallUs = 300;
  return 1 + std::visit([](const auto& each) { return plan::choose(each).cost.us; }, problem) / kShortCallUs;
}

select::Key key_of(const select::AnyProblem& problem) {
  return std::visit([](const auto& each) { return select::key_of(*each.device, select::subject_of(each)); }, problem);
}

std::string own_schedule(const select::Table& table, const select::Key& key, int64_t m) {
  const select::Route* route = table.find(key, m, false);
  return route != nullptr ? route->schedule : "";
}

// A route on our own kernels ends the older ones through cuBLASLt. If that was not timed, they are given again.
select::Table routes_of(const select::Key& key, const Outcome& outcome, bool tried_cublaslt,
                        const select::Table& older) {
  select::Table found;
  found.add(key, outcome.own);
  if (outcome.cublaslt) found.add(key, *outcome.cublaslt);
  const auto entry = older.routes().find(key);
  if (tried_cublaslt || entry == older.routes().end()) return found;
  for (const select::Route& route : entry->second) {
    if (route.is_cublaslt() && route.m.meets(outcome.own.m)) found.add(key, route);
  }
  return found;
}

}  // namespace

std::vector<select::Range> usual_ranges(select::Range m) {
  std::vector<select::Range> ranges;
  for (const int64_t top : kUsualTops) {
    if (top < m.least || top >= m.most) continue;
    ranges.push_back({m.least, top});
    m.least = top + 1;
  }
  ranges.push_back(m);
  return ranges;
}

void tune(const std::vector<Job>& jobs, const Run& run, select::Table& table) {
  const double deadline = run.clock() + run.seconds;
  std::vector<double> weights;
  for (const Job& job : jobs) {
    for (const select::Range& range : job.ranges) weights.push_back(weight_of(job.problem_at(range.most)));
  }
  double weight_left = std::reduce(weights.begin(), weights.end());

  int64_t done = 0;
  for (size_t index = 0; index < jobs.size(); ++index) {
    const Job& job = jobs[index];
    std::unique_ptr<Arena> arena;
    for (const select::Range& range : job.ranges) {
      const double weight = weights[done++];
      Step step{index, range.most, done, std::ssize(weights), std::nullopt, {}};
      if (done == 1 || run.clock() < deadline) {
        if (!arena) arena = job.make_arena();
        const select::Key key = key_of(job.problem_at(range.most));
        const bool tries_cublaslt = range.most >= job.least_cublaslt_m;
        step.outcome = hold({.arena = *arena,
                             .problem_at = job.problem_at,
                             .defaults = run.defaults,
                             .m = range,
                             .earlier = own_schedule(table, key, range.most),
                             .nearby = own_schedule(table, key, range.least - 1),
                             .tries_cublaslt = tries_cublaslt,
                             .seconds = (deadline - run.clock()) * weight / weight_left});
        step.routes = routes_of(key, *step.outcome, tries_cublaslt, table);
        table.merge(step.routes);
      }
      weight_left -= weight;
      if (!run.report(step)) return;
    }
  }
}

}  // namespace bitmill::tune
