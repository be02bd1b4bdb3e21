#include "gpu/probes.cuh"
#include "twin/run.hpp"

namespace bitmill::tests {

Words probe_twin(Probe probe, const Words& in, bool has_sm90) {
  Words out(in.size());
  const size_t bytes = in.size() * sizeof(uint32_t);
  twin::run({.name = "probe",
             .kernel = [&] { probe_kernel(probe, in.data(), out.data()); },
             .grid = {probe_grid_x(in.size()), 2, 2},
             .block = {32, 2, 2},
             .cluster_y = probe == Probe::cluster ? 2U : 1U,
             .shared_bytes = kProbeSharedBytes,
             .has_sm90 = has_sm90,
             .memory = {{in.data(), bytes}, {out.data(), bytes}}});
  return out;
}

}  // namespace bitmill::tests
