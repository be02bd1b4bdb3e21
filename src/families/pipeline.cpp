#include "families/pipeline.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

namespace bitmill::families {
namespace {

using kernels::kWarpgroupRows;
using kernels::WgmmaShape;
using Visit = std::function<void(const Schedule&)>;

constexpr int kLeastStages = 2;  // a stage is released only once the next one is in use
constexpr uint32_t kAlignmentSlack = ptx::kTmaAlignment - kernels::kSharedLine;
constexpr int kRasterGroupTokens = 1024;
constexpr int64_t kMaxOutputTiles = int64_t{1} << 30;

const WgmmaShape* shape_of(const Pipeline& pipeline, int tokens) {
  const auto shape =
      std::ranges::find_if(pipeline.shapes, [&](const WgmmaShape& one) { return one.has_width(tokens); });
  return shape == pipeline.shapes.end() ? nullptr : &*shape;
}

uint32_t stage_bytes(const Pipeline& pipeline, const Schedule& schedule) {
  return round_up(
      schedule.tokens * pipeline.token_bytes + schedule.rows / kPanelRows * pipeline.panel_bytes + pipeline.other_bytes,
      ptx::kTmaAlignment);
}

uint32_t bytes_outside_ring(const Pipeline& pipeline, const Schedule& schedule) {
  return kAlignmentSlack + kernels::kPipelineBarrierBytes + schedule.rows / kTileRows * kernels::kFragmentOutputBytes +
         pipeline.table_bytes;
}

// A vector of padding spreads a column of y over the banks.
uint32_t epilogue_pitch(const Pipeline& pipeline, const Schedule& schedule) {
  return (pipeline.swap_ab ? schedule.tokens : schedule.rows) * sizeof(uint16_t) + kernels::kVectorBytes;
}

uint32_t epilogue_bytes(const Pipeline& pipeline, const Schedule& schedule) {
  return (pipeline.swap_ab ? schedule.rows : schedule.tokens) * epilogue_pitch(pipeline, schedule);
}

int blocks_in_registers(const WgmmaShape& shape, const Schedule& schedule) {
  return kRegistersPerLane / (shape.registers * (schedule.rows / static_cast<int>(kWarpgroupRows) + 1));
}

// What split-K sends to one warp.
uint32_t inbox_bytes(const Schedule& schedule) {
  const int fragments = schedule.tokens / static_cast<int>(kernels::kFragmentTokens);
  return schedule.k_blocks > 1 ? round_up(fragments, schedule.k_blocks) * kernels::kFragmentPartialBytes : 0;
}

uint32_t ring_bytes(const Schedule& schedule, const Geometry& geometry) {
  return std::max(geometry.stages * geometry.stage_bytes, schedule.rows / kTileRows * inbox_bytes(schedule));
}

int multicast_log2(const Schedule& schedule) { return schedule.pair == 1 ? 1 : 0; }

// The shared memory that each block can have, with this many on an SM.
int64_t shared_room(const Device& device, int blocks) {
  return device.shared_per_sm / blocks - (device.shared_per_sm - device.shared_per_block);
}

// The deepest ring that fits this room, and is of use.
int deepest_prefetch(const Pipeline& pipeline, const Schedule& schedule, int64_t room) {
  const int64_t stages = (room - bytes_outside_ring(pipeline, schedule)) / stage_bytes(pipeline, schedule);
  const int64_t useful = schedule.k_blocks > 1 ? cdiv(pipeline.k_steps, schedule.k_blocks) : kernels::kMaxStages;
  return static_cast<int>(std::clamp<int64_t>(std::min(stages, useful), kLeastStages, kernels::kMaxStages)) - 1;
}

// Calls visit with the forced value, or else with the first and with those up to the last that are worth it.
template <class IsWorth, class Use>
void for_each_value(int forced, int first, int last, int step, const IsWorth& is_worth, const Use& visit) {
  if (forced != kFree) return visit(forced);
  for (int value = first; value <= last; value += step) {
    if (value == first || is_worth(value)) visit(value);
  }
}

void for_each_split(const Pipeline& pipeline, const Schedule& forced, Schedule schedule, const Visit& visit) {
  const WgmmaShape* shape = shape_of(pipeline, schedule.tokens);
  const int most_blocks = shape == nullptr ? 1 : std::clamp(blocks_in_registers(*shape, schedule), 1, 2);
  const int64_t output_tiles = cdiv(pipeline.n, schedule.rows) * cdiv(pipeline.m, schedule.tokens);
  const auto has_idle_sms = [&](int k_blocks) {
    return k_blocks <= pipeline.k_steps && output_tiles <= 3 * pipeline.device->sm_count / k_blocks;
  };
  const auto can_multicast = [&](int /*pair*/) {
    return pipeline.is_w8a8 && schedule.k_blocks == 1 && pipeline.n > schedule.rows;
  };
  for_each_value(forced.k_blocks, 1, kMaxKBlocks, 1, has_idle_sms, [&](int k_blocks) {
    schedule.k_blocks = k_blocks;
    schedule.prefetch = kFree;
    for (int blocks = 1; blocks <= most_blocks; ++blocks) {
      const bool may_buffer =
          pipeline.is_w8a8 && k_blocks == 1 && output_tiles > int64_t{pipeline.device->sm_count} * blocks;
      for (const uint32_t buffer : {0U, may_buffer ? epilogue_bytes(pipeline, schedule) : 0}) {
        const int64_t room = shared_room(*pipeline.device, blocks) - buffer;
        const int prefetch = forced.prefetch != kFree ? forced.prefetch : deepest_prefetch(pipeline, schedule, room);
        if (prefetch == schedule.prefetch) continue;
        schedule.prefetch = prefetch;
        for_each_value(forced.pair, 0, 1, 1, can_multicast, [&](int pair) {
          schedule.pair = pair;
          visit(schedule);
        });
      }
    }
  });
}

// Small tiles only help to fill the SMs evenly, which several waves of large ones do too.
bool is_too_small(const Pipeline& pipeline, const Schedule& schedule) {
  constexpr int kLargeTile = 96 * 128, kLargeSide = 256, kManyWaves = 4;
  return schedule.tokens * schedule.rows < kLargeTile && std::min(pipeline.m, pipeline.n) >= kLargeSide &&
         cdiv(pipeline.n, schedule.rows) * cdiv(pipeline.m, schedule.tokens) >
             int64_t{kManyWaves} * pipeline.device->sm_count;
}

std::string widths(const Pipeline& pipeline) {
  std::string list;
  for (int tokens = 1; tokens <= pipeline.shapes.back().tokens; ++tokens) {
    if (shape_of(pipeline, tokens) != nullptr) list += text(list.empty() ? "" : ", ", tokens);
  }
  return list;
}

}  // namespace

void Pipeline::for_each_schedule(const Schedule& forced, Search search, const Visit& visit) const {
  const auto forced_or = [](int value, int usual) { return value != kFree ? value : usual; };
  Schedule schedule{.tile = 1,
                    .warp_rows = forced_or(forced.warp_rows, kTileRows),
                    .k_split = forced_or(forced.k_split, 1),
                    .window = forced_or(forced.window, 1),
                    .resident = forced_or(forced.resident, 0)};
  constexpr int kStep = kernels::kFragmentTokens;
  const int narrowest = shapes.front().narrowest();
  const auto has_kernel = [&](int tokens) {
    const WgmmaShape* shape = shape_of(*this, tokens);
    return shape != nullptr && forced_or(forced.rows, 0) <= shape->warpgroups * int{kWarpgroupRows};
  };
  int narrower = narrowest;
  const auto saves_tiles = [&](int tokens) {
    return has_kernel(tokens) && (!has_kernel(narrower) || cdiv(m, tokens) < cdiv(m, narrower));
  };
  const bool prunes = search == Search::quick && forced.tokens == kFree && forced.rows == kFree &&
                      forced.prefetch == kFree && forced.k_blocks <= 1;
  const auto has_rows = [&](int rows) { return rows - int{kWarpgroupRows} < n; };
  for_each_value(forced.tokens, narrowest, shapes.back().tokens, kStep, saves_tiles, [&](int tokens) {
    schedule.tokens = narrower = tokens;
    const WgmmaShape* shape = shape_of(*this, tokens);
    const int most_rows = int{kWarpgroupRows} * (shape != nullptr ? shape->warpgroups : 1);
    for_each_value(forced.rows, kWarpgroupRows, most_rows, kWarpgroupRows, has_rows, [&](int rows) {
      schedule.rows = rows;
      if (!prunes || !is_too_small(*this, schedule)) for_each_split(*this, forced, schedule, visit);
    });
  });
}

bool Pipeline::lay_out(const Schedule& schedule, Geometry& geometry, Checks& checks) const {
  const char *tokens = swap_ab ? "rows" : "tokens", *rows = swap_ab ? "tokens" : "rows";
  const WgmmaShape* shape = shape_of(*this, schedule.tokens);
  const int most_rows = shape != nullptr ? shape->warpgroups * int{kWarpgroupRows} : 0;
  const bool has_stream_keys = schedule.warp_rows != kTileRows || schedule.k_split != 1 || schedule.window != 1 ||
                               schedule.resident != 0 || schedule.prefetch < kLeastStages - 1 ||
                               schedule.prefetch >= int{kernels::kMaxStages};
  geometry.row_blocks = cdiv(n, schedule.rows);
  geometry.token_blocks = cdiv(m, schedule.tokens);
  if (checks.fail(!device->has_wgmma,
                  "wgmma kernels need an SM90 GPU and a build for 90a; use tile=0, and leave tokens to the planner") ||
      checks.fail(!feeds_tma,
                  "wgmma kernels need x, or a and b, to be contiguous along K, in lines that start at multiples of 16 "
                  "bytes, and scaled_mm's also need a K that is a multiple of 16; use tile=0") ||
      checks.fail(
          shape == nullptr, "no wgmma kernel has ", tokens, "=", schedule.tokens, "; use one of ",
          [&] { return widths(*this); }, size_hint) ||
      checks.fail(has_stream_keys,
                  "a wgmma kernel has warp_rows=16, k_split=1, window=1, resident=0, and a prefetch of 1 to ",
                  kernels::kMaxStages - 1, "; use those") ||
      checks.fail(schedule.rows % kWarpgroupRows != 0 || schedule.rows > most_rows, "with ", tokens, "=",
                  schedule.tokens, ", ", rows, " must be a multiple of ", kWarpgroupRows, " up to ", most_rows,
                  size_hint) ||
      checks.fail(schedule.k_blocks > k_steps, "K has only ", k_steps, " k-steps; lower k_blocks") ||
      checks.fail(schedule.pair == 1 && schedule.k_blocks > 1,
                  "2-CTA multicast does not go with split-K; use k_blocks=1 or pair=0") ||
      lacks_cluster(checks, *device, schedule.k_blocks << multicast_log2(schedule)) ||
      checks.fail(geometry.row_blocks * geometry.token_blocks > kMaxOutputTiles, "y would have over ", kMaxOutputTiles,
                  " output tiles; raise rows or tokens, or split x")) {
    return false;
  }

  geometry.swap_ab = swap_ab;
  geometry.threads = (schedule.rows / kTileRows + int{kernels::kWarpgroupWarps}) * kernels::kWarpLanes;
  geometry.steps = static_cast<int>(cdiv(k_steps, schedule.k_blocks));
  geometry.stages = schedule.prefetch + 1;
  geometry.stage_bytes = stage_bytes(*this, schedule);
  geometry.shared_bytes = ring_bytes(schedule, geometry) + bytes_outside_ring(*this, schedule);
  if (lacks_shared_memory(checks, *device, geometry.shared_bytes, "prefetch, rows or tokens")) return false;
  geometry.blocks_per_sm =
      std::min(blocks_in_registers(*shape, schedule), blocks_in_shared_memory(*device, geometry.shared_bytes));

  // Split-K passes its partials through the rings, so such a cluster can take only one output tile.
  const int multicast = multicast_log2(schedule), cluster = schedule.k_blocks << multicast;
  const int64_t output_tiles = cdiv(geometry.row_blocks, 1 + multicast) * geometry.token_blocks;
  const int64_t room = device->sm_count * geometry.blocks_per_sm >> multicast;
  const int64_t clusters = schedule.k_blocks > 1 ? output_tiles : std::min(output_tiles, room);
  geometry.blocks = clusters * cluster;
  const int at_once = device->clusters_at_once(cluster, geometry.blocks_per_sm);
  geometry.sm_share = static_cast<double>(output_tiles) * geometry.blocks_per_sm / std::max(at_once, 1);

  // A block with several output tiles buffers its epilogue if the ring leaves room.
  const uint32_t with_buffer = geometry.shared_bytes + epilogue_bytes(*this, schedule);
  geometry.buffers_epilogue =
      is_w8a8 && output_tiles > clusters && with_buffer <= shared_room(*device, geometry.blocks_per_sm);
  if (geometry.buffers_epilogue) geometry.shared_bytes = with_buffer;
  return true;
}

WgmmaShape Pipeline::shape(const Schedule& schedule) const { return *shape_of(*this, schedule.tokens); }

kernels::PipelineWork Pipeline::work(const Schedule& schedule, const Geometry& geometry) const {
  kernels::PipelineWork work{};
  work.m = m;
  work.n = n;
  work.rows = schedule.rows;
  work.tokens = schedule.tokens;
  work.multicast = multicast_log2(schedule);
  work.row_tiles = cdiv(geometry.row_blocks, 1 + work.multicast);
  work.token_tiles = geometry.token_blocks;
  work.tiles = work.row_tiles * work.token_tiles;
  work.raster_group = std::min<uint32_t>(kRasterGroupTokens / schedule.tokens, work.token_tiles);
  work.clusters = geometry.blocks / (schedule.k_blocks << work.multicast);
  work.split = kernels::KSplit::of(k_steps, schedule.k_blocks);
  work.stages = geometry.stages;
  work.stage_bytes = geometry.stage_bytes;
  work.ring_bytes = ring_bytes(schedule, geometry);
  work.inbox_bytes = inbox_bytes(schedule);
  work.table_offset = geometry.shared_bytes - kAlignmentSlack - work.ring_bytes - table_bytes;
  work.buffer_pitch = geometry.buffers_epilogue ? epilogue_pitch(*this, schedule) : 0;
  return work;
}

kernels::Launch launch_of(kernels::Kernel kernel, const Geometry& geometry, const kernels::PipelineWork& work) {
  const uint32_t cluster = work.split.blocks << work.multicast;
  return {.kernel = std::move(kernel),
          .grid = {work.clusters, cluster, 1},
          .block = {kernels::kWarpLanes, narrow(geometry.threads / kernels::kWarpLanes), 1},
          .cluster_y = cluster,
          .shared_bytes = geometry.shared_bytes};
}

kernels::PipelineWork with_epilogue(kernels::PipelineWork work, const Options& options, const Operands& on) {
  work.epilogue = epilogue_of(options, on);
  // The epilogue buffer's one warp stores only whole vectors, and only narrows.
  if (work.epilogue.y.vector_cols != on.y.cols || !work.epilogue.is_plain()) work.buffer_pitch = 0;
  return work;
}

ptx::TensorMap tensor_map(const bitmill_matrix& matrix, uint32_t tile_rows) {
  const int64_t element_bytes = dtype_bytes(matrix.dtype);
  const auto row_bytes = static_cast<uint64_t>(matrix.cols * element_bytes);
  return {.data = matrix.data,
          .rows = static_cast<uint64_t>(matrix.rows),
          .row_bytes = row_bytes,
          .pitch = matrix.rows > 1 ? matrix.row_stride * element_bytes : round_up(row_bytes, kernels::kVectorBytes),
          .tile_rows = tile_rows};
}

}  // namespace bitmill::families
