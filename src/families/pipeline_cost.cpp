#include "families/pipeline_cost.hpp"

#include <algorithm>
#include <cmath>

namespace bitmill::families {

Cost predict_pipeline(const Device& device, const Candidate& candidate, const StageCycles& stage, double weight_bytes,
                      const PipelineCoefficients& cycles) {
  const Schedule& schedule = candidate.schedule;
  const Geometry& geometry = candidate.geometry;
  const int rows = geometry.swap_ab ? schedule.tokens : schedule.rows;  // as the kernel sees them
  const int tokens = geometry.swap_ab ? schedule.rows : schedule.tokens;
  const int multicast = schedule.pair == 1 ? 1 : 0;
  const double tiles = std::ceil(geometry.sm_share);  // on the busiest SM
  const double resident = std::min<double>(tiles, geometry.blocks_per_sm);
  const double warpgroups = rows / double{kernels::kWarpgroupRows};
  const double one_warp = stage.instructions * cycles.delay + (stage.waits_for_acc ? stage.tensor : 0);
  const double busy = soft_max(warpgroups * soft_max(stage.tensor, stage.instructions, cycles.step_overlap),
                               one_warp / resident, cycles.step_overlap);
  const double idle = 1 - std::min(static_cast<double>(geometry.blocks) / device.sm_count, 1.0);
  const double l2_bytes = geometry.stage_bytes - multicast * tokens * ptx::kTmaRowBytes / 2.0;
  const double feed = stage.missing_rows * cycles.missing_row + geometry.stage_bytes * cycles.stage_byte +
                      l2_bytes * (1 - idle) * cycles.l2_byte + cycles.stage_trip / (geometry.stages - 1) / resident;
  const double loop = tiles * geometry.steps * soft_max(busy, feed, cycles.step_overlap);

  const double elements = schedule.rows * schedule.tokens;
  const double split =
      schedule.k_blocks > 1 ? cycles.cluster + schedule.k_blocks * cycles.rank + elements * cycles.sent : 0;
  const double start = cycles.call + late_share(device, geometry.blocks, geometry.blocks_per_sm) * cycles.setup +
                       (geometry.token_blocks > 1 ? cycles.raster : 0) + multicast * cycles.multicast;
  const double output = cycles.output + (tiles - 1) * (geometry.buffers_epilogue ? cycles.buffered : cycles.output);
  const double fixed = start + tiles * (cycles.tile + split) + elements / schedule.k_blocks * output;
  const double rounds = std::ceil(tiles / resident) * geometry.steps / geometry.stages;
  const double early = std::min(1.0, 1 / rounds) * cycles.prefetched;
  const double memory = weight_bytes * (1 - early) / memory_bytes_per_cycle(device) * (1 + idle * cycles.idle_sms) +
                        rounds * cycles.memory_trip;
  const char* bound = memory > loop ? "memory" : "instructions";
  return {(fixed + soft_max(memory, loop, cycles.memory_overlap)) / device.clock_ghz * 1e-3,
          fixed > std::max(memory, loop) ? "latency" : bound};
}

}  // namespace bitmill::families
