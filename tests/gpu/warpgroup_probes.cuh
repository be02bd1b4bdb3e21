// The source of the probe of SM90a. It is compiled twice into one executable, so all of it has internal linkage.
#pragma once

#include "device/ptx/ptx.cuh"
#include "gpu/warpgroup_probes.hpp"

namespace bitmill::tests {
namespace {

using namespace ptx;

using ProbeSums = Array<float, kProbeTokens / 2>;

// Two batches, which between them cover the box's rows. multiply(sums, step) adds one quarter of those.
template <class Multiply>
BITMILL_DEVICE void probe_products(uint32_t* out, const Multiply& multiply) {
  ProbeSums sums;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kProbeTokens / 2; ++i) {
    sums[i] = static_cast<float>(i);
    pin(sums[i]);
  }
  BITMILL_UNROLL
  for (uint32_t step = 0; step < 4; step += 2) {
    warpgroup_fence();
    multiply(sums, step);
    multiply(sums, step + 1);
    warpgroup_commit();
    warpgroup_wait<1>();
  }
  warpgroup_wait<0>();
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kProbeTokens / 2; ++i) {
    pin(sums[i]);
    store_global(out + i, bits_of_float(sums[i]));
  }
}

BITMILL_DEVICE void probe_box(const WarpgroupProbeParams& p, Shared box, uint32_t thread) {
  uint32_t* out = p.out + thread * kWarpgroupProbeWords;
  Array<uint32_t, 4> a;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < 4; ++i) {
    a[i] = load_global(p.fragments + 4 * thread + i);
    pin(a[i]);
  }
  const uint32_t b = smem_operand(box) + (kProbeBoxRows - kProbeTokens) / 8 * 64;
  if (p.probe == WarpgroupProbe::wgmma_f16) {
    probe_products(out, [&](ProbeSums& sums, uint32_t step) { wgmma<F16, kProbeTokens>(sums, a, b + 2 * step); });
  } else if (p.probe == WarpgroupProbe::wgmma_bf16) {
    probe_products(out, [&](ProbeSums& sums, uint32_t step) { wgmma<Bf16, kProbeTokens>(sums, a, b + 2 * step); });
  } else if (p.probe == WarpgroupProbe::wgmma_8_bit) {
    probe_products(out, [&](ProbeSums& sums, uint32_t step) {
      wgmma_8_bit<kProbeTokens>(sums, smem_operand(box) + 2 * step, b + 2 * step, step != 0);
    });
  } else if (p.probe == WarpgroupProbe::wgmma_8_bit_in_registers) {
    probe_products(
        out, [&](ProbeSums& sums, uint32_t step) { wgmma_8_bit<kProbeTokens>(sums, a, b + 2 * step, step != 0); });
  } else {
    for (uint32_t i = 0; i < kWarpgroupProbeWords; ++i) {
      store_global(out + i, load_shared<uint32_t>(box + (thread * kWarpgroupProbeWords + i) * sizeof(uint32_t)));
    }
  }
}

// One thread of each block calls this.
BITMILL_DEVICE void start_copy(const WarpgroupProbeParams& p, Shared box, Shared full, Shared ready) {
  mbarrier_arrive_expecting(full, kProbeBoxRows * kTmaRowBytes);
  if (p.probe == WarpgroupProbe::tma_load_once) return tma_load_once(box, p.map, p.byte, p.row, full);
  if (p.probe != WarpgroupProbe::tma_load_multicast) return tma_load(box, p.map, p.byte, p.row, full);
  if (block_index().y == 0) return mbarrier_arrive_in_block(1, ready);
  mbarrier_wait(ready, 0);
  tma_load_multicast(box, p.map, p.byte, p.row, full);
}

// The bound gives each thread kWarpgroupProbeRegisters.
BITMILL_WARPGROUP_KERNEL(65536 / kWarpgroupProbeRegisters)
void warpgroup_probe_kernel(const BITMILL_GRID_CONSTANT WarpgroupProbeParams p) {
  if constexpr (kHasWgmma) {
    const uint32_t thread = thread_index().x;
    const Shared full = shared_start(), ready = full + sizeof(uint64_t);
    const Shared box = (full / kTmaAlignment + 1) * kTmaAlignment;
    if (thread == 0) {
      prefetch_map(p.map);
      mbarrier_init(full, 1);
      mbarrier_init(ready, 1);
      fence_mbarrier_init();
    }
    cluster_arrive_relaxed();
    cluster_wait();
    sync_block();
    wait_for_previous_kernel();
    if (warp_uniform(thread / kWarpgroupThreads) == 0) {
      release_registers<kWarpgroupProbeRegisters - 64>();
      if (thread == 0) start_copy(p, box, full, ready);
    } else {
      claim_registers<kWarpgroupProbeRegisters + 64>();
      mbarrier_wait(full, 0);
      if (block_index().y == 0) probe_box(p, box, thread - kWarpgroupThreads);
    }
  }
}

}  // namespace
}  // namespace bitmill::tests
