// What the learned correction sees of a plan. A change here needs the network trained again.
#include <algorithm>
#include <cmath>

#include "base/integers.hpp"
#include "plan/correction.hpp"

namespace bitmill::plan {
namespace {

// What matmul's and scaled_mm's problems have in common, and what sets them apart.
struct Product {
  const Device& device;
  int64_t m, n, k, k_tiles;
  double bytes;
  bool is_w8a8 = false, is_4_bit = false, is_fp4 = false, block_scales = false, fast_accumulation = false;
  int entry_bytes = 0;  // of a tile's scales and zero points
};

float flag(bool value) { return value ? 1.0F : 0.0F; }

template <class T>
float log_of(T value) {
  return std::log2(static_cast<float>(value));
}

template <class A, class B>
float ratio(A part, B whole) {
  return static_cast<float>(part) / static_cast<float>(whole);
}

Features features(const Product& product, const Plan& plan) {
  const Device& device = product.device;
  const Schedule& schedule = plan.schedule;
  const Geometry& geometry = plan.geometry;
  const double memory_us = product.bytes / memory_bytes_per_cycle(device) / device.clock_ghz * 1e-3;
  const double share = geometry.sm_share > 0 ? geometry.sm_share : ratio(geometry.blocks, device.sm_count);
  const double most = std::ceil(share), resident = std::min<double>(most, geometry.blocks_per_sm);
  const int64_t token_blocks = cdiv(product.m, schedule.tokens);
  const int steps = std::max(geometry.steps, 1), slots = std::max(geometry.slots, 1);
  const bool is_tile = schedule.tile == 1;
  const double clusters = static_cast<double>(geometry.blocks) / schedule.k_blocks;
  const double layers = clusters / std::max(device.clusters_at_once(schedule.k_blocks, 1), 1);  // of one to an SM
  const double room = clusters / std::max(device.clusters_at_once(schedule.k_blocks, geometry.blocks_per_sm), 1);
  return {flag(is_tile),
          flag(product.is_w8a8),
          flag(product.is_w8a8 && is_tile),
          flag(product.is_4_bit),
          flag(product.is_fp4),
          flag(product.block_scales),
          flag(product.fast_accumulation),
          log_of(1 + product.entry_bytes),
          log_of(product.m),
          log_of(product.n),
          log_of(product.k + 1),
          flag(product.k % kernels::kStageCols != 0),
          log_of(plan.cost.us),
          ratio(memory_us, plan.cost.us),
          log_of(schedule.tokens),
          log_of(token_blocks),
          ratio(product.m, token_blocks * schedule.tokens),
          flag(schedule.warp_rows > kTileRows),
          log_of(schedule.rows),
          log_of(schedule.k_split),
          log_of(schedule.k_blocks),
          flag(schedule.k_blocks > 1),
          flag(schedule.resident > 0),
          flag(schedule.pair == 1),
          flag(is_tile && static_cast<int>(geometry.work.rows) != schedule.rows),  // the tokens are its rows
          flag(geometry.work.image_pitch != 0),
          log_of(steps),
          log_of(slots),
          ratio(slots, steps),
          log_of(cdiv(steps, geometry.window_steps > 0 ? geometry.window_steps : steps)),
          ratio(product.k_tiles, int64_t{steps} * schedule.k_split * schedule.k_blocks),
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
          flag(schedule.rows <= static_cast<int>(kernels::kWarpgroupRows)),
          ratio(product.n, round_up(product.n, int64_t{schedule.rows})),
          flag(geometry.threads % (kSchedulers * kernels::kWarpLanes) != 0)};
}

}  // namespace

Features features(const Problem& problem, const Plan& plan) {
  const Layout& layout = problem.layout;
  return features({.device = *problem.device,
                   .m = problem.m,
                   .n = layout.n,
                   .k = layout.k,
                   .k_tiles = layout.k_tiles,
                   .bytes = static_cast<double>(layout.bytes),
                   .is_4_bit = code_bits(layout.format.codes) == 4,
                   .is_fp4 = layout.format.codes == Codes::e2m1,
                   .entry_bytes = layout.group < layout.k ? plan.geometry.tile_entries * layout.entry_bytes : 0},
                  plan);
}

Features features(const ScaledProblem& problem, const Plan& plan) {
  return features({.device = *problem.device,
                   .m = problem.m,
                   .n = problem.n,
                   .k = problem.k,
                   .k_tiles = cdiv(problem.k, kernels::kStageCols),
                   .bytes = static_cast<double>(problem.n) * static_cast<double>(problem.k),
                   .is_w8a8 = true,
                   .block_scales = problem.block_scales,
                   .fast_accumulation = problem.fast_accumulation && !problem.block_scales},
                  plan);
}

}  // namespace bitmill::plan
