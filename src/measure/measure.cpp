#include "measure/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>

#include "api/boundary.hpp"
#include "api/weight.hpp"
#include "cuda/timing.hpp"
#include "measure/cpu_timer.hpp"
#include "measure/workload.hpp"

namespace bitmill::measure {
namespace {

constexpr std::chrono::milliseconds kWarmUp{20};  // for clocks to leave their idle state

// An arm that has a chain in the timer.
struct Runner {
  size_t arm;
  double share;
  std::vector<double> times_us;
};

double quantile(const std::vector<double>& sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  const size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

std::vector<size_t> first_indices(size_t count) {
  std::vector<size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// The first arm of a type then allocates an x and a y that serve all the others.
std::vector<size_t> largest_m_first(const std::vector<bitmill_arm>& arms) {
  std::vector<size_t> order = first_indices(arms.size());
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return arms[a].m > arms[b].m; });
  return order;
}

void run_rounds(Timer& timer, std::vector<Runner>& runners, int rounds) {
  std::vector<size_t> order = first_indices(runners.size());
  const auto start = std::chrono::steady_clock::now();
  do {
    timer.run_chains(order);
  } while (std::chrono::steady_clock::now() - start < kWarmUp);

  std::mt19937 random(std::random_device{}());
  for (int round = 0; round < rounds; ++round) {
    std::shuffle(order.begin(), order.end(), random);
    const std::vector<double> times_us = timer.run_chains(order);
    for (size_t i = 0; i < order.size(); ++i) runners[order[i]].times_us.push_back(times_us[i]);
  }
}

}  // namespace

std::vector<bitmill_timing> measure(const bitmill_weight& weight, const std::vector<bitmill_arm>& arms, int rounds) {
  const auto timer = weight.device == BITMILL_CPU ? make_cpu_timer() : gpu::make_timer(weight.device);
  const bool reads = std::any_of(arms.begin(), arms.end(), [](auto& arm) { return arm.kind == BITMILL_ARM_READ; });
  Workload workload(weight, *timer, reads);

  std::vector<bitmill_timing> timings(arms.size());
  std::vector<Runner> runners;
  for (const size_t index : largest_m_first(arms)) {
    const bitmill_arm& arm = arms[index];
    bitmill_timing& timing = timings[index];
    timing.status = api::guarded([&] {
      const Work work = workload.work_of(arm);
      timer->add_chain(work.call, arm.chain_us);
      runners.push_back({index, work.share, {}});
    });
    if (timing.status == BITMILL_OK) continue;
    api::write_text(timing.message, bitmill_last_error());
    // After a kernel's fault nothing runs on that GPU any more, so the culprit is all there is to report.
    if (timing.status == BITMILL_CUDA_ERROR && bitmill_synchronize(weight.device, timer->stream()) != BITMILL_OK) {
      fail(BITMILL_CUDA_ERROR, "arms[", index, "] (M=", arm.m, ", schedule \"", arm.schedule ? arm.schedule : "",
           "\") left the GPU unusable: ", timing.message);
    }
  }
  if (runners.empty()) return timings;

  run_rounds(*timer, runners, rounds);
  for (Runner& runner : runners) {
    std::sort(runner.times_us.begin(), runner.times_us.end());
    bitmill_timing& timing = timings[runner.arm];
    timing.low_us = runner.share * quantile(runner.times_us, 0.25);
    timing.median_us = runner.share * quantile(runner.times_us, 0.5);
    timing.high_us = runner.share * quantile(runner.times_us, 0.75);
  }
  return timings;
}

}  // namespace bitmill::measure
