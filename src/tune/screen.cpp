#include "tune/screen.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace bitmill::tune {
namespace {

constexpr Effort kGlance{.rounds = 2, .chain_us = 150, .conditions = false};
constexpr size_t kFirstBatch = 10, kLargestBatch = 24, kFinalists = 5;
constexpr double kHopeless = 1.7;  // times the least predicted time: beyond any error seen in the model
constexpr double kPerDifferingKey = 0.03;

struct Score {
  double ratio;  // to the default in the same batch, which takes out what the clocks do between batches
  plan::Schedule schedule;
  bool won_its_batch = false;
};

void time_batch(Trials& trials, int64_t m, std::span<const plan::Candidate> batch, const std::string& default_schedule,
                std::vector<Score>& scores) {
  std::vector<Trial> list;
  for (const plan::Candidate& each : batch) list.push_back({m, to_text(each.schedule)});
  list.push_back({m, default_schedule});
  const std::vector<Times> times = trials.time(list, kGlance);
  const auto earlier = std::ssize(scores);
  for (size_t i = 0; i < batch.size() && !times.back().empty(); ++i) {
    if (times[i].empty()) continue;
    scores.push_back({std::ranges::min(times[i]) / std::ranges::min(times.back()), batch[i].schedule});
  }
  const auto best = std::ranges::min_element(scores.begin() + earlier, scores.end(), {}, &Score::ratio);
  if (best != scores.end()) best->won_its_batch = best->ratio < 1;
  std::ranges::stable_sort(scores, {}, &Score::ratio);
}

}  // namespace

Screening screen(Trials& trials, int64_t m, std::vector<plan::Candidate> candidates,
                 const std::string& default_schedule, double deadline) {
  const double hopeless_us = kHopeless * candidates.front().cost.us;
  std::erase_if(candidates, [&](const plan::Candidate& each) {
    return each.cost.us > hopeless_us || to_text(each.schedule) == default_schedule;
  });

  std::vector<Score> scores;
  std::span<plan::Candidate> left = candidates;
  for (size_t size = kFirstBatch; size > 0 && !left.empty();) {
    size = std::min(size, left.size());
    const double start = trials.seconds();
    time_batch(trials, m, left.first(size), default_schedule, scores);
    left = left.subspan(size);
    const double now = trials.seconds(), each = (now - start) / static_cast<double>(size);
    size = static_cast<size_t>(std::clamp((deadline - now) / (each + 1e-9), 0.0, double{kLargestBatch}));
    if (scores.empty()) continue;

    // Where the model is wrong, the leader's neighbours are the likeliest to be better still.
    const auto promise = [&](const plan::Candidate& each) {
      return each.cost.us * (1 + kPerDifferingKey * differing_keys(each.schedule, scores.front().schedule));
    };
    std::ranges::partial_sort(left, left.begin() + std::min(static_cast<ptrdiff_t>(size), std::ssize(left)), {},
                              promise);
  }

  Screening result{.finalists = {}, .timed = std::ssize(scores) + 1};
  // One slow reading of the default flatters a whole batch, which must not push out the winners of the others.
  for (size_t i = 0; i < scores.size(); ++i) {
    if (i < kFinalists || scores[i].won_its_batch) result.finalists.push_back(to_text(scores[i].schedule));
  }
  return result;
}

}  // namespace bitmill::tune
