// Runs a kernel that was compiled against the emulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "device/ptx/types.hpp"

namespace bitmill::emulator {

struct Range {
  const void* start = nullptr;
  size_t bytes = 0;

  [[nodiscard]] bool holds(const void* address, size_t count) const {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start);
    return offset <= bytes && count <= bytes - offset;
  }
};

struct Job {
  std::string name;
  std::function<void()> kernel;  // what each thread runs
  ptx::Index grid{1, 1, 1}, block{32, 1, 1};
  uint32_t cluster_y = 1;
  uint32_t shared_bytes = 0;
  uint32_t registers = 64;  // of each thread, at its start
  bool has_sm90 = true, has_wgmma = true;
  std::vector<Range> memory{};   // all global memory
  std::vector<Range> early{};    // what may be read before the dependency wait
  bool* waited = nullptr;        // if given, the kernel need not wait first, and this records that a thread did
  bool has_short_tiles = false;  // so a wgmma may read rows that were never written, which count as NaN
  uint64_t seed = 0;             // of the order in which blocks, warps and lanes run
};

// Throws a Failure that describes the first fault.
void run(const Job& job);

}  // namespace bitmill::emulator
