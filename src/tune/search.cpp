#include "tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "select/selector.hpp"
#include "tune/rounds.hpp"

namespace bitmill::tune {
namespace {

// ---- The first cut: brief timings, of as many candidates as there is time for ----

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

struct Screening {
  std::vector<std::string> finalists;  // the fastest few other than the default
  int64_t timed = 0;
};

// Starts with the cost model's favourites, and always times some, even past the deadline.
Screening screen(const Search& search, std::vector<plan::Candidate> candidates, const std::string& default_schedule,
                 double deadline) {
  const double hopeless_us = kHopeless * candidates.front().cost.us;
  std::erase_if(candidates, [&](const plan::Candidate& each) {
    return each.cost.us > hopeless_us || to_text(each.schedule) == default_schedule;
  });

  std::vector<Score> scores;
  std::span<plan::Candidate> left = candidates;
  for (size_t size = kFirstBatch; size > 0 && !left.empty();) {
    size = std::min(size, left.size());
    const double start = search.clock();
    time_batch(search.trials, search.m.most, left.first(size), default_schedule, scores);
    left = left.subspan(size);
    const double now = search.clock(), each = (now - start) / static_cast<double>(size);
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

// ---- The finals ----

constexpr Effort kFirstPass{.rounds = 7, .chain_us = 350, .conditions = true};
constexpr Effort kSecondPass{.rounds = 11, .chain_us = 0, .conditions = true};
constexpr double kScreeningShare = 0.65;  // of the time
constexpr double kModelSlack = 1.02;
constexpr int64_t kProbes = 8;  // of a range, by the cost model
constexpr int kMostBisections = 2;

double median(const Times& times) { return quantile(times, 0.5); }

select::Evidence evidence_of(int64_t m, const Times& winner, const Times& holder) {
  return {m, median(winner), median(holder), std::ssize(winner)};
}

class Searcher {
 public:
  explicit Searcher(const Search& search) : search_(search), top_(search.m.most) {}

  Outcome run() {
    const double deadline = search_.clock() + kScreeningShare * search_.seconds;
    const std::string usual = holder_at(top_);
    const auto candidates = plan::candidates(search_.problem_at(top_));
    const Screening screening = screen(search_, candidates, usual, deadline);
    time_finalists(usual, screening.finalists);

    own_ = challenge_with_finalists(usual);
    if (!own_) own_ = {{reach(usual, 1), top_}, usual, {evidence_of(top_, finals_[usual], finals_[usual])}};
    std::optional<select::Route> cublaslt;
    if (wins(finals_[kCublaslt], finals_[own_->schedule]) && is_right(kCublaslt)) cublaslt = confirm(kCublaslt);
    return {*own_, cublaslt, screening.timed, std::ssize(candidates), warning_};
  }

 private:
  // Compares round by round, since the two times of a round share the state of the clocks.
  [[nodiscard]] bool wins(const Times& challenger, const Times& holder) const {
    if (challenger.empty() || holder.empty()) return false;
    Times ratios(challenger.size());
    std::ranges::transform(challenger, holder, ratios.begin(), std::divides{});
    return quantile(ratios, 0.75) < 1 && median(ratios) <= 1 - search_.least_gain;
  }

  // What a challenger must beat: the default, or for cuBLASLt our own route once that is known.
  [[nodiscard]] plan::Candidate holder_plan(int64_t m) const {
    if (own_ && own_->m.holds(m)) {
      if (const auto plan = plan_at(m, own_->schedule)) return *plan;
    }
    return select::decide(search_.problem_at(m), search_.defaults).candidate;
  }

  [[nodiscard]] std::string holder_at(int64_t m) const { return to_text(holder_plan(m).schedule); }

  [[nodiscard]] std::optional<plan::Candidate> plan_at(int64_t m, const std::string& schedule) const {
    try {
      plan::Problem problem = search_.problem_at(m);
      if (schedule == kCublaslt) problem.cublaslt = plan::Cublaslt::if_forced;
      return plan::choose(problem, plan::parse_schedule(schedule));
    } catch (const Failure&) {
      return std::nullopt;
    }
  }

  void time_finalists(const std::string& usual, std::vector<std::string> schedules) {
    schedules.insert(schedules.end(), {usual, search_.earlier, search_.nearby});
    if (search_.tries_cublaslt) schedules.emplace_back(kCublaslt);
    std::vector<Trial> list;
    for (const std::string& schedule : schedules) {
      const bool is_new = !schedule.empty() && std::ranges::count(list, schedule, &Trial::schedule) == 0;
      if (is_new && plan_at(top_, schedule)) list.push_back({top_, schedule});
    }
    const std::vector<Times> times = search_.trials.time(list, kFirstPass);
    for (size_t i = 0; i < list.size(); ++i) finals_[list[i].schedule] = times[i];
    if (finals_[usual].empty()) fail(BITMILL_INTERNAL_ERROR, "the default schedule \"", usual, "\" did not run");
  }

  std::optional<select::Route> challenge_with_finalists(const std::string& usual) {
    std::vector<std::string> winners;
    for (const auto& [schedule, times] : finals_) {
      if (schedule != kCublaslt && wins(times, finals_.at(usual))) winners.push_back(schedule);
    }
    std::ranges::stable_sort(winners, {}, [&](const std::string& schedule) { return median(finals_[schedule]); });
    const auto earlier = std::ranges::find(winners, search_.earlier);
    if (earlier != winners.end() && !wins(finals_[winners.front()], finals_[*earlier])) {
      std::rotate(winners.begin(), earlier, earlier + 1);
    }
    const auto first = std::ranges::find_if(winners, [&](const std::string& schedule) { return is_right(schedule); });
    return first != winners.end() ? confirm(*first) : std::nullopt;
  }

  bool is_right(const std::string& schedule) {
    if (search_.trials.is_right({top_, schedule})) return true;
    warning_ = text("the schedule \"", schedule, "\" gave a wrong result at M = ", top_,
                    " and was left out; please report this");
    return false;
  }

  // Time rises in steps with M, so a schedule that wins at two values can lose between them. A range therefore ends
  // where the cost model expects the schedule to fare worse against the holder than at the top.
  [[nodiscard]] int64_t reach(const std::string& schedule, double slack) const {
    const auto ratio_at = [&](int64_t m) {
      const std::optional<plan::Candidate> plan = plan_at(m, schedule);
      if (!plan) return HUGE_VAL;
      const plan::Candidate holder = holder_plan(m);
      return to_text(holder.schedule) == schedule ? 1.0 : plan->cost.us / holder.cost.us;
    };
    const int64_t bottom = search_.m.least, step = cdiv(top_ - bottom + 1, kProbes);
    const double limit = slack * std::max(ratio_at(top_), 1.0);
    int64_t reached = top_;
    while (reached > bottom && ratio_at(std::max(reached - step, bottom)) <= limit) {
      reached = std::max(reached - step, bottom);
    }
    return reached;
  }

  // Runs the second pass, at one M.
  std::optional<select::Evidence> rematch(int64_t m, const std::string& schedule) {
    const std::string holder = holder_at(m);
    std::vector<Trial> list = {{m, schedule}};
    if (holder != schedule) list.push_back({m, holder});
    const std::vector<Times> times = search_.trials.time(list, kSecondPass);
    if (holder == schedule ? times[0].empty() : !wins(times[0], times[1])) return std::nullopt;
    return evidence_of(m, times.front(), times.back());
  }

  // The least M from `m` on at which the schedule runs. cuBLASLt takes block scales only for whole fours of tokens.
  [[nodiscard]] int64_t timeable(int64_t m, const std::string& schedule) const {
    const plan::Problem problem = search_.problem_at(m);
    const bool has_block_scales =
        problem.operation == plan::Operation::scaled_mm && problem.options.a8 == plan::A8::grouped;
    return schedule == kCublaslt && has_block_scales ? round_up(m, 4) : m;
  }

  std::optional<select::Route> confirm(const std::string& schedule) {
    const std::optional<select::Evidence> at_top = rematch(top_, schedule);
    if (!at_top) return std::nullopt;
    int64_t bottom = timeable(reach(schedule, kModelSlack), schedule);
    for (int tries = 0; tries <= kMostBisections && bottom < top_; ++tries) {
      if (const auto at_bottom = rematch(bottom, schedule)) return {{{bottom, top_}, schedule, {*at_bottom, *at_top}}};
      bottom = timeable(bottom + cdiv(top_ - bottom, 2), schedule);
    }
    return {{{top_, top_}, schedule, {*at_top}}};
  }

  const Search& search_;
  int64_t top_;
  std::map<std::string, Times> finals_;
  std::optional<select::Route> own_;
  std::string warning_;
};

}  // namespace

Outcome find_route(const Search& search) { return Searcher(search).run(); }

}  // namespace bitmill::tune
