// How a product is cut up among blocks and warps.
#pragma once

#include <string>
#include <string_view>

namespace bitmill::plan {

constexpr int kFree = -1;  // in a caller's schedule: the planner chooses
constexpr int kMaxKBlocks = 8;

// Of the first keys, only tile, k_split and k_blocks change the order of the sums, and so the bits of the result.
// A wgmma kernel has warp_rows=16, k_split=1, window=1 and resident=0.
struct Schedule {
  int tile = kFree;       // 1 for a wgmma kernel, 0 for one on mma.sync
  int tokens = kFree;     // per block
  int warp_rows = kFree;  // per warp
  int rows = kFree;       // per block
  int k_split = kFree;    // warps along K
  int k_blocks = kFree;   // blocks along K (split-K)
  int prefetch = kFree;   // k-steps of weights that a warp loads ahead of the one that it multiplies
  int window = kFree;     // k-steps that a warp multiplies in each stage of x
  int resident = kFree;   // the most blocks that share an SM; 0 is as many as fit

  // These choose a route. Text leaves them out where they are 0, so text with all the keys above means that.
  int pair = kFree;      // 1: 2-CTA multicast, in which two blocks of a W8A8 wgmma kernel share their loads
  int fp8 = kFree;       // 1: matmul's FP8 or INT8 activations meet the packed weight on 8-bit tensor cores
  int cublaslt = kFree;  // 1: cuBLASLt multiplies, and no other key applies
  int body = kFree;      // the other keys are for this many tokens, and the planner chooses for the remainder

  // Whether it asks for nothing, though it may rule out routes.
  [[nodiscard]] bool is_open() const;
  bool operator==(const Schedule&) const = default;
};

// "rows=64,k_split=4": any subset of the fields, each checked against its own range.
Schedule parse_schedule(std::string_view text);
inline Schedule parse_schedule(const char* text) {
  return text != nullptr ? parse_schedule(std::string_view(text)) : Schedule{};
}

// Counts the keys in which two candidates' schedules differ.
int differing_keys(const Schedule& first, const Schedule& second);

// Spells the keys that are not free.
std::string to_text(const Schedule& schedule);

}  // namespace bitmill::plan
