// All that the tuner asks of a device, for one block of products.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "select/settings.hpp"

namespace bitmill::tune {

inline constexpr const char* kCublaslt = "cublaslt=1";  // as a schedule

struct Trial {
  int64_t m;
  std::string schedule;
};

struct Effort {
  int rounds;
  double chain_us;  // as in bitmill_arm
  bool conditions;  // the trials first run untimed, until the clocks have settled to their load
};

// Microseconds per call in each round. Empty for a trial that cannot run.
using Times = std::vector<double>;

class Trials {
 public:
  Trials() = default;
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;
  virtual ~Trials() = default;

  // Later trials are of this product. The others run before and after it as `others` routes them, or not at all if that
  // is null.
  virtual void focus(size_t product, const select::Settings* others) = 0;

  // Times them on cold weights, in a new random order for each round.
  virtual std::vector<Times> time(const std::vector<Trial>& trials, const Effort& effort) = 0;

  // Whether every element of its result agrees with the reference.
  virtual bool is_right(const Trial& trial) = 0;
};

// For the products of a block, at the largest M. Their weights are made here, of random values.
std::unique_ptr<Trials> make_gpu_trials(int device, const std::vector<plan::Problem>& largest, bool pdl);

}  // namespace bitmill::tune
