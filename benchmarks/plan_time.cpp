// How long the host takes to plan a call at a new M, on shapes that no table has. It needs no GPU.
#include <chrono>
#include <iostream>

#include "ops/product.hpp"
#include "select/selector.hpp"
#include "tune/rounds.hpp"

namespace {

using namespace bitmill;

// Every M meets weights that were never planned, so it shares no search with another. The least of three such weights
// leaves the machine's noise out.
void report(const char* device, const char* operation, const char* format) {
  constexpr std::array<std::array<int64_t, 2>, 4> kLayer = {{{6144, 4096}, {4096, 4096}, {28672, 4096}, {4096, 14336}}};
  std::vector<double> times;
  std::string slowest;
  int64_t extra_rows = 0;
  for (const int64_t m : {1, 2, 8, 12, 16, 24, 40, 64, 100, 128, 200, 257, 700, 1500, 3000, 5000, 8191}) {
    for (const auto& [n, k] : kLayer) {
      double us = HUGE_VAL;
      for (int turn = 0; turn < 3; ++turn) {
        const plan::Problem problem =
            select::problem_of({operation, format, n + ++extra_rows, k}, m, plan::named_device(device));
        const auto start = std::chrono::steady_clock::now();
        ops::make_plan(problem, select::route(problem));
        us = std::min(us, std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
      }
      if (times.empty() || us > std::ranges::max(times)) slowest = text("M=", m, " N=", n, " K=", k);
      times.push_back(us);
    }
  }
  std::cout << device << ' ' << operation << ' ' << format << ": median " << tune::quantile(times, 0.5)
            << " us, at most " << std::ranges::max(times) << " us, at " << slowest << '\n';
}

}  // namespace

int main() {
  try {
    select::prepare();
    std::cout.precision(3);
    for (const char* device : {"h100", "a100"}) {
      for (const char* format : {"int4-g128", "nvfp4", "fp8-block", "bf16"}) report(device, "matmul", format);
      report(device, "matmul-fp8", "fp8-channel");
      report(device, "matmul-invariant", "int4-g128");
      report(device, "scaled_mm", "fp8-block");
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bitmill_plan_time: " << error.what() << '\n';
    return 1;
  }
}
