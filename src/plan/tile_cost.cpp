#include "plan/tile_cost.hpp"

#include <algorithm>

namespace bitmill::plan {

Cost predict_parts(const Device& device, const Schedule& schedule, const Geometry& geometry, const StageCycles& stage,
                   double weight_bytes, const PartCoefficients& cycles) {
  const double parts = std::ceil(geometry.sm_share);  // on the busiest SM
  const double resident = std::min<double>(parts, geometry.blocks_per_sm);
  const double warpgroups = geometry.work.rows / double{kernels::kWarpgroupRows};
  const double one_warp = stage.instructions * cycles.delay + (stage.waits_for_sums ? stage.tensor : 0);
  const double busy = soft_max(warpgroups * soft_max(stage.tensor, stage.instructions, cycles.step_overlap),
                               one_warp / resident, cycles.step_overlap);
  const kernels::TileWork& work = geometry.work;
  const double idle = 1 - std::min(static_cast<double>(geometry.blocks) / device.sm_count, 1.0);
  const double l2_bytes = work.stage_bytes - work.pair * work.tokens * ptx::kBoxRowBytes / 2.0;
  const double feed = stage.missing_rows * cycles.missing_row + work.stage_bytes * cycles.stage_byte +
                      l2_bytes * (1 - idle) * cycles.l2_byte + cycles.stage_trip / (geometry.slots - 1) / resident;
  const double loop = parts * geometry.steps * soft_max(busy, feed, cycles.step_overlap);

  const double elements = schedule.rows * schedule.tokens;
  const double split =
      schedule.k_blocks > 1 ? cycles.cluster + schedule.k_blocks * cycles.rank + elements * cycles.sent : 0;
  const double start = cycles.call + late_share(device, geometry.blocks, geometry.blocks_per_sm) * cycles.setup +
                       (geometry.token_blocks > 1 ? cycles.bands : 0) + work.pair * cycles.pair;
  const double output = cycles.output + (parts - 1) * (work.image_pitch != 0 ? cycles.image : cycles.output);
  const double fixed = start + parts * (cycles.part + split) + elements / schedule.k_blocks * output;
  const double rounds = std::ceil(parts / resident) * geometry.steps / geometry.slots;
  const double early = std::min(1.0, 1 / rounds) * cycles.prefetched;
  const double memory = weight_bytes * (1 - early) / memory_bytes_per_cycle(device) * (1 + idle * cycles.idle_sms) +
                        rounds * cycles.memory_trip;
  const char* bound = memory > loop ? "memory" : "instructions";
  return {(fixed + soft_max(memory, loop, cycles.memory_overlap)) / device.clock_ghz * 1e-3,
          fixed > std::max(memory, loop) ? "latency" : bound};
}

Cost predict_tiles(const Problem& problem, const Schedule& schedule, const Geometry& geometry,
                   const TileCoefficients& cycles) {
  constexpr double kExactSlowdown = 4;  // an estimate, for groups that end within an instruction
  const Layout& layout = problem.layout;
  const Codes codes = layout.format.codes;
  const double steps = tile_cols(codes) / double{kFragmentCols};
  const double decode = codes == Codes::e2m1 ? cycles.fp4 : (codes == Codes::int4 ? cycles.int4 : cycles.byte);
  const double slowdown = layout.group % kFragmentCols == 0 ? 1 : kExactSlowdown;
  const StageCycles stage{.tensor = steps * schedule.tokens * cycles.token * slowdown,
                          .instructions = steps * decode + geometry.tile_entries * cycles.entry + cycles.stage};
  return predict_parts(*problem.device, schedule, geometry, stage, static_cast<double>(layout.bytes), cycles.parts);
}

}  // namespace bitmill::plan
