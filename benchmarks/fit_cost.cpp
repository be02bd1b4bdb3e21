// Fits the coefficients of one family's cost formulas to a sweep, and reports their regret. It needs no GPU.
//
//   bitmill_fit_cost stream|wide|wgmma|w8a8_wgmma|w8a8_mma|packed|experts PASSES < sweep.txt
//   bitmill_fit_cost features < sweep.txt
//
// The input is bitmill_sweep's output from an H100: for "wide", the stream kernels above 16 tokens, that of a build for
// compute_80. A schedule's time is the mean of its rows. With 0 passes it only reports on the current coefficients.
//
// "packed" fits the W8A8 wgmma kernels on packed weights, to a sweep of matmul with 8-bit activations.
//
// "experts" takes bitmill_expert_sweep's output, and fits the grouped families to the times of whole calls.
//
// "features" prints what fit_correction.py learns from: a problem's number, the time with PDL, the formulas' time and
// the candidate's features.
#include <iomanip>
#include <iostream>
#include <map>
#include <numeric>
#include <sstream>
#include <type_traits>

#include "device/pairs.hpp"
#include "expert_problems.hpp"
#include "families/stream/cost.hpp"
#include "families/w8a8_mma/cost.hpp"
#include "families/w8a8_wgmma/cost.hpp"
#include "families/wgmma/cost.hpp"
#include "plan/correction.hpp"
#include "select/subject.hpp"

