// The suite's targets in the executable that is linked with the real library.
#include "support/target.hpp"
#include "support/tensor.hpp"

namespace bitmill::tests {

std::vector<Target> all_targets() { return {{"cpu", BITMILL_CPU}, {"gpu", kGpu}}; }

}  // namespace bitmill::tests
