// Who runs an item of a pass: a host thread here, or some lanes of a warp in steps/packing.cu.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

namespace bitmill::packing {

// What is wrong with a value. Of several in one row, the first in this order is named.
enum class Flaw : uint8_t {
  dense_not_finite,
  scale_overflows,
  bad_code,
  scale_not_finite,
  scale_inexact,
  zero_not_finite,
  zero_out_of_range,
  zero_inexact,
  shifted_zero_inexact,
  zero_not_middle,
  zero_ambiguous,
  global_scale_not_finite,
  global_divisor_not_finite,
  two_globals,
  bad_divisor,
  factors_differ,
};

struct Fault {
  uint32_t row;  // of the weight
  Flaw flaw;
  uint32_t index;  // of the column, the group or the piece
  double value = 0;

  auto operator<=>(const Fault&) const = default;
};

// A pass has bands of items, which may run in any order. A GPU gives each item a team of `lanes`, a power of two.
struct Extent {
  uint32_t bands, items;
  uint32_t lanes = 1;
};

// The team for an item of so many steps.
constexpr uint32_t lanes_for(uint32_t steps) {
  constexpr uint32_t kLeastSteps = 4, kMostLanes = 32;
  uint32_t lanes = 1;
  while (lanes < kMostLanes && 2 * lanes * kLeastSteps <= steps) lanes *= 2;
  return lanes;
}

struct HostWorker {
  static constexpr uint32_t lane = 0, lanes = 1;

  // Of the values of the team's lanes. On a GPU, a whole warp must call together.
  static int64_t largest(int64_t value) { return value; }

  // Whether one load can take so many bytes from there.
  static bool can_load(const void* /*from*/, size_t /*bytes*/) { return true; }

  template <class T>
  static T load(const void* from) {
    T value;
    std::memcpy(static_cast<void*>(&value), from, sizeof(T));
    return value;
  }

  template <class T>
  static void store(void* to, const T& value) {
    std::memcpy(to, &value, sizeof(T));
  }

  void report(const Fault& fault) {
    if (!first || fault < *first) first = fault;
  }

  std::optional<Fault> first;
};

}  // namespace bitmill::packing
