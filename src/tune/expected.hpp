// The CPU's result, against which a schedule's is checked.
#pragma once

#include <bitmill/bitmill.h>

#include <cstdint>
#include <vector>

namespace bitmill::tune {

// The tokens of a check repeat, so that one small product on the CPU vouches for every element at any M. A prime shows
// a token in the wrong place of any tile.
constexpr int64_t kPeriod = 13;

class Expected {
 public:
  // `y` has one period's rows. An element may be off by `tolerance` times the sum of its own size and a typical one's:
  // rounding should stay well inside that, and one lost k-step should not.
  Expected(const bitmill_matrix& y, float tolerance);

  // `y` is contiguous, and on a GPU.
  [[nodiscard]] bool matches(const bitmill_matrix& y, void* stream) const;

 private:
  float tolerance_;
  std::vector<float> values_;
  float typical_;  // their root mean square
};

}  // namespace bitmill::tune
