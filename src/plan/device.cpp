#include "plan/device.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/words.hpp"

namespace bitmill::plan {
namespace {

constexpr int64_t kMiB = 1 << 20;
constexpr int64_t kGiB = 1 << 30;

const std::vector<Device>& named_devices() {
  // From the data sheets. Columns as in Device; a block gets 1 KB less shared memory than its SM has.
  // Never destroyed: calls may come from exit handlers.
  static const auto& devices = *new std::vector<Device>{
      {"a100", 80, 80, 108, 163 * 1024, 164 * 1024, 2048, 32, 1.41, 2039, 40 * kMiB, 80 * kGiB, false,
       "NVIDIA A100-SXM4-80GB"},
      {"l40s", 89, 89, 142, 99 * 1024, 100 * 1024, 1536, 24, 2.52, 864, 96 * kMiB, 48 * kGiB, false, "NVIDIA L40S"},
      {"rtx4090", 89, 89, 128, 99 * 1024, 100 * 1024, 1536, 24, 2.52, 1008, 72 * kMiB, 24 * kGiB, false,
       "NVIDIA GeForce RTX 4090"},
      {"h100", 90, 90, 132, 227 * 1024, 228 * 1024, 2048, 32, 1.98, 3352, 50 * kMiB, 80 * kGiB, true,
       "NVIDIA H100 80GB HBM3", kMaxCluster},
      {"h200", 90, 90, 132, 227 * 1024, 228 * 1024, 2048, 32, 1.98, 4814, 60 * kMiB, 141 * kGiB, true, "NVIDIA H200",
       kMaxCluster},
      {"b200", 100, 100, 148, 227 * 1024, 228 * 1024, 2048, 32, 1.97, 7672, 126 * kMiB, 180 * kGiB, false,
       "NVIDIA B200"},
      {"rtx5090", 120, 120, 170, 99 * 1024, 100 * 1024, 1536, 24, 2.41, 1792, 96 * kMiB, 32 * kGiB, false,
       "NVIDIA GeForce RTX 5090"},
      {"gb10", 121, 120, 48, 99 * 1024, 100 * 1024, 1536, 24, 2.42, 273, 24 * kMiB, 128 * kGiB, false, "NVIDIA GB10"},
  };
  return devices;
}

}  // namespace

int Device::clusters_at_once(int cluster, int blocks_per_sm) const {
  if (cluster <= 2) return sm_count * blocks_per_sm / cluster;
  // An H100's groups of SMs, as cudaOccupancyMaxActiveClusters implies them. Its other 8 SMs take no larger cluster.
  constexpr std::array kGroups = {18, 18, 16, 16, 16, 16, 16, 8};
  constexpr int kSms = 132;
  int clusters = 0;
  for (const int sms : kGroups) clusters += sms * blocks_per_sm / cluster;
  return clusters * sm_count / kSms;
}

Device with_usual_clocks(Device device) {
  const Device& usual = *std::ranges::min_element(named_devices(), {}, [&](const Device& each) {
    return std::pair(std::abs(each.capability - device.capability), std::abs(each.sm_count - device.sm_count));
  });
  if (device.clock_ghz <= 0) device.clock_ghz = usual.clock_ghz;
  if (device.memory_gb_per_s <= 0) device.memory_gb_per_s = usual.memory_gb_per_s * device.sm_count / usual.sm_count;
  return device;
}

std::string architecture_for(int capability) { return text(capability, capability == 90 ? "a" : "", "-real"); }

std::string warning_about(const Device& device, std::string_view architectures) {
  bool has_code = false;
  for (const std::string_view entry : split(architectures, ',')) {
    int target = 0;
    std::from_chars(entry.data(), entry.data() + entry.size(), target);
    has_code |= !entry.ends_with("-virtual") && target / 10 == device.capability / 10 && target <= device.capability;
  }
  if (has_code) return "";
  return text(
      "this build has no machine code for SM", device.capability,
      ", so the driver compiles PTX when a kernel is first loaded, which takes minutes and gives slower kernels; "
      "rebuild with -DBITMILL_CUDA_ARCHITECTURES=",
      architecture_for(device.capability));
}

const Device& named_device(std::string_view name) {
  std::string known;
  for (const Device& device : named_devices()) {
    const auto same = [](char wanted, unsigned char given) { return wanted == std::tolower(given); };
    if (std::ranges::equal(device.name, name, same)) return device;
    known += device.name + ", ";
  }
  reject("device is \"", name, "\"; use one of ", known, "or cuda:N for a GPU of this machine");
}

}  // namespace bitmill::plan
