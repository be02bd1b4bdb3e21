#include "select/router.hpp"

#include <algorithm>
#include <optional>
#include <type_traits>

#include "base/error.hpp"
#include "plan/cublaslt_plans.hpp"
#include "plan/search.hpp"
#include "select/log.hpp"
#include "select/published.hpp"
#include "select/table_json.hpp"

namespace bitmill::select {
namespace {

using plan::Plan;

std::string describe(const Route& route) {
  std::string range = text("its route for M = ", route.m.least, " to ", route.m.most);
  if (route.evidence.empty()) return range;
  const Evidence& last = route.evidence.back();
  return text(range, " took ", last.us, " us at M = ", last.m, ", and the default ", last.default_us);
}

bool is_invariant(const plan::Problem& problem) { return problem.invariant; }
bool is_invariant(const plan::ScaledProblem& /*problem*/) { return false; }

// Asks one authority after another, and keeps the reasons of those that pass.
template <class P>
class Inquiry {
 public:
  explicit Inquiry(const P& problem) : problem_(problem), key_(key_of(*problem.device, subject_of(problem))) {}

  std::optional<Decision> ask(const std::vector<Override>& overrides) {
    for (const Override& override : overrides) {
      if (!override.matches(key_.subject) || !override.m.holds(problem_.m)) continue;
      try {
        return decision(plan_with(problem_, override.schedule), "override", text('"', override.text, "\" matches"));
      } catch (const Failure& failure) {
        if (!is_invariant(problem_)) {  // no filter could leave invariant calls out
          reject("the override \"", override.text, "\" matches ", to_text(key_.subject), " M=", problem_.m, ", where ",
                 failure.what(), ". Or narrow its filter");
        }
        passed_ += text(". The override \"", override.text, "\" was skipped: ", failure.what());
      }
    }
    return std::nullopt;
  }

  // Only a caller's schedule or an override may cost a fused call its single launch.
  void keep_to_one_launch() {
    if constexpr (std::is_same_v<P, plan::Problem>) {
      if (problem_.wants_one_launch) problem_.workspace_bytes = 0;
    }
  }

  std::optional<Decision> ask(const Table& table, const char* name) {
    for (const bool cublaslt : {true, false}) {
      const Route* route = table.find(key_, problem_.m, cublaslt);
      if (route == nullptr) continue;
      if (cublaslt && !plan::allows_cublaslt(problem_)) {
        passed_ += text(". The ", name, " would take cuBLASLt, which is not turned on or does not suit the call");
        continue;
      }
      try {
        return decision(plan_with(problem_, plan::parse_schedule(route->schedule)), name, describe(*route));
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

  std::optional<Decision> ask(const Ruling& ruling) {
    try {
      return decision(plan_under(ruling), "published rule", text("rule ", ruling.rule, " applies"));
    } catch (const Failure& failure) {
      passed_ += text(". Published rule ", ruling.rule, " was skipped: ", failure.what());
      return std::nullopt;
    }
  }

  Decision ask_cost_model() {
    return decision(plan::choose(problem_), "cost model", "it has the least predicted time");
  }

 private:
  Decision decision(const Plan& plan, const char* chosen_by, const std::string& reason) const {
    return {plan, chosen_by, reason + passed_};
  }

  [[nodiscard]] Plan plan_under(const Ruling& ruling) const {
    P problem = problem_;
    problem.forced = ruling.schedule;
    if (ruling.schedule.cublaslt != 1) problem.cublaslt = plan::Cublaslt::unfit;
    if (!ruling.prefetches) return plan::choose(problem);
    const std::vector<Plan> plans = plan::candidates(problem);
    const auto best = std::ranges::find_if(plans, [](const Plan& plan) { return plan.geometry.slots > 1; });
    problem.forced.prefetch = 1;  // for a K of one tile
    return best != plans.end() ? *best : plan::choose(problem);
  }

  P problem_;
  Key key_;
  std::string passed_;
};

template <class P>
struct Versioned : P {
  uint64_t version = 0;  // of the settings

  bool operator==(const Versioned&) const = default;
};

}  // namespace

template <class P>
Decision decide(const P& problem, const Settings& settings) {
  if (problem.forced != plan::Schedule{}) return {plan::choose(problem), "caller", "the call gives a schedule"};
  Inquiry inquiry(problem);
  if (auto decision = inquiry.ask(settings.overrides)) return *decision;
  inquiry.keep_to_one_launch();
  if (settings.asks_tables()) {
    if (auto decision = inquiry.ask(*settings.table, "user table")) return *decision;
    inquiry.note_other_gpus(*settings.table);
    if (auto decision = inquiry.ask(shipped_table(), "shipped table")) return *decision;
  }
  const bool is_published = settings.policy == Policy::published;
  if (const auto ruling = published_ruling(problem); ruling && (is_published || is_default(*ruling, *problem.device))) {
    if (auto decision = inquiry.ask(*ruling)) return *decision;
  }
  return inquiry.ask_cost_model();
}

template <class P>
Plan route(const P& problem) {
  static plan::PlanCache<Versioned<P>> cache;
  // The version is read first, so that a plan is never filed under newer settings than its own.
  return cache.find_or_make({problem, settings_version()}, [](const P& unknown) {
    if (unknown.forced != plan::Schedule{}) return plan::choose(unknown);
    const std::shared_ptr<const Settings> known = settings();
    const Decision decision = decide(unknown, *known);
    if (known->log.level >= BITMILL_LOG_ROUTES) {
      log_once(known->log, key_of(*unknown.device, subject_of(unknown)), unknown.m, decision);
    }
    return decision.plan;
  });
}

template Decision decide(const plan::Problem&, const Settings&);
template Decision decide(const plan::ScaledProblem&, const Settings&);
template Plan route(const plan::Problem&);
template Plan route(const plan::ScaledProblem&);

bool may_copy_weight(const Layout& layout, const plan::Device& device, int64_t max_m, plan::Cublaslt cublaslt,
                     bool fp8) {
  const std::shared_ptr<const Settings> known = lenient_settings();
  const bool tables_may = known->asks_tables() && cublaslt == plan::Cublaslt::weighed;
  const auto copies = [&](const Override& override) {
    return override.schedule.cublaslt == 1 && override.m.least <= max_m;
  };
  if (!tables_may && std::ranges::none_of(known->overrides, copies)) return false;
  for (const std::string_view operation : kOperations) {
    if (!(fp8 ? operation.starts_with("matmul-fp8") : operation == "matmul")) continue;
    const Key key = key_of(device, {std::string(operation), format_name(layout.format), layout.n, layout.k});
    for (const Override& override : known->overrides) {
      if (copies(override) && override.matches(key.subject)) return true;
    }
    for (const Table* table : {known->table.get(), &shipped_table()}) {
      const auto entry = table->routes().find(key);
      if (!tables_may || entry == table->routes().end()) continue;
      const auto applies = [&](const Route& route) { return route.m.least <= max_m && route.is_cublaslt(); };
      if (std::ranges::any_of(entry->second, applies)) return true;
    }
  }
  return false;
}

}  // namespace bitmill::select
