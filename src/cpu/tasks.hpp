// How the CPU's operations cut their work into tasks for the threads.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/integers.hpp"
#include "base/threads.hpp"

namespace bitmill::cpu {

constexpr int64_t kSlabValues = 1 << 22;    // of x, converted at a time
constexpr int64_t kTaskProducts = 1 << 19;  // fewer than these are not worth waking a thread for
constexpr int64_t kTaskValues = 1 << 15;    // the same for converting x

// Runs body(0) to body(count - 1), `grain` to a task.
template <class Body>
void for_each_index(int64_t count, int64_t grain, const Body& body) {
  parallel_for(cdiv(count, grain), [&](int64_t task) {
    for (int64_t index = task * grain; index < std::min(count, (task + 1) * grain); ++index) body(index);
  });
}

}  // namespace bitmill::cpu
