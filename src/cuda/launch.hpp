// A kernel launch as plain data.
#pragma once

#include <bitmill/bitmill.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <utility>

#include "device/ptx/types.hpp"
#include "device/specs.hpp"

namespace bitmill::kernels {

struct Kernel {
  Compiled* code = nullptr;  // null for a call into a library
  std::string name{};
  int registers = 0;              // the compiler's cap per thread
  bool trades_registers = false;  // among its warpgroups, so that it must have exactly that many
};

// The spec is one of kSpecs.
template <class Spec>
Kernel kernel_of(const Spec& spec, std::string name, int registers, bool trades_registers = false) {
  const size_t index = std::ranges::find(kSpecs<Spec>, spec) - kSpecs<Spec>.begin();
  return {&compiled<Spec>.at(index), std::move(name), registers, trades_registers};
}

// All that a plan fixes.
struct Launch {
  Kernel kernel{};
  std::array<uint32_t, 3> grid{1, 1, 1}, block{1, 1, 1};
  uint32_t cluster_y = 1;  // blocks per cluster, along the grid's y
  uint32_t shared_bytes = 0;
};

// All that a call adds.
struct Arguments {
  void* params = nullptr;            // the kernel's one argument
  std::span<ptx::TensorMap> maps{};  // those within it, which the launch encodes in place
  bool pdl = false;                  // it may start before the stream's previous kernel has ended
  // What the kernel promises, for the emulator to check: it reads only these until it has waited for that kernel,
  // unless it overlaps it.
  std::span<const std::byte> weight{};
  std::span<const bitmill_matrix> settled{};
  bool overlaps = false;
};

}  // namespace bitmill::kernels
