// Fits the coefficients of the cost formulas to a sweep, and reports their regret. It needs no GPU.
//
//   bitmill_fit_cost DEVICE PASSES [stream|tile|w8a8|portable|batch] < sweep.csv
//
// The input is bitmill_sweep's output, from a GPU like the named DEVICE. A schedule's time is the mean of its rows,
// so sweep with dependent launch both on and off: a real model's calls follow both kinds of kernel.
// It fits one family of kernels, by default the stream kernels, and prints that family's coefficients in their order.
// "w8a8" and "portable" are scaled_mm's two kernels.
// "batch" is the stream kernels above 16 tokens, and takes a sweep of a build for compute_80.
// With 0 passes it only reports on the current ones.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "sweep_file.hpp"

namespace {

using namespace bitmill;
using Values = std::array<double, sizeof(plan::Coefficients) / sizeof(double)>;

// The indices of one family's coefficients.
struct Family {
  size_t first, end;
};

Family family_named(const std::string& name) {
  constexpr size_t kTile = offsetof(plan::Coefficients, tile) / sizeof(double);
  constexpr size_t kW8a8 = offsetof(plan::Coefficients, scaled_tile) / sizeof(double);
  constexpr size_t kPortable = offsetof(plan::Coefficients, portable) / sizeof(double);
  constexpr size_t kBatch = offsetof(plan::Coefficients, batch) / sizeof(double);
  if (name == "stream") return {0, kTile};
  if (name == "tile") return {kTile, kW8a8};
  if (name == "w8a8") return {kW8a8, kPortable};
  if (name == "portable") return {kPortable, kBatch};
  if (name == "batch") return {kBatch, Values().size()};
  throw std::runtime_error("the family is \"" + name + "\"; pass stream, tile, w8a8, portable or batch");
}

using Predict = std::function<double(const plan::Coefficients&)>;

Predict model_of(const benchmarks::Row& row, const plan::Device& device) {
  const auto bind = [](const auto& problem) -> Predict {
    return [problem, chosen = plan::choose(problem)](const plan::Coefficients& cycles) {
      return benchmarks::formula_cost(problem, chosen, cycles).us;
    };
  };
  return std::visit(bind, benchmarks::problem_of(row, device));
}

struct Sample {
  std::string schedule;
  Predict predict;
  double us;
};

struct Case {
  std::vector<Sample> samples;
  double best_us = HUGE_VAL;
};
using Cases = std::map<std::string, Case>;

Cases read_cases(const plan::Device& device) {
  Cases cases;
  for (const benchmarks::Row& row : benchmarks::read_rows(std::cin)) {
    Case& known = cases[row.problem];
    known.samples.push_back({row.schedule, model_of(row, device), row.us});
    known.best_us = std::min(known.best_us, row.us);
  }
  return cases;
}

struct Score {
  double loss = 0;
  double regret = 0;  // the chosen schedule's time over the best one's
  double predicted_us = HUGE_VAL;
  const Sample* chosen = nullptr;
};

// Choosing well counts most. A soft choice among the cheapest few keeps the loss smooth.
Score score(const Case& known, const plan::Coefficients& cycles) {
  constexpr double kSharpness = 100;
  constexpr double kErrorWeight = 1.5;
  constexpr double kBadChoiceWeight = 15;
  Score result;
  double weights = 0, weighted_regret = 0, error = 0;
  for (const Sample& sample : known.samples) {
    const double us = sample.predict(cycles);
    const double weight = std::pow(known.best_us / us, kSharpness);
    weights += weight;
    weighted_regret += weight * std::log(sample.us / known.best_us);
    error += std::pow(std::log(us / sample.us), 2);
    if (us < result.predicted_us) result = {0, sample.us / known.best_us, us, &sample};
  }
  const double regret = weighted_regret / weights;
  result.loss =
      regret + kBadChoiceWeight * regret * regret + kErrorWeight * error / static_cast<double>(known.samples.size());
  return result;
}

double loss(const Cases& cases, const Values& values) {
  double total = 0;
  for (const auto& [name, known] : cases) total += score(known, std::bit_cast<plan::Coefficients>(values)).loss;
  return total;
}

// Each coefficient in turn tries a step of its own size, which grows after a gain and turns round after a loss.
Values fit(const Cases& cases, int passes, const Family& family) {
  constexpr double kReach = 3;  // keeps a coefficient from vanishing just because the sweep says little about it
  const auto start = std::bit_cast<Values>(plan::Coefficients{});
  Values best = start;
  double best_loss = loss(cases, best);
  Values steps;
  steps.fill(0.2);
  for (int pass = 0; pass < passes; ++pass) {
    for (size_t i = family.first; i < family.end; ++i) {
      Values trial = best;
      trial[i] *= std::exp(steps[i]);
      trial[i] = std::clamp(trial[i], start[i] / kReach, start[i] * kReach);
      const double trial_loss = loss(cases, trial);
      const bool gained = trial_loss < best_loss;
      steps[i] = std::copysign(std::clamp(std::abs(steps[i]) * (gained ? 1.6 : 0.6), 0.005, 0.7),
                               gained ? steps[i] : -steps[i]);
      if (!gained) continue;
      best = trial;
      best_loss = trial_loss;
    }
  }
  return best;
}

void report(const Cases& cases, const Values& values, const Family& family) {
  double log_sum = 0, worst = 1;
  std::cout << std::setprecision(4);
  for (const auto& [name, known] : cases) {
    const Score result = score(known, std::bit_cast<plan::Coefficients>(values));
    log_sum += std::log(result.regret);
    worst = std::max(worst, result.regret);
    std::cout << name << ": best " << known.best_us << ", chosen " << result.chosen->us << ", predicted "
              << result.predicted_us << ", " << result.chosen->schedule << '\n';
  }
  std::cout << "chosen over best: geometric mean " << std::exp(log_sum / static_cast<double>(cases.size()))
            << ", worst " << worst << "\ncoefficients:" << std::setprecision(3);
  for (size_t i = family.first; i < family.end; ++i) std::cout << ' ' << values[i];
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3 && argc != 4) {
      throw std::runtime_error("usage: bitmill_fit_cost DEVICE PASSES [stream|tile|w8a8|portable|batch] < sweep.csv");
    }
    const Family family = family_named(argc == 4 ? argv[3] : "stream");
    plan::Device device = plan::named_device(argv[1]);
    if (argc == 4 && std::string(argv[3]) == "batch") {
      device.code_target = 80;
      device.has_wgmma = false;
    }
    const Cases cases = read_cases(device);
    report(cases, fit(cases, std::stoi(argv[2]), family), family);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bitmill_fit_cost: " << error.what() << '\n';
    return 1;
  }
}
