#include "families/stream/schedules.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "families/stream/grouped_specs.hpp"
#include "plan/pairs.hpp"

namespace bitmill::families::stream {
namespace {

using kernels::kSharedLine;
using kernels::kWarpLanes;
using kernels::WarpShape;

// The values that the planner tries. A caller may force others.
constexpr std::array kRowWarps = {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16};
constexpr std::array kKSplits = {1, 2, 4, 8, 16, 32};
constexpr std::array kKBlocks = {1, 2, 4, kMaxKBlocks};
constexpr std::array kPrefetches = {0, 1, 2, 3, 5};
constexpr std::array kLoneWarpPrefetches = {1, 2, 3, 5, 7, 11, 15};  // with no k_split, few warps keep DRAM busy
constexpr std::array kPanels = {1, 2, 4, 8};
constexpr int kMostWideSplit = 4;
constexpr int kSmallStageBytes = 16 * 1024, kLargeStageBytes = 32 * 1024;  // of x
constexpr int kMaxThreads = 1024;

// Split-K over blocks only pays while there are few outputs, so more partials than this are never of use.
constexpr size_t kMaxPartialsBytes = size_t{8} << 20;

std::span<const WarpShape> warp_shapes(const Problem& problem) {
  if (problem.has_experts()) return kernels::kGroupedShapes;
  return sums_as_wgmma(problem) ? std::span<const WarpShape>(kernels::kInvariantShapes) : kernels::kWarpShapes;
}

int decoder_of(const Problem& problem) {
  return kernels::decoder_of(problem.layout(), problem.has_experts() ? kernels::Tier::experts : kernels::Tier::dense);
}

kernels::StreamSpec spec_in_shape(const Problem& problem, const WarpShape& shape) {
  const kernels::Variant dense = sums_as_wgmma(problem) ? kernels::Variant::invariant : kernels::Variant::plain;
  return {decoder_of(problem), activations_of(problem.dtype), shape,
          problem.has_experts() ? kernels::Variant::grouped : dense};
}

bool has_kernel(const Problem& problem, const WarpShape& shape) {
  return problem.has_experts() || spec_in_shape(problem, shape).exists(problem.device->has_wgmma);
}

int sm_warps(const kernels::StreamSpec& spec, const Device& device) {
  return kRegistersPerLane / spec.registers(device.code_target) * kSchedulers;
}

int max_warps(const kernels::StreamSpec& spec, const Device& device) {
  return std::min(sm_warps(spec, device), kMaxThreads / kWarpLanes);
}

std::string describe_missing_kernel(const Problem& problem) {
  if (sums_as_wgmma(problem)) {
    const WarpShape& shape = kernels::kInvariantShapes.back();
    return text("with invariant set, a stream kernel has warp_rows=", shape.rows, " and tokens=", shape.tokens,
                "; use those");
  }
  if (problem.has_experts()) return "experts have tokens=8, 16 or 32, and warp_rows=32 or a multiple; use those";
  const Schedule& forced = problem.options.forced;
  if (forced.warp_rows > kPanelRows) return "warp_rows over 32 is for the experts' down product; use 16 or 32";
  std::string widths;
  for (const WarpShape& shape : kernels::kWarpShapes) {
    if (shape.rows != kPanelRows || !has_kernel(problem, shape)) continue;
    if (shape.tokens == forced.tokens) {
      return text("no kernel has warp_rows=", forced.warp_rows, " with tokens=", forced.tokens,
                  "; use warp_rows=32 or tokens=8");
    }
    widths += text(widths.empty() ? "" : " or ", "tokens=", shape.tokens);
  }
  return "a stream kernel has " + widths + "; use one";
}

std::span<const int> prefetches(const Problem& problem) {
  return sums_as_wgmma(problem) ? std::span<const int>(kLoneWarpPrefetches) : kPrefetches;
}

int x_steps_for(int bytes, const Problem& problem, const Schedule& schedule) {
  const int64_t tokens = std::min<int64_t>(problem.m, schedule.tokens);
  const int64_t step_bytes = tokens * schedule.k_split * tile_cols(problem.layout().format.codes) * 2;
  const int64_t steps = cdiv(problem.layout().k_tiles, schedule.k_blocks * schedule.k_split);
  return static_cast<int>(std::clamp<int64_t>(bytes / step_bytes, 1, steps));
}

// Leaves out free choices that only add idle warps, or that repeat another candidate.
bool is_pointless(const Problem& problem, const Schedule& schedule) {
  const Schedule& forced = problem.options.forced;
  const int64_t block_tiles = cdiv(problem.layout().k_tiles, schedule.k_blocks);
  const int64_t steps = cdiv(block_tiles, schedule.k_split) * panels_of(schedule);
  const auto depths = prefetches(problem);
  const auto shallower = std::ranges::lower_bound(depths, steps - 1);
  if (schedule.tokens > kernels::kNarrowTokens) {  // a step is long, and a stage of x large
    if (forced.k_split == kFree && schedule.k_split > kMostWideSplit) return true;
    if (forced.prefetch == kFree && steps > 1 && schedule.prefetch != 1) return true;
  }
  return (forced.rows == kFree && schedule.rows - schedule.warp_rows >= problem.layout().n) ||
         (forced.k_split == kFree && schedule.k_split >= 2 * block_tiles) ||
         (forced.prefetch == kFree && shallower != depths.end() && schedule.prefetch > *shallower);
}

// Weighs a schedule, and the same with no room for more than an even share of the blocks.
void weigh_residents(const Problem& problem, Schedule schedule, const Weigh& weigh) {
  const Candidate* candidate = weigh(schedule);
  if (candidate == nullptr || problem.options.forced.resident != kFree) return;
  const double share = std::ceil(candidate->geometry.sm_share);
  if (share >= candidate->geometry.blocks_per_sm) return;
  schedule.resident = static_cast<int>(share);
  weigh(schedule);
}

void weigh_x_stages(const Problem& problem, Schedule schedule, const Weigh& weigh) {
  if (schedule.window == kFree && panels_of(schedule) > 1) schedule.window = static_cast<int>(problem.layout().k_tiles);
  if (schedule.window != kFree) return weigh_residents(problem, schedule, weigh);
  // With a caller's other choices, there may be no room for more than one step.
  const int least = problem.options.forced.is_open() ? kSmallStageBytes : 0;
  for (const int bytes : {least, kSmallStageBytes, kLargeStageBytes}) {
    const int window = x_steps_for(bytes, problem, schedule);
    if (std::exchange(schedule.window, window) != window) weigh_residents(problem, schedule, weigh);
  }
}

// The ring can run on from one panel into the next only if the scale blocks do.
bool allows_panels(const Problem& problem, const Schedule& schedule) {
  const Layout& layout = problem.layout();
  return stores_directly(problem, schedule) &&
         kernels::kDecoders[decoder_of(problem)].scaling != kernels::Scaling::any_group &&
         (layout.format.is_dense() || layout.groups * layout.group == layout.k_tiles * tile_cols(layout.format.codes));
}

// They spread the cost of starting a warp, which counts only while it has few k-steps and the SMs have many warps.
bool are_panels_worth_it(const Problem& problem, const Schedule& schedule) {
  constexpr int64_t kMostSteps = 32, kLeastWarps = 16;
  const int64_t k_tiles = problem.layout().k_tiles;
  return allows_panels(problem, schedule) && panels_of(schedule) * k_tiles <= kMostSteps &&
         x_steps_for(kLargeStageBytes, problem, schedule) == k_tiles &&
         expected_experts(problem) * static_cast<double>(problem.layout().n) / schedule.warp_rows >=
             static_cast<double>(kLeastWarps * problem.device->sm_count);
}

// Gives the split its rows.
template <class Visit>
void for_each_count_of_panels(const Problem& problem, const WarpShape& shape, int row_warps, Schedule split,
                              const Visit& visit) {
  const Schedule& forced = problem.options.forced;
  for (const int panels : kPanels) {
    split.warp_rows = forced.warp_rows == kFree ? panels * shape.rows : forced.warp_rows;
    split.rows = forced.rows == kFree ? row_warps * split.warp_rows : forced.rows;
    if (panels > 1 && (forced.warp_rows != kFree || !are_panels_worth_it(problem, split))) return;
    visit(split);
  }
}

// The grid and the block: all of a schedule but how deep its pipeline is.
template <class Visit>
void for_each_split(const Problem& problem, const WarpShape& shape, const Visit& visit) {
  const Schedule& forced = problem.options.forced;
  const int most_warps = max_warps(spec_in_shape(problem, shape), *problem.device);
  for (const int row_choice : choices(forced.rows, kRowWarps)) {
    for (const int k_blocks : choices(forced.k_blocks, kKBlocks)) {
      for (const int k_split : choices(forced.k_split, kKSplits)) {
        if (forced.rows == kFree && forced.k_split == kFree && row_choice * k_split > most_warps) break;
        for_each_count_of_panels(problem, shape, row_choice,
                                 {.tile = 0,
                                  .tokens = shape.tokens,
                                  .k_split = k_split,
                                  .k_blocks = k_blocks,
                                  .window = forced.window,
                                  .resident = std::max(forced.resident, 0)},
                                 visit);
      }
    }
  }
}

void weigh_depths(const Problem& problem, Schedule schedule, const Weigh& weigh) {
  for (const int prefetch : choices(problem.options.forced.prefetch, prefetches(problem))) {
    schedule.prefetch = prefetch;
    if (!is_pointless(problem, schedule)) weigh_x_stages(problem, schedule, weigh);
  }
}

// The predicted time of a split with two stages, or else with one.
std::optional<double> glance_at(const Problem& problem, Schedule schedule, const Weigh& weigh) {
  schedule.window = x_steps_for(panels_of(schedule) > 1 ? kLargeStageBytes : kSmallStageBytes, problem, schedule);
  for (schedule.prefetch = 1; schedule.prefetch >= 0; --schedule.prefetch) {
    if (is_pointless(problem, schedule)) continue;
    if (const Candidate* candidate = weigh(schedule)) return candidate->cost.us;
  }
  return std::nullopt;
}

bool is_worth_weighing(const Problem& problem, const WarpShape& shape) {
  if (problem.has_experts()) {
    const bool is_widest = shape.tokens == kernels::kGroupedShapes.back().tokens;
    const bool is_narrowest = shape.tokens == kernels::kGroupedShapes.front().tokens;
    // Some experts get several times their share, and each further tile reads again what the L2 could not keep.
    const bool hedges = is_narrowest && static_cast<int64_t>(problem.layout().bytes) > problem.device->l2_bytes / 4;
    const double busy_pairs = std::min(pairs_per_expert(problem) * (hedges ? 3 : 1), static_cast<double>(problem.m));
    return (is_narrowest || shape.tokens < 2 * ample_width(problem)) && (is_widest || shape.tokens >= busy_pairs);
  }
  if (shape.is_wide()) return shape.tokens / 2 < problem.m;
  const bool has_wider = !problem.device->has_wgmma || problem.feeds_tma();
  if (has_wider && problem.m > kMostForNarrowShapes && problem.options.forced.is_open()) return false;
  return shape.tokens - kernels::kTokenTile < problem.m;
}

// Split-K without clusters leaves FP32 partials in the scratch.
size_t partials_bytes(const Problem& problem, int k_blocks) {
  if (k_blocks == 1 || problem.device->has_clusters()) return 0;
  const auto outputs = std::min(static_cast<size_t>(problem.m * problem.layout().n), kMaxPartialsBytes);  // no overflow
  return outputs * k_blocks * sizeof(float);
}

// Under PDL, blocks go to whichever SM has room first, so an SM that ends early takes more than its share and then
// ends late. Asking for more shared memory than a block needs is the only way to forbid that.
void limit_residents(const Device& device, int resident, Geometry& geometry) {
  const int one_too_many = device.shared_per_sm / (resident + 1) - kReservedSharedPerBlock;
  geometry.shared_bytes = std::max<uint32_t>(geometry.shared_bytes, one_too_many + 1);
  geometry.blocks_per_sm = std::min(geometry.blocks_per_sm, resident);
}

}  // namespace

kernels::StreamSpec spec_of(const Problem& problem, const Schedule& schedule) {
  return spec_in_shape(problem, *std::ranges::find_if(warp_shapes(problem), [&](const WarpShape& shape) {
                         return shape.rows == std::min(schedule.warp_rows, kPanelRows) &&
                                shape.tokens == schedule.tokens;
                       }));
}

// There are thousands. A quick search glances at each split, and tries every depth only for the best few.
void for_each_schedule(const Problem& problem, Search search, Checks& checks, const Weigh& weigh) {
  const size_t splits_in_depth = is_decoding(problem) ? 32 : 12;
  const Schedule& forced = problem.options.forced;
  const bool glances =
      search == Search::quick && forced.prefetch == kFree && forced.window == kFree && !problem.options.invariant;
  std::vector<std::pair<double, Schedule>> splits;
  bool has_shape = false;
  for (const WarpShape& shape : warp_shapes(problem)) {
    const bool has_panels = problem.has_experts() && forced.warp_rows % shape.rows == 0;
    if (forced.warp_rows != kFree && forced.warp_rows != shape.rows && !has_panels) continue;
    if (forced.tokens == kFree ? !is_worth_weighing(problem, shape) : forced.tokens != shape.tokens) continue;
    if (!has_kernel(problem, shape)) continue;
    has_shape = true;
    for_each_split(problem, shape, [&](const Schedule& split) {
      if (!glances) return weigh_depths(problem, split, weigh);
      splits.emplace_back(glance_at(problem, split, weigh).value_or(HUGE_VAL), split);
    });
  }
  checks.fail(!has_shape, [&] { return describe_missing_kernel(problem); });
  const auto best = splits.begin() + static_cast<ptrdiff_t>(std::min(splits_in_depth, splits.size()));
  std::ranges::partial_sort(splits, best, {}, &std::pair<double, Schedule>::first);
  std::for_each(splits.begin(), best, [&](const auto& split) { weigh_depths(problem, split.second, weigh); });
}

uint32_t slot_bytes(const Layout& layout, int rows) {
  const int bytes =
      rows / kTileRows * tile_bytes(layout.format.codes) + scale_blocks_per_tile(layout) * layout.scale_block_bytes;
  return round_up(bytes + kernels::kBarrierBytes, kSharedLine);
}

uint32_t x_pitch(const Problem& problem, uint32_t tiles) {
  const uint32_t padding = problem.device->has_bulk_copies() ? kernels::kVectorBytes : 0;
  return tiles * tile_cols(problem.layout().format.codes) * sizeof(uint16_t) + padding;
}

SharedMemory lay_out_shared(const Problem& problem, const Schedule& schedule, const Geometry& geometry) {
  const int tokens = static_cast<int>(std::min<int64_t>(problem.m, schedule.tokens));
  kernels::SharedPlan shared{};
  shared.slot_bytes = geometry.stage_bytes;
  shared.ring_bytes = geometry.stages * shared.slot_bytes;
  shared.x_stages = kSharedLine + geometry.threads / kWarpLanes * shared.ring_bytes;
  if (problem.has_experts()) shared.x_stages += kSharedLine;  // for the list of pairs

  shared.x_pitch = x_pitch(problem, geometry.x_steps * schedule.k_split);
  shared.x_stage_bytes = tokens * shared.x_pitch;
  const uint32_t x_end = shared.x_stages + shared.x_stage_bytes * (geometry.x_steps < geometry.steps ? 2 : 1);
  shared.partials = schedule.tokens > kernels::kNarrowTokens ? shared.x_stages : x_end;

  const int cluster = problem.device->has_clusters() ? schedule.k_blocks : 1;
  const int fragments =
      stores_directly(problem, schedule) ? 0 : schedule.rows / kTileRows * (schedule.tokens / kernels::kTokenTile);
  shared.token_pairs = cdiv(std::min(tokens, kernels::kTokenTile), 2);
  shared.partial_bytes = shared.token_pairs * 8 * kernels::kVectorBytes;
  shared.fragment_bytes = cluster * schedule.k_split * shared.partial_bytes;
  return {shared, std::max<uint32_t>(x_end, shared.partials + cdiv(fragments, cluster) * shared.fragment_bytes)};
}

bool lay_out(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks) {
  const Layout& layout = problem.layout();
  const Device& device = *problem.device;
  const int warps = schedule.rows / schedule.warp_rows * schedule.k_split;
  const kernels::StreamSpec spec = spec_of(problem, schedule);
  const int most_warps = max_warps(spec, device);
  const bool can_split = sums_as_wgmma(problem) || std::has_single_bit(static_cast<unsigned>(schedule.k_blocks));
  geometry.scratch_bytes = partials_bytes(problem, schedule.k_blocks);
  if (checks.fail(schedule.rows % schedule.warp_rows != 0, "rows must be a multiple of warp_rows, which is ",
                  schedule.warp_rows) ||
      checks.fail(warps > most_warps, "a block would have ", warps, " warps, and this kernel allows ", most_warps,
                  "; lower rows or k_split") ||
      checks.fail(schedule.k_blocks > layout.k_tiles, "K = ", layout.k, " has only ", layout.k_tiles,
                  " k-steps; lower k_blocks") ||
      checks.fail(!can_split, "a stream kernel has k_blocks=1, 2, 4 or 8; use one") ||
      checks.fail(problem.has_experts() && geometry.scratch_bytes > 0,
                  "experts split K only over a cluster, and this GPU has none; use k_blocks=1") ||
      checks.fail(panels_of(schedule) > 1 && (!allows_panels(problem, schedule) || schedule.window < layout.k_tiles),
                  "warp_rows over 32 is for a down product with k_split=1, k_blocks=1, a window of all k-steps, and "
                  "groups that end where k-steps do; use warp_rows=32") ||
      lacks_cluster(checks, device, schedule.k_blocks) ||
      checks.fail(geometry.scratch_bytes > kMaxPartialsBytes, "its partial sums would take over ", kMaxPartialsBytes,
                  " bytes of workspace; lower k_blocks") ||
      checks.fail(geometry.scratch_bytes > problem.scratch_bytes, "it needs a workspace of ", geometry.scratch_bytes,
                  " bytes, and workspace_bytes is ", problem.scratch_bytes, "; pass a larger one, or use k_blocks=1")) {
    return false;
  }

  geometry.threads = warps * kWarpLanes;
  geometry.row_blocks = cdiv(layout.n, schedule.rows);
  geometry.token_blocks =
      problem.has_experts() ? expected_tiles(problem, schedule.tokens) : cdiv(problem.m, schedule.tokens);
  geometry.blocks = geometry.row_blocks * geometry.token_blocks * schedule.k_blocks;
  geometry.steps = static_cast<int>(cdiv(layout.k_tiles, schedule.k_blocks * schedule.k_split));
  geometry.stages = std::min(schedule.prefetch + 1, geometry.steps * panels_of(schedule));
  geometry.x_steps = std::min(schedule.window, geometry.steps);
  geometry.stage_bytes = slot_bytes(layout, spec.shape.rows);
  geometry.shared_bytes = lay_out_shared(problem, schedule, geometry).bytes;
  if (lacks_shared_memory(checks, device, geometry.shared_bytes, "prefetch, window, rows or k_split")) return false;

  geometry.blocks_per_sm =
      std::min({device.blocks_per_sm, device.threads_per_sm / geometry.threads, sm_warps(spec, device) / warps,
                blocks_in_shared_memory(device, geometry.shared_bytes)});
  if (schedule.resident > 0) limit_residents(device, schedule.resident, geometry);
  geometry.sm_share = static_cast<double>(geometry.blocks) / device.usable_sms(schedule.k_blocks);
  return true;
}

size_t most_scratch(const Problem& problem) {
  return problem.options.invariant ? 0 : std::min(partials_bytes(problem, kMaxKBlocks), kMaxPartialsBytes);
}

}  // namespace bitmill::families::stream
