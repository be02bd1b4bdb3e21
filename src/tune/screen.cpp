#include "tune/screen.hpp"

#include <algorithm>
#include <span>

namespace bitmill::tune {
namespace {

constexpr Effort kGlance{.rounds = 2, .chain_us = 150, .conditions = false};
constexpr size_t kFirstBatch = 10, kLargestBatch = 24, kFinalists = 5;
constexpr double kHopeless = 1.7;  // times the least predicted time: beyond any error seen in the model
constexpr double kPerDifferingKey = 0.03;

struct Score {
  double ratio;  // to the default in the same batch, which takes out what the clocks do between batches
  plan::Schedule schedule;
};

// The leader so far runs again. A slow reading of the default flatters a whole batch, which would otherwise push it
// out.
void time_batch(Arena& arena, int64_t m, std::span<const plan::Plan> batch, const std::string& default_schedule,
                std::vector<Score>& scores) {
  const bool has_leader = !scores.empty();
  std::vector<Entrant> entrants;
  for (const plan::Plan& plan : batch) entrants.push_back({m, to_text(plan.schedule)});
  if (has_leader) entrants.push_back({m, to_text(scores.front().schedule)});
  entrants.push_back({m, default_schedule});
  const std::vector<Times> times = arena.time(entrants, kGlance);
  for (size_t i = 0; i + 1 < entrants.size() && !times.back().empty(); ++i) {
    if (times[i].empty()) continue;
    const double ratio = std::ranges::min(times[i]) / std::ranges::min(times.back());
    if (i < batch.size()) {
      scores.push_back({ratio, batch[i].schedule});
    } else {
      scores.front().ratio = std::min(scores.front().ratio, ratio);
    }
  }
  std::ranges::stable_sort(scores, {}, &Score::ratio);
}

}  // namespace

Screening screen(Arena& arena, int64_t m, std::vector<plan::Plan> candidates, const std::string& default_schedule,
                 double deadline) {
  const double hopeless_us = kHopeless * candidates.front().cost.us;
  std::erase_if(candidates, [&](const plan::Plan& plan) {
    return plan.cost.us > hopeless_us || to_text(plan.schedule) == default_schedule;
  });

  std::vector<Score> scores;
  std::span<plan::Plan> left = candidates;
  for (size_t size = kFirstBatch; size > 0 && !left.empty();) {
    size = std::min(size, left.size());
    const double start = arena.seconds();
    time_batch(arena, m, left.first(size), default_schedule, scores);
    left = left.subspan(size);
    const double now = arena.seconds(), each = (now - start) / static_cast<double>(size);
    size = static_cast<size_t>(std::clamp((deadline - now) / (each + 1e-9), 0.0, double{kLargestBatch}));
    if (scores.empty()) continue;

    // Where the model is wrong, the leader's neighbours are the likeliest to be better still.
    const auto promise = [&](const plan::Plan& plan) {
      return plan.cost.us * (1 + kPerDifferingKey * differing_keys(plan.schedule, scores.front().schedule));
    };
    std::ranges::partial_sort(left, left.begin() + std::min(static_cast<ptrdiff_t>(size), std::ssize(left)), {},
                              promise);
  }

  Screening result{.finalists = {}, .timed = std::ssize(scores) + 1};
  scores.resize(std::min(scores.size(), kFinalists));
  for (const Score& score : scores) result.finalists.push_back(to_text(score.schedule));
  return result;
}

}  // namespace bitmill::tune
