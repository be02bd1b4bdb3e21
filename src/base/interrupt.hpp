// Lets a caller end long work on the CPU early.
#pragma once

#include <bitmill/bitmill.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace bitmill {

// For the calling thread. The function may be null.
void set_interrupt(bitmill_interrupt function, void* context) noexcept;

// While one lives, its thread's calls of parallel_for fail once that thread's interrupt says so, and so do the calls
// within those. One within another changes nothing.
class Interruptible {
 public:
  static constexpr std::chrono::milliseconds kPeriod{50};

  Interruptible() noexcept;
  ~Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;

  // The one for which this thread works, or null.
  static Interruptible*& current() noexcept;

  // On its own thread this calls the interrupt, at most once a period.
  void poll() noexcept;
  void throw_if_raised() const;

 private:
  bitmill_interrupt function_;
  void* context_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point due_;
  std::atomic<bool> is_raised_{false};
};

}  // namespace bitmill
