// Times the candidates of mixtures of experts on GPU 0, for fitting the cost model. A time is a whole call's, from ids
// to y, behind another library's kernel. One product takes its candidates in turn, while the other keeps the planner's
// choice. Only that choice is checked against the CPU.
//
// Each line of input is FORMAT 16|fp8|fp8-token EXPERTS TOP_K HIDDEN INNER, then any number of M/BEST/OTHERS as for
// bitmill_sweep.
#include <iomanip>
#include <iostream>
#include <sstream>

#include "cuda/gpu.hpp"
#include "expert_problems.hpp"
#include "ops/product.hpp"
#include "some_candidates.hpp"
#include "sweep_main.hpp"
#include "tune/mixture_workload.hpp"
#include "tune/rounds.hpp"
#include "tune/workload.hpp"

namespace {

using namespace bitmill;
using Products = std::array<plan::Problem, 2>;

void sweep(const std::string& name, const Products& free, size_t best, size_t others, tune::MixtureWorkload& workload,
           Timer& timer) {
  constexpr double kChainUs = 200;
  constexpr int kRounds = 3;
  if (!workload.is_right(free[0], free[1])) throw std::runtime_error(name + " differs from the CPU's result");
  const auto forced = [](plan::Problem problem, const plan::Candidate& candidate) {
    problem.options.forced = plan::parse_schedule(to_text(candidate.schedule));
    return problem;
  };
  const Products chosen = {forced(free[0], plan::choose(free[0])), forced(free[1], plan::choose(free[1]))};
  for (const size_t side : {0, 1}) {
    std::vector<std::string> schedules;
    for (const plan::Candidate& candidate : benchmarks::some_candidates(free.at(side), best, others)) {
      Products trial = chosen;
      trial.at(side) = forced(free.at(side), candidate);
      schedules.push_back(to_text(trial[0].options.forced) + '/' + to_text(trial[1].options.forced));
      timer.add_chain(workload.call_of(trial[0], trial[1], false), kChainUs);
    }
    const auto times = tune::run_rounds(timer, schedules.size(), kRounds, false);
    timer.drop_chains();
    for (size_t i = 0; i < times.size(); ++i) {
      std::cout << std::quoted(name + (side == 0 ? " up" : " down")) << ' ' << schedules[i] << ' '
                << std::setprecision(4) << tune::quantile(times[i], 0.5) << '\n';
    }
  }
  std::cout.flush();
}

void run_line(std::istringstream words, Timer& timer) {
  benchmarks::ExpertShape shape;
  if (!(words >> shape)) {
    throw std::runtime_error("a line must start with FORMAT 16|fp8|fp8-token EXPERTS TOP_K HIDDEN INNER");
  }
  const auto [up, down] = shape.problems(1, gpu::describe(0));
  ops::load_kernels(0, up.operation, up.layout());
  tune::MixtureWorkload workload(up, tune::random_factor(up).bytes(), tune::random_factor(down).bytes(), 0, timer);
  int64_t m = 0;
  size_t best = 0, others = 0;
  for (char slash = 0; words >> m >> slash >> best >> slash >> others;) {
    sweep(text("experts ", shape.name(), ' ', m), shape.problems(m, gpu::describe(0)), best, others, workload, timer);
  }
}

}  // namespace

int main() { return benchmarks::sweep_lines("bitmill_expert_sweep", run_line); }
