#include "emulator/run.hpp"
#include "gpu/probes.cuh"
#include "gpu/warpgroup_probes.cuh"

namespace bitmill::tests {

Words probe_twin(Probe probe, const Words& in, bool has_sm90) {
  Words out(in.size());
  const size_t bytes = in.size() * sizeof(uint32_t);
  emulator::run({.name = "probe",
                 .kernel = [&] { probe_kernel(probe, in.data(), out.data()); },
                 .grid = {probe_grid_x(in.size()), 2, 2},
                 .block = {32, 2, 2},
                 .cluster_y = probe == Probe::cluster ? 2U : 1U,
                 .shared_bytes = kProbeSharedBytes,
                 .has_sm90 = has_sm90,
                 .memory = {{in.data(), bytes}, {out.data(), bytes}}});
  return out;
}

Words probe_twin(const WarpgroupCase& given) {
  Words out(kWarpgroupThreads * kWarpgroupProbeWords);
  const auto range = [](const Words& words) { return emulator::Range{words.data(), words.size() * sizeof(uint32_t)}; };
  const WarpgroupProbeParams params = params_of(given, given.matrix.data(), given.fragments.data(), out.data());
  emulator::run({.name = "warpgroup probe",
                 .kernel = [&] { warpgroup_probe_kernel(params); },
                 .grid = {1, probe_blocks(given.probe), 1},
                 .block = {2 * kWarpgroupThreads, 1, 1},
                 .cluster_y = probe_blocks(given.probe),
                 .shared_bytes = kWarpgroupProbeSharedBytes,
                 .registers = kWarpgroupProbeRegisters,
                 .memory = {range(given.matrix), range(given.fragments), range(out)}});
  return out;
}

}  // namespace bitmill::tests
