// A small kernel that uses the instructions of SM90a, compiled for the GPU and for the emulator.
//
// Its first warpgroup copies one box of a matrix. The second returns that box, or multiplies by its last 32 rows.
// For tma_load_multicast, one block of two copies and the other returns the box.
#pragma once

#include "device/ptx/types.hpp"
#include "gpu/probes.hpp"

namespace bitmill::tests {

enum class WarpgroupProbe : uint8_t {
  tma_load,
  tma_load_once,
  tma_load_multicast,
  wgmma_f16,
  wgmma_bf16,
  wgmma_8_bit,
  wgmma_8_bit_in_registers
};

constexpr uint32_t probe_blocks(WarpgroupProbe probe) { return probe == WarpgroupProbe::tma_load_multicast ? 2 : 1; }

constexpr uint32_t kProbeBoxRows = 64, kProbeTokens = 32;
constexpr uint32_t kWarpgroupThreads = 128;
constexpr uint32_t kWarpgroupProbeWords = 16;  // of output, for each thread of the second warpgroup
constexpr uint32_t kWarpgroupProbeRegisters = 128;
constexpr uint32_t kWarpgroupProbeSharedBytes = (kProbeBoxRows + 16) * ptx::kTmaRowBytes;

struct WarpgroupCase {
  WarpgroupProbe probe;
  Words matrix;
  uint32_t rows = kProbeBoxRows, row_bytes = ptx::kTmaRowBytes, pitch = ptx::kTmaRowBytes;
  uint32_t byte = 0, row = 0;                      // where the box starts
  Words fragments = Words(4 * kWarpgroupThreads);  // A, where it is in registers
};

struct WarpgroupProbeParams {
  ptx::TensorMap map;
  WarpgroupProbe probe;
  uint32_t byte, row;
  const uint32_t* fragments;
  uint32_t* out;
};

inline WarpgroupProbeParams params_of(const WarpgroupCase& given, const void* matrix, const void* fragments,
                                      void* out) {
  return {{matrix, given.rows, given.row_bytes, given.pitch, kProbeBoxRows},
          given.probe,
          given.byte,
          given.row,
          static_cast<const uint32_t*>(fragments),
          static_cast<uint32_t*>(out)};
}

Words probe_gpu(const WarpgroupCase& given);
Words probe_twin(const WarpgroupCase& given);

}  // namespace bitmill::tests
