#include "plan/scaled_planner.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "plan/scaled_portable.hpp"
#include "plan/scaled_tiles.hpp"

namespace bitmill::plan {
namespace {

// Indexed by a schedule's `tile`.
constexpr std::array kFamilies = {ScaledFamily{for_each_portable_plan, portable_launch},
                                  ScaledFamily{for_each_scaled_tile_plan, scaled_tile_launch}};

void for_each_plan(const ScaledProblem& problem, const VisitPlan& visit) {
  const Schedule& forced = problem.forced;
  const bool only_tiles_fit = forced.k_blocks > 1 || forced.tokens > kernels::kScaledShapes.back().tokens ||
                              forced.rows > kernels::kScaledShapes.back().rows;
  const int meant = forced.tile != kFree ? forced.tile : int{only_tiles_fit};
  bool found = false;
  std::string reason;
  for (int tile = 0; tile < std::ssize(kFamilies); ++tile) {
    if (forced.tile != kFree && forced.tile != tile) continue;
    std::string refusal = kFamilies[tile].for_each_plan(problem, visit);
    found = found || refusal.empty();
    if (tile == meant) reason = std::move(refusal);
  }
  if (found) return;
  reject("schedule \"", to_text(forced), "\" cannot run on ", problem.device->name, ": ", reason);
}

Plan cheapest(const ScaledProblem& problem) {
  Plan best;
  bool found = false;
  for_each_plan(problem, [&](const Plan& plan) {
    if (!found || plan.cost.us < best.cost.us) best = plan;
    found = true;
  });
  return best;
}

// The latest plans among the problems that share a hash. Weighing the candidates again takes a fraction of a
// millisecond, so a model's layers must not push each other out.
struct Recent {
  std::mutex mutex;
  std::array<std::pair<ScaledProblem, Plan>, 4> ways;
  size_t next = 0;
};

Plan cached_cheapest(const ScaledProblem& problem) {
  constexpr int kSetBits = 8;
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  static std::array<Recent, size_t{1} << kSetBits> sets;
  auto hash = static_cast<uint64_t>(reinterpret_cast<uintptr_t>(problem.device));
  for (const int64_t part : {problem.m, problem.n, problem.k}) hash = (hash ^ hash >> 32) * kGoldenRatio + part;
  Recent& recent = sets[hash * kGoldenRatio >> (64 - kSetBits)];
  const std::lock_guard lock(recent.mutex);
  for (const auto& [known, plan] : recent.ways) {
    if (known == problem) return plan;
  }
  const Plan plan = cheapest(problem);
  recent.ways[recent.next++ % recent.ways.size()] = {problem, plan};
  return plan;
}

}  // namespace

std::vector<Plan> candidates(const ScaledProblem& problem) {
  std::vector<Plan> plans;
  for_each_plan(problem, [&](const Plan& plan) { plans.push_back(plan); });
  std::ranges::stable_sort(plans, {}, [](const Plan& plan) { return plan.cost.us; });
  return plans;
}

kernels::Launch scaled_launch(const ScaledProblem& problem, const ScaledOperands& operands) {
  const Plan plan = cached_cheapest(problem);
  return kFamilies.at(plan.schedule.tile).launch(problem, plan, operands);
}

}  // namespace bitmill::plan
