#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <latch>
#include <thread>
#include <vector>

namespace bitmill::tests {

// Runs body(0) to body(count - 1), each on a thread of its own, all starting together. An exception fails the test.
inline void on_threads(int count, const std::function<void(int)>& body) {
  std::latch start(count);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) {
    threads.emplace_back([&, index] {
      start.arrive_and_wait();
      EXPECT_NO_THROW(body(index));
    });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace bitmill::tests
