// All that timing asks of a device. The CPU's is in tune/, a GPU's in cuda/.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace bitmill {

// Does, or on a GPU launches, one call on the given copy of its weights. The index wraps around: -1 is the last copy.
using Call = std::function<void(int64_t copy)>;
using DenseProduct = std::function<void(const void* w)>;

class Timer {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  virtual ~Timer() = default;

  // Where calls must run.
  [[nodiscard]] virtual void* stream() const = 0;
  // Calls that rotate over this many bytes of weights find none of them in a cache.
  [[nodiscard]] virtual size_t cold_bytes() const = 0;
  // A read this long shows the memory's bandwidth, and not the cost of starting.
  [[nodiscard]] virtual size_t long_stream_bytes() const = 0;

  // Both arguments are multiples of 256.
  virtual void read(const void* data, size_t bytes) = 0;
  // y = x * transpose(w), all row-major, of one 16-bit type and 256-byte aligned. It is valid while the timer lives.
  virtual DenseProduct dense_product(const bitmill_matrix& x, const bitmill_matrix& y) = 0;

  // Tries the call, and builds a chain of them that takes about `chain_us`. With 0, it is as long as a figure to 1%
  // needs. Chains are numbered from 0.
  virtual void add_chain(const Call& call, double chain_us) = 0;
  virtual void drop_chains() = 0;
  // Runs the given chains in that order, each from cold caches, and returns their microseconds per call.
  virtual std::vector<double> run_chains(const std::vector<size_t>& order) = 0;
};

std::unique_ptr<Timer> make_cpu_timer();

}  // namespace bitmill
