#include "plan/tile_geometry.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/integers.hpp"

namespace bitmill::plan {
namespace {

using kernels::kWarpgroupRows;
using kernels::TileShape;

constexpr int kLeastStages = 2;  // a stage is released only once the next one is in use
constexpr int kBandTokens = 1024;
constexpr int64_t kMaxParts = int64_t{1} << 30;

const TileShape* shape_of(const TileDemand& demand, int tokens) {
  const auto shape = std::ranges::find_if(demand.shapes, [&](const TileShape& one) { return one.has_width(tokens); });
  return shape == demand.shapes.end() ? nullptr : &*shape;
}

uint32_t stage_bytes(const TileDemand& demand, const Schedule& schedule) {
  return round_up(
      schedule.tokens * demand.token_bytes + schedule.rows / kPanelRows * demand.panel_bytes + demand.other_bytes,
      ptx::kBoxAlignment);
}

uint32_t bytes_beside_ring(const Schedule& schedule) {
  return ptx::kBoxAlignment - kernels::kSharedLine + kernels::kTileBarrierBytes +
         schedule.rows / kTileRows * kernels::kPatchOutputBytes;
}

// A vector of padding spreads a column of y over the banks.
uint32_t image_pitch(const TileDemand& demand, const Schedule& schedule) {
  return (demand.turned ? schedule.tokens : schedule.rows) * sizeof(uint16_t) + kernels::kVectorBytes;
}

uint32_t image_bytes(const TileDemand& demand, const Schedule& schedule) {
  return (demand.turned ? schedule.rows : schedule.tokens) * image_pitch(demand, schedule);
}

int blocks_in_registers(const TileShape& shape, const Schedule& schedule) {
  return kRegistersPerLane / (shape.registers * (schedule.rows / static_cast<int>(kWarpgroupRows) + 1));
}

void plan_shared(const TileDemand& demand, const Schedule& schedule, Geometry& geometry) {
  kernels::TileWork& work = geometry.work;
  work.stages = schedule.prefetch + 1;
  work.stage_bytes = stage_bytes(demand, schedule);
  const int patches = schedule.tokens / static_cast<int>(kernels::kPatchTokens);
  work.inbox_bytes = schedule.k_blocks > 1 ? round_up(patches, schedule.k_blocks) * kernels::kPatchSumBytes : 0;
  work.ring_bytes = std::max(work.stages * work.stage_bytes, schedule.rows / kTileRows * work.inbox_bytes);
  geometry.slots = static_cast<int>(work.stages);
  geometry.shared_bytes = work.ring_bytes + bytes_beside_ring(schedule);
}

void plan_work(const TileDemand& demand, const Schedule& schedule, Geometry& geometry) {
  kernels::TileWork& work = geometry.work;
  work.m = demand.m;
  work.n = demand.n;
  work.rows = schedule.rows;
  work.tokens = schedule.tokens;
  work.pair = schedule.pair == 1 ? 1 : 0;
  work.row_parts = cdiv(geometry.row_blocks, 1 + work.pair);
  work.token_parts = geometry.token_blocks;
  work.parts = work.row_parts * work.token_parts;
  work.band = std::min<uint32_t>(kBandTokens / schedule.tokens, work.token_parts);
  work.split = kernels::KSplit::of(demand.k_tiles, schedule.k_blocks);

  // A cluster's sums pass through its rings, so it can take only one part.
  const auto room = static_cast<uint32_t>(demand.device->sm_count * geometry.blocks_per_sm) >> work.pair;
  work.clusters = schedule.k_blocks > 1 ? work.parts : std::min(work.parts, room);
  const int cluster = schedule.k_blocks << work.pair;
  geometry.blocks = int64_t{work.clusters} * cluster;
  const int at_once = demand.device->clusters_at_once(cluster, geometry.blocks_per_sm);
  geometry.sm_share = static_cast<double>(work.parts) * geometry.blocks_per_sm / std::max(at_once, 1);
}

// For each of this many blocks on an SM.
int64_t shared_room(const Device& device, int blocks) {
  return device.shared_per_sm / blocks - (device.shared_per_sm - device.shared_per_block);
}

// A block with several parts gets an image if the ring leaves room for one.
void plan_image(const TileDemand& demand, const Schedule& schedule, Geometry& geometry) {
  const uint32_t with_image = geometry.shared_bytes + image_bytes(demand, schedule);
  const bool has_image = demand.is_w8a8 && geometry.work.parts > geometry.work.clusters &&
                         with_image <= shared_room(*demand.device, geometry.blocks_per_sm);
  geometry.work.image_pitch = has_image ? image_pitch(demand, schedule) : 0;
  if (has_image) geometry.shared_bytes = with_image;
}

// The deepest ring that fits this room, and is of use.
int deepest_prefetch(const TileDemand& demand, const Schedule& schedule, int64_t room) {
  const int64_t stages = (room - bytes_beside_ring(schedule)) / stage_bytes(demand, schedule);
  const int64_t useful = schedule.k_blocks > 1 ? cdiv(demand.k_tiles, schedule.k_blocks) : kernels::kMaxStages;
  return static_cast<int>(std::clamp<int64_t>(std::min(stages, useful), kLeastStages, kernels::kMaxStages)) - 1;
}

// Calls visit with the forced value, or else with the first and with those up to the last that are worth it.
template <class IsWorth, class Visit>
void for_each_value(int forced, int first, int last, int step, const IsWorth& is_worth, const Visit& visit) {
  if (forced != kFree) return visit(forced);
  for (int value = first; value <= last; value += step) {
    if (value == first || is_worth(value)) visit(value);
  }
}

void for_each_split(const TileDemand& demand, const Schedule& forced, Schedule schedule, const VisitSchedule& visit) {
  const TileShape* shape = shape_of(demand, schedule.tokens);
  const int most_blocks = shape == nullptr ? 1 : std::clamp(blocks_in_registers(*shape, schedule), 1, 2);
  const int64_t parts = cdiv(demand.n, schedule.rows) * cdiv(demand.m, schedule.tokens);
  const auto has_idle_sms = [&](int k_blocks) {
    return k_blocks <= demand.k_tiles && parts <= 3 * demand.device->sm_count / k_blocks;
  };
  const auto has_mates = [&](int /*pair*/) {
    return demand.is_w8a8 && schedule.k_blocks == 1 && demand.n > schedule.rows;
  };
  for_each_value(forced.k_blocks, 1, kMaxKBlocks, 1, has_idle_sms, [&](int k_blocks) {
    schedule.k_blocks = k_blocks;
    schedule.prefetch = kFree;
    for (int blocks = 1; blocks <= most_blocks; ++blocks) {
      const bool may_have_image = demand.is_w8a8 && k_blocks == 1 && parts > int64_t{demand.device->sm_count} * blocks;
      for (const uint32_t image : {0U, may_have_image ? image_bytes(demand, schedule) : 0}) {
        const int64_t room = shared_room(*demand.device, blocks) - image;
        const int prefetch = forced.prefetch != kFree ? forced.prefetch : deepest_prefetch(demand, schedule, room);
        if (prefetch == schedule.prefetch) continue;
        schedule.prefetch = prefetch;
        for_each_value(forced.pair, 0, 1, 1, has_mates, [&](int pair) {
          schedule.pair = pair;
          visit(schedule);
        });
      }
    }
  });
}

std::string widths(const TileDemand& demand) {
  std::string list;
  for (int tokens = 1; tokens <= demand.shapes.back().tokens; ++tokens) {
    if (shape_of(demand, tokens) != nullptr) list += text(list.empty() ? "" : ", ", tokens);
  }
  return list;
}

}  // namespace

TileDemand tile_demand(const Problem& problem) {
  const Layout& layout = problem.layout;
  return {.device = problem.device,
          .m = problem.m,
          .n = layout.n,
          .k_tiles = layout.k_tiles,
          .has_boxes = problem.x_has_boxes,
          .shapes = kernels::kTileShapes,
          .token_bytes = tile_cols(layout.format.codes) * int{sizeof(uint16_t)},
          .panel_bytes = int{kernels::kPanelTileBytes} + most_entries_per_tile(layout) * layout.entry_bytes};
}

Obstacle lay_out_parts(const TileDemand& demand, const Schedule& schedule, Geometry& geometry, int& shape_index) {
  const Device& device = *demand.device;
  if (!device.has_warpgroups) return Obstacle::no_warpgroups;
  if (!demand.has_boxes) return Obstacle::no_boxes;
  const TileShape* shape = shape_of(demand, schedule.tokens);
  if (shape == nullptr) return Obstacle::no_kernel;
  shape_index = static_cast<int>(shape - kernels::kTileShapes.data());
  if (schedule.warp_rows != kTileRows || schedule.k_split != 1 || schedule.window != 1 || schedule.resident != 0 ||
      schedule.prefetch < kLeastStages - 1 || schedule.prefetch >= int{kernels::kMaxStages}) {
    return Obstacle::stream_knobs;
  }
  if (schedule.rows % kWarpgroupRows != 0 || schedule.rows > shape->warpgroups * int{kWarpgroupRows}) {
    return Obstacle::rows;
  }
  geometry.row_warps = schedule.rows / kTileRows;
  geometry.threads = (geometry.row_warps + int{kernels::kWarpgroupWarps}) * kernels::kWarpLanes;
  if (schedule.k_blocks > demand.k_tiles) return Obstacle::k_blocks;
  if (schedule.pair == 1 && schedule.k_blocks > 1) return Obstacle::pair;
  geometry.steps = static_cast<int>(cdiv(demand.k_tiles, schedule.k_blocks));
  geometry.row_blocks = cdiv(demand.n, schedule.rows);
  geometry.token_blocks = cdiv(demand.m, schedule.tokens);
  if (geometry.row_blocks * geometry.token_blocks > kMaxParts) return Obstacle::parts;

  plan_shared(demand, schedule, geometry);
  if (geometry.shared_bytes > static_cast<uint32_t>(device.shared_per_block)) return Obstacle::shared_memory;
  geometry.blocks_per_sm =
      std::min(blocks_in_registers(*shape, schedule), blocks_in_shared_memory(device, geometry.shared_bytes));
  plan_work(demand, schedule, geometry);
  plan_image(demand, schedule, geometry);
  return Obstacle::none;
}

Obstacle lay_out_tiles(const Problem& problem, int decoder, const Schedule& schedule, Geometry& geometry) {
  int shape = 0;
  const Obstacle obstacle = lay_out_parts(tile_demand(problem), schedule, geometry, shape);
  geometry.kernel = kernels::tile_kernel_index(decoder, shape, problem.activations);
  geometry.tile_entries = most_entries_per_tile(problem.layout);
  return obstacle;
}

std::string describe_for_tiles(Obstacle obstacle, const TileDemand& demand, const Schedule& schedule,
                               const Geometry& geometry) {
  const char* tokens = demand.turned ? "rows" : "tokens";
  const char* rows = demand.turned ? "tokens" : "rows";
  switch (obstacle) {
    case Obstacle::no_warpgroups:
      return "tile kernels need an SM90 GPU and a build for 90a; use tile=0, and leave tokens to the planner";
    case Obstacle::no_boxes:
      return "tile kernels need x, or a and b, to be contiguous along K, in lines that start at multiples of 16 bytes, "
             "and scaled_mm's also need a K that is a multiple of 16; use tile=0";
    case Obstacle::no_kernel:
      return text("no tile kernel has ", tokens, "=", schedule.tokens, "; use one of ", widths(demand));
    case Obstacle::stream_knobs:
      return text("a tile kernel has warp_rows=16, k_split=1, window=1, resident=0, and a prefetch of 1 to ",
                  kernels::kMaxStages - 1, "; use those");
    case Obstacle::rows:
      return text("with ", tokens, "=", schedule.tokens, ", ", rows, " must be a multiple of ", kWarpgroupRows,
                  " up to ", shape_of(demand, schedule.tokens)->warpgroups * kWarpgroupRows);
    case Obstacle::k_blocks:
      return text("K has only ", demand.k_tiles, " tiles; lower k_blocks");
    case Obstacle::pair:
      return "a pair of blocks does not share K; use k_blocks=1 or pair=0";
    case Obstacle::parts:
      return text("y would have over ", kMaxParts, " parts; raise rows or tokens, or split x");
    case Obstacle::shared_memory:
      return text("it needs ", geometry.shared_bytes, " bytes of shared memory, and a block can have ",
                  demand.device->shared_per_block, "; lower prefetch, rows or tokens");
    default:
      return "it runs";
  }
}

void for_each_tile_schedule(const TileDemand& demand, const Schedule& forced, const VisitSchedule& visit) {
  const auto forced_or = [](int value, int usual) { return value != kFree ? value : usual; };
  Schedule schedule{.tile = 1,
                    .warp_rows = forced_or(forced.warp_rows, kTileRows),
                    .k_split = forced_or(forced.k_split, 1),
                    .window = forced_or(forced.window, 1),
                    .resident = forced_or(forced.resident, 0)};
  constexpr int kStep = kernels::kPatchTokens;
  const int narrowest = demand.shapes.front().tokens - 3 * demand.shapes.front().step;
  const auto has_kernel = [&](int tokens) {
    const TileShape* shape = shape_of(demand, tokens);
    return shape != nullptr && forced_or(forced.rows, 0) <= shape->warpgroups * int{kWarpgroupRows};
  };
  int narrower = narrowest;
  const auto saves_parts = [&](int tokens) {
    return has_kernel(tokens) && (!has_kernel(narrower) || cdiv(demand.m, tokens) < cdiv(demand.m, narrower));
  };
  const auto has_rows = [&](int rows) { return rows - int{kWarpgroupRows} < demand.n; };
  for_each_value(forced.tokens, narrowest, demand.shapes.back().tokens, kStep, saves_parts, [&](int tokens) {
    schedule.tokens = narrower = tokens;
    const TileShape* shape = shape_of(demand, tokens);
    const int most_rows = int{kWarpgroupRows} * (shape != nullptr ? shape->warpgroups : 1);
    for_each_value(forced.rows, kWarpgroupRows, most_rows, kWarpgroupRows, has_rows, [&](int rows) {
      schedule.rows = rows;
      for_each_split(demand, forced, schedule, visit);
    });
  });
}

}  // namespace bitmill::plan
