// How many cores the process may use.
#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>
#include <thread>

#include "base/integers.hpp"
#include "base/threads.hpp"

namespace bitmill {
namespace {

constexpr int64_t kNoLimit = std::numeric_limits<int>::max();

int64_t affinity_cores() {
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof(mask), &mask) == 0) return CPU_COUNT(&mask);
  return std::thread::hardware_concurrency();  // too many for a cpu_set_t
}

// A missing file, and the words for "no limit" ("max" and -1), leave the quota at 0 or less.
int64_t quota_cores(const std::string& group) {
  int64_t quota = 0;
  int64_t period = 0;
  if (std::ifstream version2{"/sys/fs/cgroup" + group + "/cpu.max"}) {
    version2 >> quota >> period;
  } else {
    std::ifstream("/sys/fs/cgroup/cpu" + group + "/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu" + group + "/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? cdiv(quota, period) : kNoLimit;
}

// The tightest quota of the process's cgroup and its ancestors.
int64_t cgroup_cores() {
  int64_t cores = quota_cores("");
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {  // "id:controllers:/path"
    const size_t path = line.find(":/");
    const bool has_quota = line.starts_with("0::") || line.find("cpu,") < path || line.find("cpu:") < path;
    if (path == std::string::npos || !has_quota) continue;
    for (std::string group = line.substr(path + 1); !group.empty(); group.resize(group.rfind('/'))) {
      cores = std::min(cores, quota_cores(group));
    }
  }
  return cores;
}

}  // namespace

int usable_cores() noexcept {
  const int64_t cores = std::max<int64_t>(affinity_cores(), 1);
  try {
    return static_cast<int>(std::min(cores, cgroup_cores()));
  } catch (const std::exception&) {
    return static_cast<int>(cores);
  }
}

}  // namespace bitmill
