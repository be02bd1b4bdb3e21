#include "plan/stream_schedules.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/integers.hpp"
#include "plan/search.hpp"

namespace bitmill::plan {
namespace {

// The values that the planner tries. A caller may force others.
constexpr std::array kRowWarps = {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16};
constexpr std::array kKSplits = {1, 2, 4, 8, 16, 32};
constexpr std::array kKBlocks = {1, 2, 4, kMaxKBlocks};
constexpr std::array kPrefetches = {0, 1, 2, 3, 5};
constexpr std::array kLoneWarpPrefetches = {1, 2, 3, 5, 7, 11, 15};  // with no k_split, few warps keep DRAM busy
constexpr int64_t kMostForNarrowShapes = 128;                        // tokens, where wider kernels can run
constexpr int kMostWideSplit = 4;
constexpr int kSmallWindowBytes = 16 * 1024;
constexpr int kLargeWindowBytes = 32 * 1024;

std::span<const int> prefetches(const Problem& problem) {
  return problem.streams_as_tiles() ? std::span<const int>(kLoneWarpPrefetches) : kPrefetches;
}

int window_of(int bytes, const Problem& problem, const Schedule& schedule) {
  const int64_t tokens = std::min<int64_t>(problem.m, schedule.tokens);
  const int64_t step_bytes = tokens * schedule.k_split * tile_cols(problem.layout.format.codes) * 2;
  const int64_t steps = cdiv(problem.layout.k_tiles, schedule.k_blocks * schedule.k_split);
  return static_cast<int>(std::clamp<int64_t>(bytes / step_bytes, 1, steps));
}

// Leaves out free choices that only add idle warps, or that repeat another candidate.
bool is_pointless(const Problem& problem, const Schedule& schedule) {
  const Schedule& forced = problem.forced;
  const int64_t block_tiles = cdiv(problem.layout.k_tiles, schedule.k_blocks);
  const int64_t steps = cdiv(block_tiles, schedule.k_split);
  const auto depths = prefetches(problem);
  const auto shallower = std::ranges::lower_bound(depths, steps - 1);
  if (schedule.tokens > kernels::kNarrowTokens) {  // a step is long, and a window large
    if (forced.k_split == kFree && schedule.k_split > kMostWideSplit) return true;
    if (forced.prefetch == kFree && steps > 1 && schedule.prefetch != 1) return true;
  }
  return (forced.rows == kFree && schedule.rows - schedule.warp_rows >= problem.layout.n) ||
         (forced.k_split == kFree && schedule.k_split >= 2 * block_tiles) ||
         (forced.prefetch == kFree && shallower != depths.end() && schedule.prefetch > *shallower);
}

void for_each_window(const Problem& problem, Schedule schedule, const VisitSchedule& visit) {
  if (schedule.window != kFree) return visit(schedule);
  // Beside a caller's other choices, there may be no room for more than one step.
  const int least = problem.forced.is_open() ? kSmallWindowBytes : 0;
  for (const int bytes : {least, kSmallWindowBytes, kLargeWindowBytes}) {
    const int window = window_of(bytes, problem, schedule);
    if (std::exchange(schedule.window, window) != window) visit(schedule);
  }
}

void for_each_schedule(const Problem& problem, const kernels::WarpShape& shape, const VisitSchedule& visit) {
  const Schedule& forced = problem.forced;
  for (const int row_choice : choices(forced.rows, kRowWarps)) {
    for (const int k_blocks : choices(forced.k_blocks, kKBlocks)) {
      for (const int k_split : choices(forced.k_split, kKSplits)) {
        for (const int prefetch : choices(forced.prefetch, prefetches(problem))) {
          const int rows = forced.rows == kFree ? row_choice * shape.rows : forced.rows;
          Schedule schedule{.tile = 0,
                            .tokens = shape.tokens,
                            .warp_rows = shape.rows,
                            .rows = rows,
                            .k_split = k_split,
                            .k_blocks = k_blocks,
                            .prefetch = prefetch,
                            .window = forced.window,
                            .resident = std::max(forced.resident, 0)};
          if (is_pointless(problem, schedule)) continue;
          for_each_window(problem, schedule, visit);
        }
      }
    }
  }
}

bool is_worth_weighing(const Problem& problem, const kernels::WarpShape& shape) {
  if (shape.is_wide()) return !problem.device->has_warpgroups && shape.tokens / 2 < problem.m;
  const bool has_wider = !problem.device->has_warpgroups || problem.x_has_boxes;
  if (has_wider && problem.m > kMostForNarrowShapes && problem.forced.is_open()) return false;
  return shape.tokens - kernels::kTokenTile < problem.m;
}

}  // namespace

bool has_only_tile_plans(const Problem& problem) {
  return problem.device->has_warpgroups && problem.x_has_boxes && problem.m > kMostForNarrowShapes;
}

void for_each_stream_schedule(const Problem& problem, const VisitSchedule& visit) {
  const Schedule& forced = problem.forced;
  for (const kernels::WarpShape& shape : problem.warp_shapes()) {
    if (forced.warp_rows != kFree && forced.warp_rows != shape.rows) continue;
    if (forced.tokens == kFree ? is_worth_weighing(problem, shape) : forced.tokens == shape.tokens) {
      for_each_schedule(problem, shape, visit);
    }
  }
}

}  // namespace bitmill::plan
