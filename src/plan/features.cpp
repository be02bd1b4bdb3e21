// What the learned correction sees of a candidate. A change here needs the network trained again.
#include <algorithm>
#include <cmath>

#include "base/integers.hpp"
#include "plan/correction.hpp"

namespace bitmill::plan {
namespace {

float flag(bool value) { return value ? 1.0F : 0.0F; }

template <class T>
float log_of(T value) {
  return std::log2(static_cast<float>(value));
}

template <class A, class B>
float ratio(A part, B whole) {
  return static_cast<float>(part) / static_cast<float>(whole);
}

}  // namespace

Features features(const Problem& problem, const Candidate& candidate) {
  constexpr int kWarpLanes = 32, kWarpgroupRows = 64;
  const Device& device = *problem.device;
  const Layout& layout = problem.layout();
  const Schedule& schedule = candidate.schedule;
  const Geometry& geometry = candidate.geometry;
  const double memory_us = static_cast<double>(layout.bytes) / memory_bytes_per_cycle(device) / device.clock_ghz * 1e-3;
  const double share = geometry.sm_share > 0 ? geometry.sm_share : ratio(geometry.blocks, device.sm_count);
  const double most = std::ceil(share), resident = std::min<double>(most, geometry.blocks_per_sm);
  const int64_t token_blocks = cdiv(problem.m, schedule.tokens);
  const int steps = std::max(geometry.steps, 1), stages = std::max(geometry.stages, 1);
  const bool persistent = candidate.family->persistent, is_w8a8 = problem.operation == Operation::scaled_mm;
  const double clusters = static_cast<double>(geometry.blocks) / schedule.k_blocks;
  const double layers = clusters / std::max(device.clusters_at_once(schedule.k_blocks, 1), 1);  // of one to an SM
  const double room = clusters / std::max(device.clusters_at_once(schedule.k_blocks, geometry.blocks_per_sm), 1);
  return {flag(persistent),
          flag(is_w8a8),
          flag(is_w8a8 && persistent),
          flag(code_bits(layout.format.codes) == 4),
          flag(layout.format.codes == Codes::e2m1),
          flag(is_w8a8 && problem.options.a8 == A8::grouped),
          flag(is_w8a8 && problem.options.a8 == A8::fast),
          log_of(1 + (layout.group < layout.k ? scale_blocks_per_tile(layout) * layout.scale_block_bytes : 0)),
          log_of(problem.m),
          log_of(layout.n),
          log_of(layout.k + 1),
          flag(layout.k % kBlockSide != 0),
          log_of(candidate.cost.us),
          ratio(memory_us, candidate.cost.us),
          log_of(schedule.tokens),
          log_of(token_blocks),
          ratio(problem.m, token_blocks * schedule.tokens),
          flag(schedule.warp_rows > kTileRows),
          log_of(schedule.rows),
          log_of(schedule.k_split),
          log_of(schedule.k_blocks),
          flag(schedule.k_blocks > 1),
          flag(schedule.resident > 0),
          flag(schedule.pair == 1),
          flag(geometry.swap_ab && schedule.tokens != schedule.rows),
          flag(geometry.buffers_epilogue),
          log_of(steps),
          log_of(stages),
          ratio(stages, steps),
          log_of(cdiv(steps, geometry.x_steps > 0 ? geometry.x_steps : steps)),
          ratio(layout.k_tiles, int64_t{steps} * schedule.k_split * schedule.k_blocks),
          log_of(geometry.threads * resident),
          ratio(geometry.shared_bytes * resident, device.shared_per_sm),
          log_of(geometry.blocks_per_sm),
          log_of(share),
          ratio(share, most),
          log_of(resident),
          flag(most > resident),
          static_cast<float>(late_share(device, geometry.blocks, geometry.blocks_per_sm)),
          ratio(std::min(geometry.blocks_per_sm - resident, resident), resident),
          ratio(layers, std::ceil(layers)),
          log_of(std::ceil(layers)),
          flag(room <= 0.5),  // the next call's clusters all fit beside these
          flag(room > 1),
          flag(schedule.k_blocks > 2),
          flag(schedule.rows <= kWarpgroupRows),
          ratio(layout.n, round_up(layout.n, int64_t{schedule.rows})),
          flag(geometry.threads % (kSchedulers * kWarpLanes) != 0)};
}

}  // namespace bitmill::plan
