// All that the tuner asks of a device, for one subject. A GPU's is in gpu_arena.cpp.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bitmill::tune {

inline constexpr const char* kCublaslt = "cublaslt=1";  // as a schedule

struct Entrant {
  int64_t m;
  std::string schedule;
};

struct Effort {
  int rounds;
  double chain_us;  // as in bitmill_arm
  bool conditions;  // the entrants first run untimed, until the clocks have settled to their load
};

// Microseconds per call in each round. Empty for an entrant that cannot run.
using Times = std::vector<double>;

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  virtual ~Arena() = default;

  // On cold weights, in a new random order for each round.
  virtual std::vector<Times> time(const std::vector<Entrant>& entrants, const Effort& effort) = 0;

  // Whether every element of its result agrees with the reference.
  virtual bool is_right(const Entrant& entrant) = 0;

  // A steady clock.
  [[nodiscard]] virtual double seconds() const = 0;
};

}  // namespace bitmill::tune
