// Timing on a GPU. A build links one implementation: CUDA's (timing.cpp) or none (absent_timing.cpp).
#pragma once

#include <memory>

#include "base/timer.hpp"

namespace bitmill::gpu {

// `device` is the calling thread's current device for as long as the timer lives.
std::unique_ptr<Timer> make_timer(int device);

}  // namespace bitmill::gpu
