// Small kernels that between them use every instruction of the PTX layer but SM90a's, compiled for the GPU and for the
// emulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace bitmill::tests {

enum class Probe : uint8_t {
  bits,
  e4m3,
  f16,
  bf16,
  mma_f16,
  mma_bf16,
  threads,
  copies,
  arrivals,
  matrices,
  cluster,
  moved_floats
};

// Each thread reads up to kProbeWords words of input, and writes up to as many.
constexpr uint32_t kProbeWords = 12;
constexpr uint32_t kProbeSharedBytes = 8192;
constexpr uint32_t kProbeBlockThreads = 128;  // 32 by 2 by 2

// The grid is this many by 2 by 2 blocks. Blocks are paired along y in the cluster's probe.
constexpr uint32_t probe_grid_x(size_t words) { return words / kProbeWords / kProbeBlockThreads / 4; }

using Words = std::vector<uint32_t>;

Words probe_gpu(Probe probe, const Words& in);
Words probe_twin(Probe probe, const Words& in, bool has_sm90);

}  // namespace bitmill::tests
