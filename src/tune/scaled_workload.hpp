// The tensors that scaled_mm arms work on. They take only their shape and their kind of scales from the weight.
#pragma once

#include <list>

#include "base/timer.hpp"
#include "format/layout.hpp"
#include "tune/copies.hpp"

namespace bitmill::tune {

bitmill_scaled_mm_options scaled_mm_options(const bitmill_arm& arm, void* stream);

class ScaledWorkload {
 public:
  ScaledWorkload(const Layout& layout, int device, Timer& timer);

  // The result is valid while the workload and the timer live.
  Call call_of(const bitmill_arm& arm);

 private:
  struct Operands {
    int64_t max_m;
    Buffer a, scale_a, y;
  };

  const Operands& operands_for(int64_t m);

  Timer& timer_;
  int device_;
  bitmill_matrix b_, scale_b_;  // with no data: each copy holds b, then its scales
  size_t scales_offset_;
  Copies copies_;
  std::list<Operands> operands_;
};

}  // namespace bitmill::tune
