// Seeded random choices, the same with every standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

#include "support/settings.hpp"

namespace bitmill::tests {

class Random {
 public:
  explicit Random(uint64_t stream = 0) : engine_((seed() << 32) + stream) {}

  uint64_t bits() { return engine_(); }
  int64_t integer(int64_t least, int64_t most) { return least + static_cast<int64_t>(bits() % (most - least + 1)); }
  double real(double least, double most) { return least + (most - least) * static_cast<double>(bits()) * 0x1p-64; }
  bool one_in(int count) { return integer(1, count) == 1; }

  template <class Choices>
  auto pick(const Choices& choices) {
    return std::data(choices)[integer(0, std::ssize(choices) - 1)];
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return pick<std::initializer_list<T>>(choices);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace bitmill::tests
