#include "plan/planner.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <string>
#include <utility>

#include "plan/cache.hpp"
#include "plan/correction.hpp"

namespace bitmill::plan {
namespace {

double predicted_us(const Candidate& candidate) { return candidate.cost.us; }

constexpr size_t kAll = SIZE_MAX;

// Keeps the cheapest few candidates that it is offered, and of equals the first.
class Cheapest {
 public:
  explicit Cheapest(size_t count) : count_(count) {}

  void offer(const Candidate& candidate) {
    if (count_ == kAll) return kept_.push_back(candidate);
    if (kept_.size() == count_) {
      if (candidate.cost.us >= kept_.back().cost.us) return;
      kept_.pop_back();
    }
    kept_.insert(std::ranges::upper_bound(kept_, candidate.cost.us, {}, predicted_us), candidate);
  }

  std::vector<Candidate> take() {
    if (count_ == kAll) std::ranges::stable_sort(kept_, {}, predicted_us);
    return std::move(kept_);
  }

 private:
  size_t count_;
  std::vector<Candidate> kept_;
};

// Returns whether any of the family's schedules can run.
bool weigh_family(const Problem& problem, const Family& family, Search search, Checks& checks, Cheapest& cheapest) {
  // The network takes longer than the formulas, so a quick search shows it only their favourites.
  constexpr double kHopeless = 1.3;
  const size_t favourites_seen = family.persistent ? 10 : (is_decoding(problem) ? 192 : 32);
  const bool is_corrected = family.learned && problem.device->has_wgmma && !problem.layout().format.is_dense() &&
                            !(problem.operation == Operation::scaled_mm && problem.options.has_integers());
  Cheapest shortlist(search == Search::whole ? kAll : favourites_seen);
  bool found = false;
  Candidate candidate;
  family.for_each_schedule(problem, search, checks, [&](const Schedule& schedule) -> const Candidate* {
    candidate = {&family, schedule};
    checks.start_next_schedule();
    if (!family.lay_out(problem, schedule, candidate.geometry, checks)) return nullptr;
    found = true;
    candidate.cost = family.cost(problem, candidate);
    (is_corrected ? shortlist : cheapest).offer(candidate);
    return &candidate;
  });
  const std::vector<Candidate> favourites = shortlist.take();
  for (Candidate each : favourites) {
    if (search == Search::quick && each.cost.us > kHopeless * favourites.front().cost.us) break;
    each.cost.us *= correction(features(problem, each));
    cheapest.offer(each);
  }
  return found;
}

// The cheapest `count` of the candidates that take all of the problem's tokens.
std::vector<Candidate> weigh_families(const Problem& problem, size_t count) {
  const auto claim = [&](const Family* family) {
    return family->operation == problem.operation ? family->claim(problem) : Claim::none;
  };
  const Family* meant = *std::ranges::max_element(all_families().rbegin(), all_families().rend(), {}, claim);
  const bool is_sole = claim(meant) == Claim::sole;
  const Search search = count == kAll ? Search::whole : Search::quick;
  Cheapest cheapest(count);
  Checks quiet;
  bool found = false;
  for (const Family* family : all_families()) {
    if (is_sole ? family == meant : claim(family) != Claim::none)
      found |= weigh_family(problem, *family, search, quiet, cheapest);
  }
  if (found) return cheapest.take();
  Checks explaining(true);
  if (!weigh_family(problem, *meant, Search::whole, explaining, cheapest)) refuse(problem, explaining.reason());
  return cheapest.take();
}

Problem body_of(Problem problem, int64_t body) {
  problem.m = body;
  problem.options.forced.body = 0;
  return problem;
}

// The share of a remainder's time that shows. On the SMs that the body's last wave leaves idle, it gets ahead.
double share_after_body(const Candidate& body, const Candidate& remainder) {
  constexpr double kMostHidden = 0.7, kLoneSmSpeedUp = 1.8;  // a few SMs read faster each than all do
  if (!body.family->persistent || !remainder.family->can_overlap) return 1;
  const double idle_us = body.cost.us * (1 - body.geometry.sm_share / std::ceil(body.geometry.sm_share));
  return 1 - kMostHidden * std::min(1.0, kLoneSmSpeedUp * idle_us / remainder.cost.us);
}

// A candidate for the first `tokens`, priced with the one for the rest.
Candidate with_remainder(Candidate body, int64_t tokens, const Candidate& remainder) {
  constexpr double kHandOverUs = 1;  // two unlike launches overlap less than a chain of either does
  // A long call is bound by the card's power, so filling its idle SMs gains less than their time.
  constexpr double kPowerBoundUs = 500, kLostShare = 0.05;
  body.schedule.body = static_cast<int>(tokens);
  body.cost.us += kHandOverUs + remainder.cost.us * share_after_body(body, remainder);
  body.cost.us += kLostShare * std::max(body.cost.us - kPowerBoundUs, 0.0);
  body.geometry.scratch_bytes = std::max(body.geometry.scratch_bytes, remainder.geometry.scratch_bytes);
  return body;
}

constexpr size_t kBodies = 8;  // the very cheapest may leave no SM idle for a remainder

// Only a persistent kernel has long waves to fill. Many M share a body.
std::vector<Candidate> candidates_for_body(Problem body) {
  body.options.forced.tile = 1;
  static auto& cache = *new Cache<std::vector<Candidate>>;  // never destroyed: calls may come from exit handlers
  return cache.find_or_make(body, [](const Problem& problem) { return weigh_families(problem, kBodies); });
}

// The cheapest `count` of all candidates, with and without a remainder.
std::vector<Candidate> search(const Problem& problem, size_t count) {
  constexpr int64_t kLeastBody = 128, kLargestUnit = 4096;
  Cheapest cheapest(count);
  const auto offer_with_remainder = [&](int64_t body, const auto& weigh) {
    const Candidate remainder = choose(remainder_of(problem, body));
    for (const Candidate& each : weigh(body_of(problem, body))) cheapest.offer(with_remainder(each, body, remainder));
  };
  const Schedule& forced = problem.options.forced;
  if (problem.has_experts() && std::max({forced.pair, forced.cublaslt, forced.body}) > 0) {
    refuse(problem, "experts have no such route; leave out pair, cublaslt and body");
  }
  if (forced.body > 0 && forced.body < problem.m) {
    offer_with_remainder(forced.body,
                         [&](const Problem& body) { return weigh_families(body, count == kAll ? kAll : kBodies); });
    return cheapest.take();
  }
  for (const Candidate& whole : weigh_families(problem, count)) cheapest.offer(whole);
  // A remainder may take any route, so none is offered to a caller who has ruled one out.
  if (forced != Schedule{} || !problem.device->has_wgmma || !problem.feeds_tma() || problem.has_experts()) {
    return cheapest.take();
  }
  int64_t tried = 0;
  int left = count == kAll ? INT_MAX : (problem.m > kLargestUnit / 2 ? 2 : 3);  // the shortest remainders gain the most
  for (int64_t unit = kLeastBody; unit <= kLargestUnit && unit < problem.m; unit *= 2) {
    const int64_t body = (problem.m - 1) / unit * unit;
    if (std::exchange(tried, body) != body && left-- > 0) offer_with_remainder(body, candidates_for_body);
  }
  return cheapest.take();
}

// Weighing the candidates takes too long to repeat for every batch size of a server, so nearby M share the schedule of
// the largest of them. Persistent kernels have fewer candidates and longer waves to fill, and scaled_mm has few at all.
int64_t rounded_tokens(const Problem& problem) {
  constexpr int64_t kLeastStep = 8, kMostExactForScaledMm = 128;
  const int64_t most_exact = problem.operation == Operation::scaled_mm ? kMostExactForScaledMm : kFewTokens;
  if (problem.m <= most_exact || !problem.options.forced.is_open()) return problem.m;
  const int64_t sizes_per_doubling = problem.device->has_wgmma ? 32 : 8;
  const auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(problem.m)));
  return round_up(problem.m, std::max(kLeastStep, power / sizes_per_doubling));
}

