#include "plan/geometry.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "plan/tile_geometry.hpp"

namespace bitmill::plan {
namespace {

using kernels::kSharedLine;
using kernels::kWarpLanes;

constexpr int kMaxThreads = 1024;
constexpr int kReservedSharedPerBlock = 1024;  // by the driver

int warps_per_sm(const Device& device, int kernel) {
  return kRegistersPerLane / kernels::register_cap(kernel, device.code_target) * kSchedulers;
}

size_t parts_bytes(const Layout& layout, int64_t m, int k_blocks) {
  const auto outputs = std::min(static_cast<size_t>(m * layout.n), kMaxWorkspaceBytes);  // cannot overflow below
  return outputs * k_blocks * sizeof(float);
}

void plan_shared(const Problem& problem, const Schedule& schedule, Geometry& geometry) {
  const Layout& layout = problem.layout;
  const int tokens = static_cast<int>(std::min<int64_t>(problem.m, schedule.tokens));
  kernels::SharedPlan& shared = geometry.shared;

  const int slot_bytes = schedule.warp_rows / kTileRows * kTileBytes + geometry.tile_entries * layout.entry_bytes;
  shared.slot_bytes = round_up(slot_bytes + kernels::kBarrierBytes, kSharedLine);
  shared.ring_bytes = geometry.slots * shared.slot_bytes;
  shared.windows = kSharedLine + geometry.threads / kWarpLanes * shared.ring_bytes;

  const int window_cols = geometry.window_steps * schedule.k_split * tile_cols(layout.format.codes);
  shared.window_pitch =
      window_cols * sizeof(uint16_t) + (problem.device->has_bulk_copies() ? kernels::kVectorBytes : 0);
  shared.window_bytes = tokens * shared.window_pitch;
  const uint32_t windows_end = shared.windows + shared.window_bytes * (geometry.window_steps < geometry.steps ? 2 : 1);
  shared.sums = schedule.tokens > kernels::kNarrowTokens ? shared.windows : windows_end;

  const int cluster = problem.device->has_clusters() ? schedule.k_blocks : 1;
  const int fragments = schedule.rows / kTileRows * (schedule.tokens / kernels::kTokenTile);
  shared.sum_pairs = cdiv(std::min(tokens, kernels::kTokenTile), 2);
  shared.part_bytes = shared.sum_pairs * 8 * kernels::kVectorBytes;
  shared.fragment_bytes = cluster * schedule.k_split * shared.part_bytes;
  geometry.shared_bytes = geometry.used_shared_bytes =
      std::max<uint32_t>(windows_end, shared.sums + cdiv(fragments, cluster) * shared.fragment_bytes);
}

// Under dependent launch, blocks go to whichever SM has room first, so an SM that ends early takes more than its
// share and then ends late. Asking for more shared memory than a block needs is the only way to forbid that.
void limit_residents(const Device& device, int resident, Geometry& geometry) {
  const int one_too_many = device.shared_per_sm / (resident + 1) - kReservedSharedPerBlock;
  geometry.shared_bytes = std::max<uint32_t>(geometry.shared_bytes, one_too_many + 1);
  geometry.blocks_per_sm = std::min(geometry.blocks_per_sm, resident);
}

std::string describe_missing_kernel(const Problem& problem, const Schedule& schedule) {
  if (problem.streams_as_tiles()) {
    const kernels::WarpShape& shape = problem.warp_shapes().back();
    return text("with invariant set, a stream kernel has warp_rows=", shape.rows, " and tokens=", shape.tokens,
                "; use those");
  }
  const int decoder = kernels::decoder_index(problem.layout);
  std::string widths;
  for (int index = 0; index < std::ssize(kernels::kWarpShapes); ++index) {
    const kernels::WarpShape& shape = kernels::kWarpShapes[index];
    const int kernel = kernels::stream_kernel_index(decoder, index, problem.activations);
    if (shape.rows != kPanelRows || !kernels::has_kernel(kernel, problem.device->has_warpgroups)) continue;
    if (shape.tokens == schedule.tokens) {
      return text("no kernel has warp_rows=", schedule.warp_rows, " with tokens=", schedule.tokens,
                  "; use warp_rows=32 or tokens=8");
    }
    widths += text(widths.empty() ? "" : " or ", "tokens=", shape.tokens);
  }
  return "a stream kernel has " + widths + "; use one";
}

}  // namespace

int most_entries_per_tile(const Layout& layout) {
  const int64_t cols = tile_cols(layout.format.codes);
  const bool in_step = layout.group % cols == 0 || cols % layout.group == 0;
  return static_cast<int>(std::min(layout.groups, cdiv(in_step ? cols : cols - 1 + layout.group, layout.group)));
}

int blocks_in_shared_memory(const Device& device, uint32_t shared_bytes) {
  return device.shared_per_sm / static_cast<int>(round_up(shared_bytes, kSharedLine) + kReservedSharedPerBlock);
}

Obstacle lay_out(const Problem& problem, int decoder, const Schedule& schedule, Geometry& geometry) {
  if (schedule.tile == 1) return lay_out_tiles(problem, decoder, schedule, geometry);
  const Layout& layout = problem.layout;
  const Device& device = *problem.device;
  const auto shapes = problem.warp_shapes();
  const auto shape = std::ranges::find_if(shapes, [&](const kernels::WarpShape& candidate) {
    return candidate.rows == schedule.warp_rows && candidate.tokens == schedule.tokens;
  });
  if (shape == shapes.end()) return Obstacle::no_kernel;
  const auto index_of = problem.streams_as_tiles() ? kernels::invariant_kernel_index : kernels::stream_kernel_index;
  geometry.kernel = index_of(decoder, static_cast<int>(shape - shapes.begin()), problem.activations);
  if (!kernels::has_kernel(geometry.kernel, device.has_warpgroups)) return Obstacle::no_kernel;

  if (schedule.rows % schedule.warp_rows != 0) return Obstacle::rows;
  geometry.row_warps = schedule.rows / schedule.warp_rows;
  const int warps = geometry.row_warps * schedule.k_split;
  geometry.threads = warps * kWarpLanes;
  if (geometry.threads > kMaxThreads || warps > warps_per_sm(device, geometry.kernel)) return Obstacle::threads;

  const bool can_split = problem.streams_as_tiles() || std::has_single_bit(static_cast<unsigned>(schedule.k_blocks));
  if (schedule.k_blocks > layout.k_tiles || !can_split) return Obstacle::k_blocks;
  const bool through_workspace = schedule.k_blocks > 1 && !device.has_clusters();
  geometry.workspace_bytes = through_workspace ? parts_bytes(layout, problem.m, schedule.k_blocks) : 0;
  if (geometry.workspace_bytes > kMaxWorkspaceBytes) return Obstacle::workspace_limit;
  if (geometry.workspace_bytes > problem.workspace_bytes) return Obstacle::workspace;

  geometry.row_blocks = cdiv(layout.n, schedule.rows);
  geometry.token_blocks = cdiv(problem.m, schedule.tokens);
  geometry.blocks = geometry.row_blocks * geometry.token_blocks * schedule.k_blocks;
  geometry.steps = static_cast<int>(cdiv(layout.k_tiles, schedule.k_blocks * schedule.k_split));
  geometry.slots = std::min(schedule.prefetch + 1, geometry.steps);
  geometry.window_steps = std::min(schedule.window, geometry.steps);
  geometry.tile_entries = most_entries_per_tile(layout);
  plan_shared(problem, schedule, geometry);
  if (geometry.shared_bytes > static_cast<uint32_t>(device.shared_per_block)) return Obstacle::shared_memory;

  geometry.blocks_per_sm =
      std::min({device.blocks_per_sm, device.threads_per_sm / geometry.threads,
                warps_per_sm(device, geometry.kernel) / warps, blocks_in_shared_memory(device, geometry.shared_bytes)});
  if (schedule.resident > 0) limit_residents(device, schedule.resident, geometry);
  geometry.sm_share = static_cast<double>(geometry.blocks) / device.usable_sms(schedule.k_blocks);
  return Obstacle::none;
}

std::string describe(Obstacle obstacle, const Problem& problem, const Schedule& schedule, const Geometry& geometry) {
  if (schedule.tile == 1) return describe_for_tiles(obstacle, tile_demand(problem), schedule, geometry);
  switch (obstacle) {
    case Obstacle::no_kernel:
      return describe_missing_kernel(problem, schedule);
    case Obstacle::rows:
      return text("rows must be a multiple of warp_rows, which is ", schedule.warp_rows);
    case Obstacle::threads:
      return text("a block would have ", geometry.threads / kWarpLanes, " warps, and this kernel allows ",
                  std::min(warps_per_sm(*problem.device, geometry.kernel), kMaxThreads / kWarpLanes),
                  "; lower rows or k_split");
    case Obstacle::k_blocks:
      if (schedule.k_blocks <= problem.layout.k_tiles) return "a stream kernel has k_blocks=1, 2, 4 or 8; use one";
      return text("K = ", problem.layout.k, " has only ", problem.layout.k_tiles, " tiles; lower k_blocks");
    case Obstacle::workspace_limit:
      return text("its partial sums would take over ", kMaxWorkspaceBytes, " bytes of workspace; lower k_blocks");
    case Obstacle::workspace:
      return text("it needs a workspace of ", geometry.workspace_bytes, " bytes, and workspace_bytes is ",
                  problem.workspace_bytes, "; pass a larger one, or use k_blocks=1");
    case Obstacle::shared_memory:
      return text("it needs ", geometry.shared_bytes, " bytes of shared memory, and a block can have ",
                  problem.device->shared_per_block, "; lower prefetch, window, rows or k_split");
    default:
      return "it runs";
  }
}

size_t most_workspace(const Layout& layout, const Device& device, int64_t max_m) {
  if (device.has_clusters()) return 0;
  return std::min(parts_bytes(layout, max_m, kMaxKBlocks), kMaxWorkspaceBytes);
}

}  // namespace bitmill::plan
