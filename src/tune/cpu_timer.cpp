// Timing on the CPU, by a steady clock.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <vector>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/threads.hpp"
#include "base/timer.hpp"

namespace bitmill {
namespace {

constexpr double kChainUs = 10'000;  // spans several of the scheduler's interruptions
constexpr size_t kMegabyte = size_t{1} << 20;
constexpr size_t kLineBytes = 64;
constexpr size_t kStreams = 4;  // a core's prefetchers fetch more when they follow several streams

size_t last_level_cache_bytes() {
#ifdef _SC_LEVEL3_CACHE_SIZE
  const long bytes = std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE));
  if (bytes > 0) return static_cast<size_t>(bytes);
#endif
  return 64 * kMegabyte;
}

// One byte of a line fetches all of it, so the vector width of the build does not matter.
unsigned touch_lines(const unsigned char* data, size_t bytes) {
  const size_t stream_bytes = bytes / kStreams;
  unsigned sum = 0;
  for (size_t at = 0; at < stream_bytes; at += kLineBytes) {
    for (size_t stream = 0; stream < kStreams; ++stream) sum += data[stream * stream_bytes + at];
  }
  return sum;
}

class CpuTimer final : public Timer {
 public:
  void* stream() const override { return nullptr; }
  // A virtual machine may report the cache of a whole server, of which it gets a small part.
  size_t cold_bytes() const override {
    return std::clamp(4 * last_level_cache_bytes(), 64 * kMegabyte, 1024 * kMegabyte);
  }
  size_t long_stream_bytes() const override { return cold_bytes(); }

  void read(const void* data, size_t bytes) override {
    constexpr size_t kPartBytes = 4 * kMegabyte;
    parallel_for(static_cast<int64_t>(cdiv(bytes, kPartBytes)), [&](int64_t part) {
      const size_t first = part * kPartBytes;
      sink_ += touch_lines(static_cast<const unsigned char*>(data) + first, std::min(kPartBytes, bytes - first));
    });
    next_copy_ = 0;  // the copy that was read longest ago
  }

  DenseProduct dense_product(const bitmill_matrix& /*x*/, const bitmill_matrix& /*y*/) override {
    fail(BITMILL_UNSUPPORTED, "the dense arm runs only on a GPU, and the weight is on the CPU; leave that arm out");
  }

  void add_chain(const Call& call, double chain_us) override {
    const double wanted_us = chain_us > 0 ? std::min(chain_us, kChainUs) : kChainUs;
    time_us({call, 1});  // starts the threads
    const double trial_us = time_us({call, 1});
    chains_.push_back({call, static_cast<int64_t>(std::ceil(wanted_us / std::max(trial_us, 1.0)))});
  }

  void drop_chains() override { chains_.clear(); }

  std::vector<double> run_chains(const std::vector<size_t>& order) override {
    std::vector<double> times;
    times.reserve(order.size());
    for (const size_t index : order) times.push_back(time_us(chains_[index]));
    return times;
  }

 private:
  struct Chain {
    Call call;
    int64_t calls;
  };

  // Each chain takes up the rotation where the last one left it, which keeps short chains cold with no flush.
  double time_us(const Chain& chain) {
    const auto start = std::chrono::steady_clock::now();
    for (int64_t i = 0; i < chain.calls; ++i) chain.call(next_copy_++);
    const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
    return elapsed.count() / static_cast<double>(chain.calls);
  }

  std::vector<Chain> chains_;
  int64_t next_copy_ = 0;
  std::atomic<unsigned> sink_ = 0;
};

}  // namespace

std::unique_ptr<Timer> make_cpu_timer() { return std::make_unique<CpuTimer>(); }

}  // namespace bitmill
