// The library's pool of CPU threads.
#pragma once

#include <bitmill/bitmill.h>

#include <cstdint>
#include <functional>

namespace bitmill {

constexpr int kMaxThreads = 1024;

// How many cores the process may keep busy, by its affinity mask and its cgroup's quota. At least 1.
int usable_cores() noexcept;

// 0 restores the default, which is those.
void set_threads(int threads);
int thread_count() noexcept;

// For the calling thread: an engine's pool, or one that is all zeros for the library's own.
void borrow_threads(const bitmill_thread_pool& threads) noexcept;

// Calls body(0) to body(count - 1) on up to thread_count() threads, the caller's among them, and returns when all
// are done. If some throw, the caller gets the exception of the lowest index.
//
// Bodies run with default rounding and with subnormals, whatever mode the calling thread has set.
void parallel_for(int64_t count, const std::function<void(int64_t)>& body);

}  // namespace bitmill
