#include "tune/tuner.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bitmill::tune {
namespace {

// The M that are timed. Those just past a power of two are where a remainder starts to pay.
constexpr std::array<int64_t, 28> kUsualTops = {1,   2,    4,    8,    12,   16,   24,   32,   48,  64,
                                                80,  96,   128,  144,  192,  256,  272,  384,  512, 528,
                                                768, 1024, 1040, 1536, 2048, 4096, 8192, 16384};

// Up to here, how one kernel hands over to the next counts, and a whole block is quick to time.
constexpr double kShortCallUs = 300;

// What a challenger must gain on a product alone, and on a whole block, of which it is only a part.
constexpr double kLeastGain = 0.01, kLeastGainOfBlock = 0.004;

using select::key_of;

// One search.
struct Task {
  size_t product;  // within its job
  select::Range m;
  bool in_block;
  double weight;  // timing a short call costs much the same whatever its length
};

// A block leaves out the subjects in `seen`. The longest product goes first, so that the others adapt to it.
std::vector<Task> tasks_of(const Job& job, std::set<std::pair<select::Key, int64_t>>& seen) {
  std::vector<Task> tasks;
  for (const select::Range& range : job.ranges) {
    const auto first = std::ssize(tasks);
    double block_us = 0;
    for (size_t i = 0; i < job.products.size(); ++i) {
      const plan::Problem problem = job.products[i].problem_at(range.most);
      const double us = plan::choose(problem).cost.us;
      block_us += us;
      const bool is_new = seen.emplace(key_of(problem), range.most).second;
      if (is_new || job.products.size() == 1) tasks.push_back({i, range, false, 1 + us / kShortCallUs});
    }
    const std::span added(tasks.begin() + first, tasks.end());
    for (Task& task : added) task.in_block = job.is_one_call || (job.products.size() > 1 && block_us <= kShortCallUs);
    std::ranges::stable_sort(added, std::greater{}, &Task::weight);
  }
  return tasks;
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

// Gives the step its outcome and its routes.
void search(const Product& product, const Task& task, Trials& trials, const Run& run, double seconds,
            const select::Table& table, Step& step) {
  const select::Key key = key_of(product.problem_at(task.m.most));
  const bool tries_cublaslt = task.m.most >= product.least_cublaslt_m;
  select::Settings so_far;
  if (task.in_block) so_far.table = std::make_shared<select::Table>(table);
  trials.focus(task.product, task.in_block ? &so_far : nullptr);
  step.outcome = find_route({.trials = trials,
                             .problem_at = product.problem_at,
                             .defaults = run.defaults,
                             .m = task.m,
                             .earlier = own_schedule(table, key, task.m.most),
                             .nearby = own_schedule(table, key, task.m.least - 1),
                             .tries_cublaslt = tries_cublaslt,
                             .clock = run.clock,
                             .seconds = seconds,
                             .least_gain = task.in_block ? kLeastGainOfBlock : kLeastGain});
  step.routes = routes_of(key, *step.outcome, tries_cublaslt, table);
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
  std::vector<std::vector<Task>> all_tasks;
  std::set<std::pair<select::Key, int64_t>> seen;
  double weight_left = 0;
  int64_t done = 0, total = 0;
  for (const Job& job : jobs) {
    for (const Task& task : all_tasks.emplace_back(tasks_of(job, seen))) weight_left += task.weight;
    total += std::ssize(all_tasks.back());
  }
  for (size_t index = 0; index < jobs.size(); ++index) {
    std::unique_ptr<Trials> trials;
    for (const Task& task : all_tasks[index]) {
      const Product& product = jobs[index].products[task.product];
      Step step{product.index, task.m.most, ++done, total, std::nullopt, {}};
      if (done == 1 || run.clock() < deadline) {
        if (!trials) trials = jobs[index].make_trials();
        const double seconds = (deadline - run.clock()) * task.weight / weight_left;
        search(product, task, *trials, run, seconds, table, step);
        table.merge(step.routes);
      }
      weight_left -= task.weight;
      if (!run.report(step)) return;
    }
  }
}

}  // namespace bitmill::tune
