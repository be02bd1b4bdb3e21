#include "select/selector.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "select/published.hpp"
#include "select/table_json.hpp"

namespace bitmill::select {
namespace {

using plan::Candidate;

std::string describe(const Route& route) {
  std::string range = text("its route for M = ", route.m.least, " to ", route.m.most);
  if (route.evidence.empty()) return range;
  const Evidence& last = route.evidence.back();
  return text(range, " took ", last.us, " us at M = ", last.m, ", and the default ", last.default_us);
}

// Reports a subject's route unless it has been reported, at any M.
void log_once(const Log& log, const plan::Problem& problem, const Decision& decision) {
  const Key key = key_of(problem);
  const std::string route = text(plan::to_text(decision.candidate.schedule), ", chosen by the ", decision.chosen_by);
  if (const std::lock_guard lock(log.reported->mutex); !log.reported->routes.emplace(key, route).second) return;
  const std::string line = text("bitmill: ", to_text(key.subject), " M=", problem.m, " on ", key.gpu, " runs ", route,
                                ": ", decision.reason);
  if (log.function != nullptr) return log.function(line.c_str(), log.context);
  static_cast<void>(std::fputs((line + '\n').c_str(), stderr));
}

// Asks one authority after another, and keeps the reasons of those that pass.
class Selector {
 public:
  explicit Selector(const plan::Problem& problem) : problem_(problem), key_(key_of(problem)) {}

  std::optional<Decision> ask(const std::vector<Override>& overrides) {
    for (const Override& override : overrides) {
      if (!override.matches(key_.subject) || !override.m.holds(problem_.m)) continue;
      try {
        return decision(plan::choose(problem_, override.schedule), "override", text('"', override.text, "\" matches"));
      } catch (const Failure& failure) {
        if (!problem_.options.invariant) {  // no filter could leave invariant calls out
          reject("the override \"", override.text, "\" matches ", to_text(key_.subject), " M=", problem_.m, ", where ",
                 failure.what(), ". Or narrow its filter");
        }
        passed_ += text(". The override \"", override.text, "\" was skipped: ", failure.what());
      }
    }
    return std::nullopt;
  }

  // Only a caller's schedule or an override may cost a fused call its single launch.
  void keep_to_one_launch() { problem_ = plan::in_one_launch(problem_); }

  std::optional<Decision> ask(const Table& table, const char* name) {
    for (const bool cublaslt : {true, false}) {
      const Route* route = table.find(key_, problem_.m, cublaslt);
      if (route == nullptr) continue;
      if (cublaslt && !problem_.allows_cublaslt()) {
        passed_ += text(". The ", name, " would take cuBLASLt, which is not turned on or does not suit the call");
        continue;
      }
      try {
        return decision(plan::choose(problem_, plan::parse_schedule(route->schedule)), name, describe(*route));
      } catch (const Failure& failure) {
        passed_ += text(". The ", name, "'s route was skipped: ", failure.what());
      }
    }
    return std::nullopt;
  }

  void note_other_gpus(const Table& table) {
    for (const auto& [key, routes] : table.routes()) {
      const Route* route = key.subject == key_.subject && key != key_ ? table.find(key, problem_.m, false) : nullptr;
      if (route == nullptr) continue;
      passed_ += ". A route of the user table was skipped: " + why_skipped(key, *route, problem_.device);
      return;
    }
  }

  std::optional<Decision> ask(const Rule& rule) {
    try {
      return decision(plan_under(rule), "published rule", text("rule ", rule.number, " applies"));
    } catch (const Failure& failure) {
      passed_ += text(". Published rule ", rule.number, " was skipped: ", failure.what());
      return std::nullopt;
    }
  }

  Decision ask_cost_model() {
    return decision(plan::choose(problem_), "cost model", "it has the least predicted time in a quick search");
  }

 private:
  Decision decision(const Candidate& candidate, const char* chosen_by, const std::string& reason) const {
    return {candidate, chosen_by, reason + passed_};
  }

  [[nodiscard]] Candidate plan_under(const Rule& rule) const {
    plan::Problem problem = problem_;
    problem.options.forced = rule.schedule;
    if (rule.schedule.cublaslt != 1) problem.cublaslt = plan::Cublaslt::unfit;
    if (!rule.prefetches) return plan::choose(problem);
    const std::vector<Candidate> plans = plan::candidates(problem);
    const auto best = std::ranges::find_if(plans, [](const Candidate& each) { return each.geometry.stages > 1; });
    problem.options.forced.prefetch = 1;  // for a K of one tile
    return best != plans.end() ? *best : plan::choose(problem);
  }

  plan::Problem problem_;
  Key key_;
  std::string passed_;
};

}  // namespace

Decision decide(const plan::Problem& problem, const Settings& settings) {
  if (problem.options.forced != plan::Schedule{}) return {plan::choose(problem), "caller", "the call gives a schedule"};
  Selector selector(problem);
  if (auto decision = selector.ask(settings.overrides)) return *decision;
  selector.keep_to_one_launch();
  if (settings.asks_tables()) {
    if (auto decision = selector.ask(*settings.table, "user table")) return *decision;
    selector.note_other_gpus(*settings.table);
    if (auto decision = selector.ask(shipped_table(), "shipped table")) return *decision;
  }
  const bool is_published = settings.policy == Policy::published;
  if (const auto rule = published_rule(problem); rule && (is_published || is_default(*rule, *problem.device))) {
    if (auto decision = selector.ask(*rule)) return *decision;
  }
  return selector.ask_cost_model();
}

Candidate route(const plan::Problem& problem) {
  if (problem.options.forced != plan::Schedule{}) return plan::choose(problem);
  const std::shared_ptr<const Settings> known = settings();
  const Decision decision = decide(problem, *known);
  if (known->log.level >= BITMILL_LOG_ROUTES) log_once(known->log, problem, decision);
  return decision.candidate;
}

bool may_take_cublaslt(const plan::Problem& problem) {
  const std::shared_ptr<const Settings> known = lenient_settings();
  const bool tables_may = known->asks_tables() && problem.cublaslt == plan::Cublaslt::weighed;
  const auto names_it = [&](const Override& override) {
    return override.schedule.cublaslt == 1 && override.m.least <= problem.m;
  };
  if (problem.options.invariant || (!tables_may && std::ranges::none_of(known->overrides, names_it))) return false;
  // A caller who sizes a workspace says only whether x is quantized, and not how.
  for (const plan::A8 a8 : {plan::A8::promoted, plan::A8::fast, plan::A8::grouped, plan::A8::integers}) {
    plan::Problem variant = problem;
    if (problem.quantizes()) variant.options.a8 = a8;
    const Key key = key_of(variant);
    for (const Override& override : known->overrides) {
      if (names_it(override) && override.matches(key.subject)) return true;
    }
    for (const Table* table : {known->table.get(), &shipped_table()}) {
      const auto entry = table->routes().find(key);
      if (!tables_may || entry == table->routes().end()) continue;
      const auto applies = [&](const Route& route) { return route.m.least <= problem.m && route.is_cublaslt(); };
      if (std::ranges::any_of(entry->second, applies)) return true;
    }
  }
  return false;
}

}  // namespace bitmill::select
