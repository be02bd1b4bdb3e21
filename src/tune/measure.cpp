#include "tune/measure.hpp"

#include <algorithm>
#include <numeric>

#include "abi/boundary.hpp"
#include "abi/weight.hpp"
#include "cuda/timing.hpp"
#include "tune/cpu_timer.hpp"
#include "tune/rounds.hpp"
#include "tune/workload.hpp"

namespace bitmill::tune {
namespace {

// An arm that has a chain in the timer.
struct Runner {
  size_t arm;
  double share;
};

// The first arm of a type then allocates an x and a y that serve all the others.
std::vector<size_t> largest_m_first(const std::vector<bitmill_arm>& arms) {
  std::vector<size_t> order(arms.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return arms[a].m > arms[b].m; });
  return order;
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
      runners.push_back({index, work.share});
    });
    if (timing.status == BITMILL_OK) continue;
    api::write_text(timing.message, bitmill_last_error());
    // After a kernel's fault nothing runs on that GPU any more, so the culprit is all there is to report.
    if (timing.status == BITMILL_CUDA_ERROR && bitmill_synchronize(weight.device, timer->stream()) != BITMILL_OK) {
      fail(BITMILL_CUDA_ERROR, "arms[", index, "] (M=", arm.m, ", schedule \"", arm.schedule ? arm.schedule : "",
           "\") left the GPU unusable: ", timing.message);
    }
  }

  const auto times_us = run_rounds(*timer, runners.size(), rounds, true);
  for (size_t i = 0; i < runners.size(); ++i) {
    bitmill_timing& timing = timings[runners[i].arm];
    timing.low_us = runners[i].share * quantile(times_us[i], 0.25);
    timing.median_us = runners[i].share * quantile(times_us[i], 0.5);
    timing.high_us = runners[i].share * quantile(times_us[i], 0.75);
  }
  return timings;
}

}  // namespace bitmill::tune
