// Times several ways of doing some weights' work against each other.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "ops/weight.hpp"
#include "tune/mixture_workload.hpp"
#include "tune/workload.hpp"

namespace bitmill::tune {

// A bitmill_arm, checked.
struct Arm {
  int32_t kind;
  std::vector<plan::Problem> products;  // one for each weight
  bool pdl;
  double chain_us;
};

class Measurement {
 public:
  // The weights are on one device, and one call of an arm takes them in order.
  Measurement(std::vector<const ops::Weight*> weights, bool reads);

  // Add those with the most tokens first, whose tensors then serve the others. One that fails leaves the rest usable,
  // unless the GPU has failed.
  void add(const Arm& arm);

  // For each arm that was added, its microseconds per call in each round.
  std::vector<std::vector<double>> run(int rounds);

  [[nodiscard]] void* stream() const { return timer_->stream(); }

 private:
  Copies copies_of(const bitmill_matrix& bytes, size_t product, size_t least_bytes = 0);
  Workload& workload_of(size_t product, const plan::Problem& problem);
  Call dense_call(size_t product, const plan::Problem& problem);
  Call mixture_call(const Arm& arm);

  std::vector<const ops::Weight*> weights_;
  int device_;
  size_t bytes_ = 0;
  bool reads_;
  std::unique_ptr<Timer> timer_;
  std::map<std::pair<size_t, plan::Operation>, Workload> workloads_;
  std::map<std::pair<size_t, bitmill_dtype>, Copies> dense_;
  std::map<std::array<int, 4>, MixtureWorkload> mixtures_;  // by the numbers of experts
  std::vector<double> shares_;                              // of each chain's time that counts as its arm's
};

}  // namespace bitmill::tune
