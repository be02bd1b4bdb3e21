// What a schedule comes to on a problem: its kernel, grid and memory, and whether the GPU can run it.
#pragma once

#include <string>

#include "device/pipeline/params.hpp"
#include "families/stream/params.hpp"
#include "plan/problem.hpp"

namespace bitmill::plan {

// Splitting K over blocks only pays while there are few outputs, so more workspace than this is never of use.
constexpr size_t kMaxWorkspaceBytes = size_t{8} << 20;

constexpr int kSchedulers = 4;          // per SM, each with a quarter of the registers
constexpr int kRegistersPerLane = 512;  // of one scheduler

struct Geometry {
  int kernel = 0;
  int row_warps = 0, threads = 0;
  int64_t row_blocks = 0, token_blocks = 0, blocks = 0;
  int steps = 0;         // tiles along K for the busiest warp
  int slots = 0;         // per ring: no more than there are steps
  int window_steps = 0;  // likewise
  int tile_entries = 0;
  kernels::SharedPlan shared{};  // of a stream kernel
  kernels::TileWork work{};      // of a tile kernel, with no tensors yet
  uint32_t shared_bytes = 0;
  uint32_t used_shared_bytes = 0;  // of a stream kernel, which `resident` makes ask for more
  int blocks_per_sm = 0;
  double sm_share = 0;  // blocks over the SMs that can take them
  size_t workspace_bytes = 0;
};

// Why a schedule cannot run, in the order of the checks.
enum class Obstacle : uint8_t {
  no_warpgroups,
  no_boxes,
  no_kernel,
  stream_knobs,
  rows,
  threads,
  k_blocks,
  pair,
  parts,
  workspace_limit,
  workspace,
  shared_memory,
  none
};

// `decoder` is the weight's line in the kernel table. Fills `geometry` as far as the first obstacle.
Obstacle lay_out(const Problem& problem, int decoder, const Schedule& schedule, Geometry& geometry);

// The cause and the mend, as the end of a sentence.
std::string describe(Obstacle obstacle, const Problem& problem, const Schedule& schedule, const Geometry& geometry);

// How many blocks with this much shared memory fit an SM.
int blocks_in_shared_memory(const Device& device, uint32_t shared_bytes);

int most_entries_per_tile(const Layout& layout);

// The most that any schedule takes for up to `max_m` tokens.
size_t most_workspace(const Layout& layout, const Device& device, int64_t max_m);

}  // namespace bitmill::plan
