// Timing on the CPU, by a steady clock.
#pragma once

#include <memory>

#include "base/timer.hpp"

namespace bitmill::tune {

std::unique_ptr<Timer> make_cpu_timer();

}  // namespace bitmill::tune
