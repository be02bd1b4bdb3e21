// Times candidates on GPU 0, for fitting the cost model. It checks no results: the tests do.
//
// Each line of input is one weight and what to time on it: OPERATION FORMAT N K, then any number of M/BEST/OTHERS. BEST
// counts the formulas' favourites, and OTHERS more candidates that are drawn with a bias towards the better ones.
// OPERATION is as in a routing table.
#include <iomanip>
#include <iostream>
#include <sstream>

#include "cuda/gpu.hpp"
#include "ops/product.hpp"
#include "select/subject.hpp"
#include "some_candidates.hpp"
#include "sweep_main.hpp"
#include "tune/rounds.hpp"
#include "tune/workload.hpp"

namespace {

using namespace bitmill;

void run_line(std::istringstream words, Timer& timer) {
  constexpr double kChainUs = 200;
  constexpr int kRounds = 3;
  select::Subject subject;
  if (!(words >> subject.operation >> subject.format >> subject.n >> subject.k)) {
    throw std::runtime_error("a line must start with OPERATION FORMAT N K");
  }
  plan::Problem problem = select::problem_of(subject, 1, gpu::describe(0));
  ops::load_kernels(0, problem.operation, problem.layout());
  const Buffer factor = tune::random_factor(problem);
  tune::Workload workload({factor.bytes(), 0, timer.cold_bytes(), 0, timer.stream()}, 0, timer.stream());
  size_t best = 0, others = 0;
  for (char slash = 0; words >> problem.m >> slash >> best >> slash >> others; timer.drop_chains()) {
    std::vector<std::string> schedules;
    for (const plan::Candidate& candidate : benchmarks::some_candidates(problem, best, others)) {
      plan::Problem forced = problem;
      // In a model, a stream kernel overlaps the kernel before it only in part, so it is also timed with PDL off.
      const bool both = problem.operation == plan::Operation::matmul && candidate.schedule.tile == 0;
      schedules.insert(schedules.end(), both ? 2 : 1, to_text(candidate.schedule));
      forced.options.forced = plan::parse_schedule(schedules.back());
      timer.add_chain(workload.call_of(forced, true), kChainUs);
      if (both) timer.add_chain(workload.call_of(forced, false), kChainUs);
    }
    const auto times = tune::run_rounds(timer, schedules.size(), kRounds, false);
    const std::string name =
        text(subject.operation, ' ', subject.format, ' ', subject.n, ' ', subject.k, ' ', problem.m);
    for (size_t i = 0; i < times.size(); ++i) {
      std::cout << std::quoted(name) << ' ' << schedules[i] << ' ' << std::setprecision(4)
                << tune::quantile(times[i], 0.5) << '\n';
    }
  }
  std::cout.flush();
}

}  // namespace

int main() { return benchmarks::sweep_lines("bitmill_sweep", run_line); }
