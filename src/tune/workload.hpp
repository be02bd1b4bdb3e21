// The memory that arms work on, and the call that each of them makes.
#pragma once

#include <list>
#include <map>
#include <optional>

#include "abi/weight.hpp"
#include "base/timer.hpp"
#include "tune/copies.hpp"
#include "tune/scaled_workload.hpp"

namespace bitmill::tune {

struct Work {
  Call call;
  double share = 1;  // of the call's time that counts as the arm's
};

// Of a matmul arm.
size_t workspace_for(const bitmill_weight& weight, const bitmill_arm& arm);
bitmill_matmul_options matmul_options(const bitmill_arm& arm, const Buffer& workspace, void* stream);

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

  const Operands& operands_for(int64_t m, bitmill_dtype dtype, size_t workspace_bytes);
  Call matmul_call(const bitmill_arm& arm, const Operands& operands);
  Call dense_call(int64_t m, const Operands& operands);

  Timer& timer_;
  bitmill_weight view_;  // the weight, pointed at one copy after another
  Copies packed_;
  std::map<bitmill_dtype, Copies> dense_;
  std::list<Operands> operands_;
  std::optional<ScaledWorkload> scaled_;
};

}  // namespace bitmill::tune
