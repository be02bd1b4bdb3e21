// timing.hpp in a build without CUDA.
#include "base/error.hpp"
#include "cuda/timing.hpp"

namespace bitmill::gpu {

std::unique_ptr<Timer> make_timer(int device) {
  fail(BITMILL_NO_DEVICE, "this build of bitmill cannot time cuda:", device, "; rebuild it with nvcc on PATH");
}

}  // namespace bitmill::gpu
