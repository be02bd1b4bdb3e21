#include "families/stream/cost.hpp"

#include <algorithm>
#include <cmath>

#include "families/stream/schedules.hpp"
#include "plan/pairs.hpp"

namespace bitmill::families::stream {
namespace {

int warps_of(const Schedule& schedule) { return schedule.rows / schedule.warp_rows * schedule.k_split; }

// Interpolates between an average and its ceiling.
double ragged(double average, double weight) { return average + weight * (std::ceil(average) - average); }

// How a grid lands on the busiest SM.
struct Load {
  double blocks;    // over the whole call
  double resident;  // at a time
  double waves;
  double room;        // share of the next call's blocks that can overlap this call's
  double ring_bytes;  // of the resident blocks
};

Load busiest_sm(const Device& device, const Geometry& geometry, const Coefficients& cycles) {
  const double even = std::ceil(geometry.sm_share);
  const double resident = std::min<double>(even, geometry.blocks_per_sm);
  const double spare = device.has_dependent_launch() ? std::min(geometry.blocks_per_sm - resident, resident) : 0;
  const double blocks = std::max(1.0, ragged(geometry.sm_share, cycles.ragged_sms));
  return {blocks + cycles.crowding * spare * geometry.sm_share / even, resident, std::ceil(even / resident),
          spare / resident,
          resident * geometry.threads / kernels::kWarpLanes * (geometry.stages * geometry.stage_bytes)};
}

double step_cycles(const Problem& problem, const Schedule& schedule, const Coefficients& cycles) {
  const Codes codes = problem.layout().format.codes;
  const int words = tile_bytes(codes) / (kernels::kWarpLanes * int{sizeof(uint32_t)});  // of a lane
  const double word = by_width(codes, cycles.int4_word, cycles.fp4_word, cycles.byte_word, cycles.dense_word);
  const double groups = problem.layout().format.has_row_factors() ? 1 : scale_blocks_per_tile(problem.layout());
  // A grouped kernel skips the products of token tiles that have no pairs.
  const double full = problem.has_experts() ? std::min((pairs_per_expert(problem) + 4) / schedule.tokens, 1.0) : 1;
  const double fragment = full * cycles.mma * tile_cols(codes) / kFragmentCols + cycles.group * groups;
  const double tile = word * words + fragment * schedule.tokens / kernels::kTokenTile;
  const int rows = schedule.warp_rows / panels_of(schedule);
  const double step = cycles.step + tile * rows / kTileRows;
  if (problem.m <= kFewTokens) return step;
  // Smaller GPUs' tensor cores take longer than an H100's instructions do.
  const double flops = 2.0 * rows * schedule.tokens * tile_cols(codes);
  return std::max(step, flops * kSchedulers / problem.device->flops_per_cycle());
}

// What the busiest SM reads of x.
double x_bytes(const Problem& problem, const Schedule& schedule, const Geometry& geometry, const Load& load) {
  const int64_t row_bytes =
      problem.layout().k_tiles * tile_cols(problem.layout().format.codes) * int64_t{sizeof(uint16_t)};
  const double tokens = problem.has_experts() ? expected_pairs(problem) / static_cast<double>(geometry.token_blocks)
                                              : static_cast<double>(std::min<int64_t>(problem.m, schedule.tokens));
  return load.blocks * tokens * static_cast<double>(row_bytes) / schedule.k_blocks;
}

// The main loop on the busiest SM: its instructions, and what its warps wait for.
struct Loop {
  double instructions, waiting;
};

Loop loop_cycles(const Problem& problem, const Schedule& schedule, const Geometry& geometry, const Load& load,
                 const Coefficients& cycles) {
  const double step = step_cycles(problem, schedule, cycles);
  const double panels = panels_of(schedule), steps = geometry.steps * panels;
  const double tiles = panels * static_cast<double>(problem.layout().k_tiles) / schedule.k_blocks;  // per block
  const double storing = stores_directly(problem, schedule) ? panels * cycles.panel * schedule.tokens : 0;
  const double warps = ragged(load.resident * warps_of(schedule) / kSchedulers, cycles.ragged_warps);
  const double busy =
      warps * load.blocks / load.resident * ((steps + tiles / schedule.k_split) / 2 * step + cycles.warp + storing);
  const double one_warp = load.waves * steps * (step + cycles.step_delay);
  const double trips = load.waves * steps / geometry.stages - load.room;
  const double x_stages = load.waves * (std::ceil(steps / panels / geometry.x_steps) - 1);
  return {soft_max(busy * (1 + cycles.lockstep / load.resident), one_warp, cycles.warp_overlap) +
              x_bytes(problem, schedule, geometry, load) * cycles.x_byte,
          trips * cycles.weight_trip + x_stages * cycles.x_stage};
}

double fixed_cycles(const Problem& problem, const Schedule& schedule, const Geometry& geometry, const Load& load,
                    const Coefficients& cycles) {
  const double warps = warps_of(schedule);
  const double cluster = problem.device->has_clusters() ? schedule.k_blocks : 1;
  const double fragments = schedule.rows * schedule.tokens / double{kTileRows * kernels::kTokenTile};
  const double passes = stores_directly(problem, schedule) ? 1 : std::ceil(fragments / cluster / warps);
  const double ending = passes * (cycles.output + cluster * schedule.k_split * cycles.partial);
  const double start = cycles.setup / load.resident + load.ring_bytes * cycles.ring_byte;
  const double launches = geometry.scratch_bytes > 0 ? 2 : 1;
  return launches * cycles.call + (1 - load.room) * start + ending + (cluster > 1 ? cycles.cluster : 0) +
         (load.waves - 1) * cycles.wave / std::sqrt(load.resident);
}

// The weight comes from DRAM once, and again for each block of tokens if the L2 cannot keep it.
double memory_cycles(const Problem& problem, const Schedule& schedule, const Geometry& geometry, const Load& load,
                     const Coefficients& cycles) {
  const Device& device = *problem.device;
  const auto bytes = static_cast<int64_t>(problem.layout().bytes);
  const bool interleaves = kernels::interleaves_tokens(schedule.warp_rows, problem.layout().format.zeros, problem.m);
  const bool reads_again = 2 * bytes > device.l2_bytes && !interleaves;
  const double passes =
      problem.has_experts() ? expected_experts(problem) : static_cast<double>(reads_again ? geometry.token_blocks : 1);
  const double bytes_per_cycle = memory_bytes_per_cycle(device);
  const double full_waves = geometry.sm_share / load.resident;
  const double busy_share = static_cast<double>(geometry.blocks) / device.sm_count / load.blocks;
  const double idle = load.waves > 1 ? cycles.last_wave * (load.waves - full_waves) / (load.waves * load.waves)
                                     : cycles.idle_sms * (1 - busy_share);
  return passes * static_cast<double>(bytes) / bytes_per_cycle * (1 + idle) +
         full_waves * geometry.steps * panels_of(schedule) / geometry.stages * cycles.memory_trip +
         cycles.memory_gap / load.resident + x_bytes(problem, schedule, geometry, load) * cycles.memory_x_byte;
}

}  // namespace

Cost predict(const Problem& problem, const Candidate& candidate, const Coefficients& cycles) {
  const Schedule& schedule = candidate.schedule;
  const Geometry& geometry = candidate.geometry;
  const Load load = busiest_sm(*problem.device, geometry, cycles);
  const Loop loop = loop_cycles(problem, schedule, geometry, load, cycles);
  const double fixed = fixed_cycles(problem, schedule, geometry, load, cycles);
  const double memory = memory_cycles(problem, schedule, geometry, load, cycles);
  const double in_sm = fixed + loop.instructions + loop.waiting;

  const double latency = fixed + loop.waiting;
  const char* bound = loop.instructions > latency ? "instructions" : "latency";
  const double catching_up =
      std::max(0.0, load.ring_bytes - cycles.shallow_ring_bytes) * cycles.deep_ring_byte / load.waves;
  return {(soft_max(memory, in_sm, cycles.memory_overlap) + catching_up) / problem.device->clock_ghz * 1e-3,
          memory > std::max(loop.instructions, latency) ? "memory" : bound};
}

}  // namespace bitmill::families::stream
