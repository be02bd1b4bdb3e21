// The environment variables that steer the tests.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

namespace bitmill::tests {

inline uint64_t number_setting(const char* name, uint64_t fallback) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? fallback : std::stoull(value);
}

inline uint64_t seed() { return number_setting("BITMILL_TEST_SEED", 1); }

inline uint64_t problem_count(uint64_t fallback) { return number_setting("BITMILL_TEST_PROBLEMS", fallback); }

// In a walk, each stream kernel runs one in this many of its candidate schedules, and any other kernel all of its own.
// 0 leaves a small sample.
inline uint64_t schedule_stride() {
  const char* value = std::getenv("BITMILL_TEST_SCHEDULES");
  return value != nullptr && std::string_view(value) == "all" ? 1 : number_setting("BITMILL_TEST_SCHEDULES", 0);
}

inline bool all_schedules() { return schedule_stride() > 0; }

}  // namespace bitmill::tests
