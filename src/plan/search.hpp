// What the planners of matmul and scaled_mm share: trying values, keeping the cheapest plan, and remembering it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <mutex>
#include <span>
#include <utility>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "plan/scaled_problem.hpp"

namespace bitmill::plan {

// The values to try for one key of a schedule.
inline std::span<const int> choices(const int& forced, std::span<const int> usual) {
  return forced == kFree ? usual : std::span(&forced, 1);
}

// `reason` is the cause and the mend.
[[noreturn]] inline void refuse(const Schedule& forced, const Device& device, const std::string& reason) {
  reject("schedule \"", to_text(forced), "\" cannot run on ", device.name, ": ", reason);
}

// A visitor of plans that keeps the first of the cheapest.
struct Cheapest {
  Plan best;
  bool found = false;

  void consider(const Plan& plan) {
    if (!found || plan.cost.us < best.cost.us) best = plan;
    found = true;
  }
};

// Weighing the candidates takes milliseconds, too long to repeat for every batch size of a server. So nearby M
// share the schedule of the largest of them. Tile kernels have fewer candidates, and longer waves to fill.
inline int64_t rounded_up(int64_t m, const Device& device) {
  if (m <= kernels::kNarrowTokens) return m;
  const int64_t sizes_per_doubling = device.has_warpgroups ? 32 : 8;
  const auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(m)));
  return round_up(m, std::max<int64_t>(kernels::kTokenTile, power / sizes_per_doubling));
}

inline uint64_t hash_of(std::initializer_list<int64_t> parts) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t hash = 0;
  for (const int64_t part : parts) hash = ((hash ^ hash >> 32) + part) * kGoldenRatio;
  return hash;
}

// These should tell a model's layers apart, and the schedules that a tuner forces.
inline uint64_t hash_of(const Schedule& forced) {
  return hash_of({forced.tile, forced.tokens, forced.warp_rows, forced.rows, forced.k_split, forced.k_blocks,
                  forced.prefetch, forced.window, forced.resident, forced.body});
}

inline uint64_t hash_of(const Problem& problem) {
  const Layout& layout = problem.layout;
  return hash_of({static_cast<int64_t>(layout.bytes), layout.n, layout.k, static_cast<int>(layout.format.codes),
                  problem.m, static_cast<int>(problem.activations), static_cast<int64_t>(problem.workspace_bytes)});
}

inline uint64_t hash_of(const ScaledProblem& problem) {
  return hash_of({problem.m, problem.n, problem.k, problem.block_scales ? 1 : 0});
}

// Recent plans, in small sets. A full set forgets its oldest.
template <class Key, class Value = Plan>
class PlanCache {
 public:
  // make() runs with no lock held.
  template <class Make>
  Value find_or_make(const Key& problem, const Make& make) {
    const auto device = static_cast<int64_t>(reinterpret_cast<uintptr_t>(problem.device));
    const uint64_t hash = hash_of(problem) ^ hash_of(problem.forced);
    Set& set = sets_[hash_of({static_cast<int64_t>(hash), device}) >> (64 - kSetBits)];

    std::unique_lock lock(set.mutex);
    for (const auto& [known, plan] : set.ways) {
      if (known == problem) return plan;
    }
    lock.unlock();
    Value plan = make(problem);
    lock.lock();
    set.ways[set.next++ % set.ways.size()] = {problem, plan};
    return plan;
  }

 private:
  static constexpr int kSetBits = 9;

  struct Set {
    std::mutex mutex;
    std::array<std::pair<Key, Value>, 4> ways;
    size_t next = 0;
  };

  std::array<Set, size_t{1} << kSetBits> sets_;
};

}  // namespace bitmill::plan
