// What the planners of matmul and scaled_mm share: trying values, keeping the cheapest plan, and remembering it.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <mutex>
#include <span>
#include <utility>

#include "base/error.hpp"
#include "plan/planner.hpp"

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

// Recent plans, in small sets. A full set forgets its oldest.
template <class Key>
class PlanCache {
 public:
  // `parts` pick the set, and should tell a model's layers apart. make() runs with no lock held.
  template <class Make>
  Plan find_or_make(const Key& problem, std::initializer_list<int64_t> parts, const Make& make) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    auto hash = static_cast<uint64_t>(reinterpret_cast<uintptr_t>(problem.device));
    for (const int64_t part : parts) hash = (hash ^ hash >> 32) * kGoldenRatio + part;
    Set& set = sets_[hash * kGoldenRatio >> (64 - kSetBits)];

    std::unique_lock lock(set.mutex);
    for (const auto& [known, plan] : set.ways) {
      if (known == problem) return plan;
    }
    lock.unlock();
    const Plan plan = make(problem);
    lock.lock();
    set.ways[set.next++ % set.ways.size()] = {problem, plan};
    return plan;
  }

 private:
  static constexpr int kSetBits = 8;

  struct Set {
    std::mutex mutex;
    std::array<std::pair<Key, Plan>, 4> ways;
    size_t next = 0;
  };

  std::array<Set, size_t{1} << kSetBits> sets_;
};

}  // namespace bitmill::plan
