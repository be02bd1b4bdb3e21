// The tensors that a product is timed and checked on.
#pragma once

#include <cstddef>
#include <list>
#include <utility>
#include <vector>

#include "base/timer.hpp"
#include "ops/buffer.hpp"
#include "plan/operands.hpp"
#include "plan/problem.hpp"

namespace bitmill::tune {

// A product's second factor as bytes on the host, with random values: a packed weight, or scaled_mm's b and its scales.
Buffer random_factor(const plan::Problem& problem);

// `size` bytes that repeat the given ones, which are on the host or on that device.
Buffer repeated_bytes(const bitmill_matrix& bytes, size_t size, int device, void* stream);

template <class T>
Buffer repeated(const std::vector<T>& values, size_t count, int device, void* stream) {
  return repeated_bytes(byte_range(values.data(), values.size() * sizeof(T), BITMILL_CPU), count * sizeof(T), device,
                        stream);
}

// Copies of some bytes side by side, so many that each has left the caches when its turn comes again.
class Copies {
 public:
  // The memory holds at least `least_bytes`, though only the copies that make up `cold_bytes` take turns.
  Copies(const bitmill_matrix& bytes, int device, size_t cold_bytes, size_t least_bytes, void* stream);

  [[nodiscard]] std::byte* at(int64_t index) const {
    return memory_.data() + (index % count_ + count_) % count_ * stride_;
  }
  [[nodiscard]] size_t size() const { return memory_.size(); }

 private:
  size_t stride_;
  int64_t count_;
  Buffer memory_;
};

// Random values of any float type, E4M3 or I8, which are the same on every device, and repeat after `period`.
Buffer random_values(int device, bitmill_dtype dtype, size_t count, size_t period, void* stream);

// Every operand but the second factor, for calls with up to a problem's tokens. y starts as NaN.
class Tensors {
 public:
  // With a `period`, the tokens repeat after that many.
  Tensors(const plan::Problem& largest, int device, void* stream, int64_t period = 0);

  [[nodiscard]] bool serve(const plan::Problem& problem) const;
  [[nodiscard]] plan::Operands operands(const plan::Problem& problem, const std::byte* factor) const;

 private:
  plan::Problem largest_;
  int device_;
  void* stream_;
  Buffer x_, x_scales_, gamma_, residual_, y_, workspace_;
  bitmill_matrix gamma_view_;
};

// One product, on cold copies of its second factor.
class Workload {
 public:
  Workload(Copies factor, int device, void* stream) : factor_(std::move(factor)), device_(device), stream_(stream) {}

  // The result is valid while the workload lives.
  Call call_of(const plan::Problem& problem, bool pdl);

  const Tensors& tensors_for(const plan::Problem& problem);
  [[nodiscard]] const Copies& factor() const { return factor_; }

 private:
  Copies factor_;
  int device_;
  void* stream_;
  std::list<Tensors> tensors_;
};

// One call that makes all of these, in order.
Call in_order(std::vector<Call> calls);

}  // namespace bitmill::tune
