// Statuses of the C ABI, in tests.
#pragma once

#include <bitmill/bitmill.h>
#include <gtest/gtest.h>

#include <stdexcept>
#include <string>

namespace bitmill::tests {

// For calls that a test needs but is not about.
inline void check(bitmill_status status) {
  if (status != BITMILL_OK) throw std::runtime_error(bitmill_last_error());
}

// Whether a call failed with the expected status and a message that holds `words`.
testing::AssertionResult fails(bitmill_status status, bitmill_status expected, const std::string& words);

inline testing::AssertionResult rejects(bitmill_status status, const std::string& words) {
  return fails(status, BITMILL_INVALID_ARGUMENT, words);
}

// Whether `text` holds `words`.
testing::AssertionResult says(const std::string& text, const std::string& words);

// A sized struct with every field at its default.
template <class T>
T sized() {
  T value{};
  value.size = sizeof(T);
  return value;
}

inline bitmill_device_info device_info(int device) {
  auto info = sized<bitmill_device_info>();
  check(bitmill_get_device_info(device, &info));
  return info;
}

}  // namespace bitmill::tests
