// The suite's targets in the executable that is linked with the twin.
#include "posed/poses.hpp"
#include "support/target.hpp"

namespace bitmill::tests {

std::vector<Target> all_targets() {
  std::vector<Target> targets;
  targets.reserve(twin::kPoses.size());
  for (const char* pose : twin::kPoses) targets.push_back({pose, static_cast<int>(targets.size()), true});
  return targets;
}

}  // namespace bitmill::tests
