// Rounds of a timer's chains, and what is read from their times.
#pragma once

#include <vector>

#include "base/timer.hpp"

namespace bitmill::tune {

// Each of the timer's `chains` once a round, in a new random order. Returns each one's microseconds, round by round.
// With `conditions`, they first run untimed until the clocks have settled to their load.
std::vector<std::vector<double>> run_rounds(Timer& timer, size_t chains, int rounds, bool conditions);

double quantile(std::vector<double> values, double fraction);

}  // namespace bitmill::tune
