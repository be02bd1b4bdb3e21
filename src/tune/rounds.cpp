#include "tune/rounds.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>

namespace bitmill::tune {

std::vector<std::vector<double>> run_rounds(Timer& timer, size_t chains, int rounds, bool conditions) {
  constexpr std::chrono::milliseconds kConditioning{20};
  if (chains == 0) return {};
  std::vector<size_t> order(chains);
  std::iota(order.begin(), order.end(), 0);
  const auto start = std::chrono::steady_clock::now();
  while (conditions) {
    timer.run_chains(order);
    conditions = std::chrono::steady_clock::now() - start < kConditioning;
  }

  std::vector<std::vector<double>> times(chains);
  std::mt19937 random(std::random_device{}());
  for (int round = 0; round < rounds; ++round) {
    std::shuffle(order.begin(), order.end(), random);
    const std::vector<double> round_us = timer.run_chains(order);
    for (size_t i = 0; i < chains; ++i) times[order[i]].push_back(round_us[i]);
  }
  return times;
}

double quantile(std::vector<double> values, double fraction) {
  std::ranges::sort(values);
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, values.size() - 1);
  return std::lerp(values[below], values[above], position - static_cast<double>(below));
}

}  // namespace bitmill::tune
