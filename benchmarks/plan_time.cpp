// How long the host takes to plan a product: the first time, and again. It needs no GPU.
#include <array>
#include <chrono>
#include <iostream>
#include <vector>

#include "plan/remainder.hpp"
#include "select/router.hpp"

namespace {

using namespace bitmill;

// Of each of its launches, as a product does.
template <class P>
double predicted_us(const P& problem) {
  const plan::Plan plan = select::route(problem);
  const int64_t body = plan::body_tokens(problem.m, plan);
  return body < problem.m ? select::route(plan::remainder_of(problem, body)).cost.us : plan.cost.us;
}

template <class P>
double mean_us(const std::vector<P>& problems, int repeats) {
  [[maybe_unused]] volatile double sink = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (const P& problem : problems) sink = predicted_us(problem);
  }
  const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
  return elapsed.count() / repeats / static_cast<double>(problems.size());
}

template <class P>
void report(const char* operation, const char* format, int64_t m, int64_t extra_rows) {
  constexpr std::array<std::array<int64_t, 2>, 4> kLayer = {{{6144, 4096}, {4096, 4096}, {28672, 4096}, {4096, 14336}}};
  std::vector<P> problems;
  problems.reserve(kLayer.size());
  for (const auto& [n, k] : kLayer) {
    problems.push_back(
        std::get<P>(select::problem_of({operation, format, n + extra_rows, k}, m, plan::named_device("h100"))));
  }
  const double first_us = mean_us(problems, 1);
  std::cout << operation << ' ' << format << " M=" << m << ", "
            << select::decide(problems.front(), *select::settings()).chosen_by << ": first " << first_us
            << " us, again " << mean_us(problems, 200'000) << " us\n";
}

}  // namespace

int main() {
  try {
    select::prepare();
    std::cout.precision(4);
    for (const int64_t extra_rows : {0, 128}) {  // which no table has
      for (const int64_t m : {1, 16, 64, 200, 257, 3000}) {
        report<plan::Problem>("matmul", "int4-g128", m, extra_rows);
        report<plan::ScaledProblem>("scaled_mm", "fp8-block", m, extra_rows);
      }
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bitmill_plan_time: " << error.what() << '\n';
    return 1;
  }
}