// One bare product stands for all the problems that get the same schedule.
Problem representative(const Problem& problem) {
  const Options& options = problem.options;
  Problem bare{.operation = problem.operation,
               .weight = {problem.layout()},
               .m = rounded_tokens(problem),
               .dtype = problem.dtype,
               .device = problem.device,
               .options = {.forced = options.forced, .a8 = options.a8, .invariant = options.invariant},
               .aligned = problem.feeds_tma(),
               .cublaslt = problem.cublaslt,
               .experts = problem.experts};
  size_t most = 0;
  for (const Family* family : all_families()) {
    if (family->operation == bare.operation) most = std::max(most, family->most_scratch(bare));
  }
  bare.scratch_bytes = std::min(problem.scratch_bytes, most);
  return bare;
}

}  // namespace

// Fewer tokens never need more memory, so the schedule stays legal. It still asks for the scratch with which it won.
Candidate fitted_to(Problem problem, Candidate candidate) {
  if (candidate.schedule.body >= problem.m) candidate.schedule.body = 0;
  problem.m = body_tokens(problem.m, candidate);
  const size_t scratch_bytes = candidate.geometry.scratch_bytes;
  Checks quiet;
  candidate.family->lay_out(problem, candidate.schedule, candidate.geometry, quiet);
  candidate.geometry.scratch_bytes = scratch_bytes;
  return candidate;
}

std::vector<Candidate> candidates(const Problem& problem) {
  std::vector<Candidate> all = search(with_fixed_order(representative(problem)), kAll);
  for (Candidate& candidate : all) candidate = fitted_to(problem, candidate);
  return all;
}

Candidate choose(const Problem& problem) {
  static auto& cache = *new Cache<Candidate>;  // never destroyed: calls may come from exit handlers
  const auto cheapest = [](const Problem& bare) { return search(with_fixed_order(bare), 1).front(); };
  return fitted_to(problem, cache.find_or_make(representative(problem), cheapest));
}

size_t most_scratch(Problem problem) {
  problem.scratch_bytes = SIZE_MAX;
  return representative(problem).scratch_bytes;
}

Problem in_one_launch(Problem problem) {
  const auto fuses = [&](const Family* family) {
    return family->operation == problem.operation && family->fuses_without_scratch(problem);
  };
  if (std::ranges::any_of(all_families(), fuses)) problem.scratch_bytes = 0;
  return problem;
}

Problem remainder_of(Problem problem, int64_t body) {
  problem.m -= body;
  problem.options.forced = {.body = 0};
  if (problem.m <= kFewTokens) problem.options.forced.tile = 0;  // those kernels can overlap the body
  return problem;
}

void refuse(const Problem& problem, const std::string& reason) {
  reject("schedule \"", to_text(problem.options.forced), "\" cannot run on ", problem.device->name, ": ", reason);
}

}  // namespace bitmill::plan
