// The suite's targets in the executable that is linked with the emulator.
#include "emulated/devices.hpp"
#include "support/target.hpp"

namespace bitmill::tests {

std::vector<Target> all_targets() {
  std::vector<Target> targets;
  targets.reserve(emulator::kDevices.size());
  for (const char* name : emulator::kDevices) targets.push_back({name, static_cast<int>(targets.size()), true});
  return targets;
}

}  // namespace bitmill::tests
