// The memory that arms work on, and the call that each of them makes.
#pragma once

#include <list>
#include <map>

#include "api/weight.hpp"
#include "base/timer.hpp"

namespace bitmill::measure {

// Copies of some weights side by side, so many that each has left the caches when its turn comes again.
struct Copies {
  // The memory is not yet filled. It holds at least `min_bytes`, though only the copies that are needed take turns.
  Copies(int device, size_t bytes_each, size_t cold_bytes, size_t min_bytes);

  [[nodiscard]] std::byte* at(int64_t index) const;

  size_t stride;
  int64_t count;
  Buffer memory;
};

struct Work {
  Call call;
  double share = 1;  // of the call's time that counts as the arm's
};

class Workload {
 public:
  // `reads` says whether any arm is BITMILL_ARM_READ.
  Workload(const bitmill_weight& weight, Timer& timer, bool reads);

  // The result is valid while the workload and the timer live.
  Work work_of(const bitmill_arm& arm);

 private:
  struct Operands {
    int64_t max_m;
    bitmill_dtype dtype;
    Buffer x, y, workspace;
  };

  const Operands& operands_for(int64_t m, bitmill_dtype dtype);
  Call matmul_call(const bitmill_arm& arm, const Operands& operands);
  Call dense_call(int64_t m, const Operands& operands);

  Timer& timer_;
  bitmill_weight view_;  // the weight, pointed at one copy after another
  Copies packed_;
  std::map<bitmill_dtype, Copies> dense_;
  std::list<Operands> operands_;
};

}  // namespace bitmill::measure
