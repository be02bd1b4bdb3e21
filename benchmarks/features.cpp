// Turns a sweep into what fit_correction.py learns from. It needs no GPU.
//
//   bitmill_features DEVICE < sweep.csv
//
// Each line of output is a problem's number, the measured time, the formulas' time, and the plan's features.
#include <iostream>

#include "plan/correction.hpp"
#include "sweep_file.hpp"

int main(int argc, char** argv) {
  using namespace bitmill;
  try {
    if (argc != 2) throw std::runtime_error("usage: bitmill_features DEVICE < sweep.csv");
    const plan::Device& device = plan::named_device(argv[1]);
    std::map<std::string, size_t> numbers;
    for (const benchmarks::Row& row : benchmarks::read_rows(std::cin)) {
      const auto print = [&](const auto& problem) {
        plan::Plan chosen = plan::choose(problem);
        chosen.cost = benchmarks::formula_cost(problem, chosen, {});
        std::cout << numbers.emplace(row.problem, numbers.size()).first->second << ' ' << row.us << ' '
                  << chosen.cost.us;
        for (const float feature : plan::features(problem, chosen)) std::cout << ' ' << feature;
        std::cout << '\n';
      };
      std::visit(print, benchmarks::problem_of(row, device));
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bitmill_features: " << error.what() << '\n';
    return 1;
  }
}
