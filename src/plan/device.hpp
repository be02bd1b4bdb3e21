// What the planner knows about a GPU: plain data, read from the driver or taken from a list.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bitmill::plan {

constexpr int kSchedulers = 4;          // per SM, each with a quarter of the registers
constexpr int kRegistersPerLane = 512;  // of one scheduler
constexpr int kMaxCluster = 16;

struct Device {
  std::string name;
  int capability = 0;   // 10 * major + minor
  int code_target = 0;  // what the running code was compiled for; older PTX has only the older features
  int sm_count = 0;
  int shared_per_block = 0, shared_per_sm = 0;  // bytes
  int threads_per_sm = 0, blocks_per_sm = 0;
  double clock_ghz = 0;
  double memory_gb_per_s = 0;  // the data sheet's figure
  int64_t l2_bytes = 0, memory_bytes = 0;
  bool has_wgmma = false;  // the code is SM90a's, and so has wgmma
  std::string product{};   // what its driver calls a GPU from the list
  int max_cluster = 8;     // blocks, where there are clusters. A MIG slice may allow fewer

  [[nodiscard]] bool has_bulk_copies() const { return code_target >= 90; }
  [[nodiscard]] bool has_clusters() const { return code_target >= 90; }
  [[nodiscard]] bool has_dependent_launch() const { return code_target >= 90; }

  // The rate of one SM's tensor cores on 16-bit operands, by the data sheets. FP8 doubles it, and GeForce cards have
  // half.
  [[nodiscard]] double flops_per_cycle() const {
    if (capability == 80) return 2048;
    if (capability == 90) return 4096;
    return capability / 10 == 10 ? 8192 : 1024;
  }

  // A cluster lies within one group of SMs, and groups have odd sizes. The share that clusters of more than two blocks
  // can use is an H100's, 120 of 132, and stands in for the others'.
  [[nodiscard]] int usable_sms(int cluster) const {
    return has_clusters() && cluster > 2 ? sm_count * 10 / 11 : sm_count;
  }

  // How many clusters of this size run side by side. An H100's groups stand in for the others' here too.
  [[nodiscard]] int clusters_at_once(int cluster, int blocks_per_sm) const;
};

// "h100" and the like, in any letter case. The result lives as long as the process.
const Device& named_device(std::string_view name);

// Where a driver reports a clock as 0, that of the most similar GPU from the list stands in.
Device with_usual_clocks(Device device);

// The entry of BITMILL_CUDA_ARCHITECTURES that suits a GPU best, such as "90a-real".
std::string architecture_for(int capability);

// If a build for these architectures, as in "80-real,80-virtual", has no machine code for the GPU: what that costs, and
// the fix. Otherwise "".
std::string warning_about(const Device& device, std::string_view architectures);

}  // namespace bitmill::plan