namespace {

using namespace bitmill;

struct Sample {
  plan::Problem problem;
  plan::Candidate candidate;
  double us, us_with_pdl;
  plan::Problem down_problem{};  // of experts, whose up product is the one above
  plan::Candidate down{};
};

// The samples of one problem, by "OPERATION FORMAT N K M".
using Cases = std::map<std::string, std::vector<Sample>>;

Sample read_experts(std::istringstream words, const std::string& schedules, double us, const plan::Device& device) {
  std::string operation;
  benchmarks::ExpertShape shape;
  int64_t m = 0;
  words >> operation >> shape >> m;
  const auto [up, down] = shape.problems(m, device);
  const size_t slash = schedules.find('/');
  return {up,   plan::choose(up, plan::parse_schedule(schedules.substr(0, slash))),   us, us,
          down, plan::choose(down, plan::parse_schedule(schedules.substr(slash + 1)))};
}

Cases read_cases(const plan::Device& device) {
  std::map<std::pair<std::string, std::string>, std::vector<double>> times;
  std::string problem, schedule;
  for (double us = 0; std::cin >> std::quoted(problem) >> schedule >> us;) times[{problem, schedule}].push_back(us);
  if (times.empty()) throw std::runtime_error("the input has no timings; pass the output of bitmill_sweep");
  Cases cases;
  for (const auto& [key, rows] : times) {
    const double us = std::reduce(rows.begin(), rows.end()) / static_cast<double>(rows.size());
    if (key.first.starts_with("experts ")) {
      cases[key.first].push_back(read_experts(std::istringstream(key.first), key.second, us, device));
      continue;
    }
    select::Subject subject;
    int64_t m = 0;
    std::istringstream(key.first) >> subject.operation >> subject.format >> subject.n >> subject.k >> m;
    const plan::Problem known = select::problem_of(subject, m, device);
    cases[key.first].push_back({known, plan::choose(known, plan::parse_schedule(key.second)), us, rows.front()});
  }
  return cases;
}

void print_features(const Cases& cases) {
  int number = 0;
  for (const auto& [name, samples] : cases) {
    for (const Sample& sample : samples) {
      const plan::Problem& problem = sample.problem;
      plan::Candidate candidate = sample.candidate;
      candidate.cost = candidate.family->cost(problem, candidate);
      std::cout << number << ' ' << sample.us_with_pdl << ' ' << candidate.cost.us;
      for (const float feature : plan::features(problem, candidate)) std::cout << ' ' << feature;
      std::cout << '\n';
    }
    ++number;
  }
}

template <class Coefficients>
double predicted_us(const Sample& sample, const Coefficients& cycles) {
  return predict(sample.problem, sample.candidate, cycles).us;
}

struct ExpertCoefficients {
  families::stream::Coefficients stream = families::stream::kGroupedCoefficients;
  families::wgmma::Coefficients wgmma = families::wgmma::kGroupedCoefficients;
  families::wgmma::Coefficients w8a8 = families::wgmma::kGroupedW8a8Coefficients;
  double sort_us = 0.755, combine_us = 0.074, partial_us = 1.1e-06, quantize_us = 5.11;  // no choice depends on these
};

double predicted_us(const Sample& sample, const ExpertCoefficients& cycles) {
  const auto product = [&](const plan::Problem& problem, const plan::Candidate& candidate) {
    if (candidate.schedule.tile == 0) return predict(problem, candidate, cycles.stream).us;
    return predict(problem, candidate, candidate.schedule.fp8 == 1 ? cycles.w8a8 : cycles.wgmma).us;
  };
  const int64_t pairs = sample.problem.pairs();
  return product(sample.problem, sample.candidate) + product(sample.down_problem, sample.down) +
         (pairs > kernels::kMostScannedPairs ? cycles.sort_us : 0) + cycles.combine_us +
         (sample.problem.quantizes() ? cycles.quantize_us : 0) +
         static_cast<double>(pairs * sample.down_problem.layout().n) * cycles.partial_us;
}

struct PackedCoefficients {
  families::w8a8_wgmma::Coefficients w8a8 = families::w8a8_wgmma::kPackedCoefficients;
  double quantize_us = 1.36, element_us = 1.55e-06;  // no choice depends on these
};

double predicted_us(const Sample& sample, const PackedCoefficients& cycles) {
  return predict(sample.problem, sample.candidate, cycles.w8a8).us + cycles.quantize_us +
         static_cast<double>(sample.problem.m * sample.problem.layout().k) * cycles.element_us;
}

struct Score {
  double loss = 0;
  double regret = 0;  // the chosen schedule's time over the best one's
};

// Choosing well counts most. A soft choice among the cheapest few keeps the loss smooth.
template <class Coefficients>
Score score(const std::vector<Sample>& samples, const Coefficients& cycles) {
  constexpr double kSharpness = 100, kErrorWeight = 1.5, kBadChoiceWeight = 60;
  const double best_us = std::ranges::min(samples, {}, &Sample::us).us;
  double weights = 0, weighted_regret = 0, error = 0, least_us = HUGE_VAL, chosen_us = 0;
  for (const Sample& sample : samples) {
    const double us = predicted_us(sample, cycles);
    const double weight = std::pow(best_us / us, kSharpness);
    weights += weight;
    weighted_regret += weight * std::log(sample.us / best_us);
    error += std::pow(std::log(us / sample.us), 2);
    if (us < least_us) chosen_us = sample.us;
    least_us = std::min(least_us, us);
  }
  const double regret = weighted_regret / weights;
  return {regret + kBadChoiceWeight * regret * regret + kErrorWeight * error / static_cast<double>(samples.size()),
          chosen_us / best_us};
}

// Each coefficient in turn tries a step of its own size, which grows after a gain and turns round after a loss.
template <class Coefficients>
void fit(Cases cases, plan::Operation operation, int tile, const Coefficients& first, int passes) {
  constexpr double kReach = 3;  // keeps a coefficient from vanishing just because the sweep says little about it
  for (auto& [name, samples] : cases) {
    std::erase_if(samples, [&](const Sample& each) {
      const plan::Schedule& schedule = each.candidate.schedule;
      return each.problem.operation != operation || (tile != plan::kFree && schedule.tile != tile) ||
             (operation == plan::Operation::matmul &&
              (schedule.fp8 == 1) != std::is_same_v<Coefficients, PackedCoefficients>);
    });
  }
  std::erase_if(cases, [](const auto& each) { return each.second.empty(); });
  using Values = std::array<double, sizeof(Coefficients) / sizeof(double)>;
  const auto loss = [&](const Values& values) {
    double total = 0;
    for (const auto& [name, samples] : cases) total += score(samples, std::bit_cast<Coefficients>(values)).loss;
    return total;
  };
  const auto start = std::bit_cast<Values>(first);
  Values best = start, steps;
  steps.fill(0.2);
  double best_loss = loss(best);
  for (size_t turn = 0; turn < passes * best.size(); ++turn) {
    const size_t i = turn % best.size();
    Values trial = best;
    trial[i] = std::clamp(trial[i] * std::exp(steps[i]), start[i] / kReach, start[i] * kReach);
    const double trial_loss = loss(trial);
    const bool gained = trial_loss < best_loss;
    steps[i] =
        std::copysign(std::clamp(std::abs(steps[i]) * (gained ? 1.6 : 0.6), 0.005, 0.7), gained ? steps[i] : -steps[i]);
    if (gained) best = trial;
    best_loss = std::min(best_loss, trial_loss);
  }
  constexpr double kNotable = 1.04;
  double log_sum = 0, worst = 1;
  for (const auto& [name, samples] : cases) {
    const double regret = score(samples, std::bit_cast<Coefficients>(best)).regret;
    if (regret > kNotable) std::cout << name << ": " << regret << '\n';
    log_sum += std::log(regret);
    worst = std::max(worst, regret);
  }
  std::cout << std::setprecision(4) << "chosen over best: geometric mean "
            << std::exp(log_sum / static_cast<double>(cases.size())) << ", worst " << worst
            << "\ncoefficients, in their order:" << std::setprecision(3);
  for (const double value : best) std::cout << ' ' << value;
  std::cout << '\n';
}

void run(const std::string& what, int passes) {
  using namespace families;
  plan::Device device = plan::named_device("h100");
  if (what == "wide") {
    device.code_target = 80;
    device.has_wgmma = false;
  }
  if (what == "features") return print_features(read_cases(device));
  if (what == "stream") return fit(read_cases(device), Operation::matmul, 0, stream::Coefficients{}, passes);
  if (what == "wide") return fit(read_cases(device), Operation::matmul, 0, stream::kBatchCoefficients, passes);
  if (what == "wgmma") return fit(read_cases(device), Operation::matmul, 1, wgmma::Coefficients{}, passes);
  if (what == "w8a8_mma") return fit(read_cases(device), Operation::scaled_mm, 0, w8a8_mma::Coefficients{}, passes);
  if (what == "w8a8_wgmma") return fit(read_cases(device), Operation::scaled_mm, 1, w8a8_wgmma::Coefficients{}, passes);
  if (what == "packed") return fit(read_cases(device), Operation::matmul, 1, PackedCoefficients{}, passes);
  if (what == "experts") return fit(read_cases(device), Operation::experts, plan::kFree, ExpertCoefficients{}, passes);
  throw std::runtime_error(
      "pass stream, wide, wgmma, w8a8_wgmma, w8a8_mma, packed or experts and a number of passes, or features");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(argc > 1 ? argv[1] : "", argc > 2 ? std::stoi(argv[2]) : 0);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bitmill_fit_cost: " << error.what() << '\n';
    return 1;
  }
}
