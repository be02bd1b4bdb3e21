#include "plan/device.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "base/error.hpp"

namespace bitmill::plan {
namespace {

constexpr int64_t kMiB = 1 << 20;
constexpr int64_t kGiB = 1 << 30;

const std::vector<Device>& named_devices() {
  // From the data sheets. Columns as in Device; a block gets 1 KB less shared memory than its SM has.
  static const std::vector<Device> devices = {
      {"a100", 80, 80, 108, 163 * 1024, 164 * 1024, 2048, 32, 1.41, 2039, 40 * kMiB, 80 * kGiB, false,
       "NVIDIA A100-SXM4-80GB"},
      {"l40s", 89, 89, 142, 99 * 1024, 100 * 1024, 1536, 24, 2.52, 864, 96 * kMiB, 48 * kGiB, false, "NVIDIA L40S"},
      {"rtx4090", 89, 89, 128, 99 * 1024, 100 * 1024, 1536, 24, 2.52, 1008, 72 * kMiB, 24 * kGiB, false,
       "NVIDIA GeForce RTX 4090"},
      {"h100", 90, 90, 132, 227 * 1024, 228 * 1024, 2048, 32, 1.98, 3352, 50 * kMiB, 80 * kGiB, true,
       "NVIDIA H100 80GB HBM3"},
      {"h200", 90, 90, 132, 227 * 1024, 228 * 1024, 2048, 32, 1.98, 4814, 60 * kMiB, 141 * kGiB, true, "NVIDIA H200"},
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
