// Fits the cost model's coefficients to a sweep, and reports the model's regret. It needs no GPU.
//
//   bitmill_fit_cost DEVICE PASSES < sweep.csv
//
// The input is bitmill_sweep's output, from a GPU like the named DEVICE. A schedule's time is the mean of its rows,
// so sweep with dependent launch both on and off: a real model's calls follow both kinds of kernel.
// The coefficients are printed in the order
// of plan::Coefficients. With 0 passes it only reports on the current ones.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

#include "plan/planner.hpp"

namespace {

using namespace bitmill;
using Values = std::array<double, sizeof(plan::Coefficients) / sizeof(double)>;

struct Sample {
  plan::Plan plan;
  double us;
};

struct Case {
  plan::Problem problem;
  std::vector<Sample> samples;
  double best_us = HUGE_VAL;
};
using Cases = std::map<std::string, Case>;

Cases read_cases(const plan::Device& device) {
  std::map<std::pair<std::string, std::string>, std::vector<double>> times;  // by problem and schedule
  for (std::string line; std::getline(std::cin, line);) {
    const size_t quote = line.find(",\"");
    if (quote == std::string::npos) continue;
    std::string name = line.substr(0, line.rfind(',', quote - 1));
    std::ranges::replace(name, ',', ' ');
    std::string schedule;
    char comma = 0;
    double us = 0;
    std::istringstream(line.substr(quote + 1)) >> std::quoted(schedule) >> comma >> us;
    times[{name, schedule}].push_back(us);
  }

  Cases cases;
  for (const auto& [key, rows] : times) {
    const auto& [name, schedule] = key;
    const double us = std::reduce(rows.begin(), rows.end()) / static_cast<double>(rows.size());
    std::string format;
    int64_t n = 0, k = 0, m = 0;
    std::istringstream(name) >> format >> n >> k >> m;
    Case& known = cases[name];
    known.problem = {.layout = make_layout(parse_format(format, BITMILL_DEFAULT_DTYPE, BITMILL_DEFAULT_DTYPE), n, k),
                     .m = m,
                     .device = &device,
                     .workspace_bytes = plan::kMaxWorkspaceBytes,
                     .forced = plan::parse_schedule(schedule)};
    known.samples.push_back({plan::choose(known.problem), us});
    known.best_us = std::min(known.best_us, us);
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
    const double us = plan::predict(known.problem, sample.plan.schedule, sample.plan.geometry, cycles).us;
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
Values fit(const Cases& cases, int passes) {
  constexpr double kReach = 3;  // keeps a coefficient from vanishing just because the sweep says little about it
  const auto start = std::bit_cast<Values>(plan::Coefficients{});
  Values best = start;
  double best_loss = loss(cases, best);
  Values steps;
  steps.fill(0.2);
  for (int pass = 0; pass < passes; ++pass) {
    for (size_t i = 0; i < best.size(); ++i) {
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

void report(const Cases& cases, const Values& values) {
  double log_sum = 0, worst = 1;
  std::cout << std::setprecision(4);
  for (const auto& [name, known] : cases) {
    const Score result = score(known, std::bit_cast<plan::Coefficients>(values));
    log_sum += std::log(result.regret);
    worst = std::max(worst, result.regret);
    std::cout << name << ": best " << known.best_us << ", chosen " << result.chosen->us << ", predicted "
              << result.predicted_us << ", " << plan::to_text(result.chosen->plan.schedule) << '\n';
  }
  std::cout << "chosen over best: geometric mean " << std::exp(log_sum / static_cast<double>(cases.size()))
            << ", worst " << worst << "\ncoefficients:" << std::setprecision(3);
  for (const double value : values) std::cout << ' ' << value;
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: bitmill_fit_cost DEVICE PASSES < sweep.csv");
    const Cases cases = read_cases(plan::named_device(argv[1]));
    if (cases.empty()) throw std::runtime_error("the input has no timings; pass the output of bitmill_sweep");
    report(cases, fit(cases, std::stoi(argv[2])));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bitmill_fit_cost: " << error.what() << '\n';
    return 1;
  }
}
