// What matmul and scaled_mm share between a plan and its launches: the caller's switch for cuBLASLt, and running a
// plan's body and its remainder.
#pragma once

#include "base/error.hpp"
#include "cuda/gpu.hpp"
#include "plan/remainder.hpp"
#include "select/router.hpp"

namespace bitmill::api {

plan::Cublaslt cublaslt_on(int device);

// Loads it, if it is installed.
bool has_cublaslt(int device);

// With `dependent`, it may start before the stream's previous kernel ends, on a GPU that can do that.
inline void launch_dependent(int device, const kernels::Launch& launch, bool dependent, void* stream) {
  kernels::Launch marked = launch;  // GCC warns of an argument passed by value that is aligned to 64 bytes
  marked.dependent = dependent && gpu::describe(device).has_dependent_launch();
  gpu::launch(device, marked, stream);
}

// Where a launch stands in its call.
struct Turn {
  int64_t first_token = 0;
  bool follows_tiles = false;  // the launch before is a tile kernel of this call, on other tokens
};

// run(problem, plan, turn) launches one plan, and returns false if cuBLASLt has no kernel for it. Our own
// kernels then take its place, unless it was forced.
template <class Problem, class Run>
void run_plans(Problem problem, plan::Plan plan, const Run& run) {
  for (Turn turn;; plan = select::route(problem)) {
    Problem body = problem;
    body.m = plan::body_tokens(problem.m, plan);
    if (!run(body, plan, turn)) {
      if (problem.forced.cublaslt == 1) {
        fail(BITMILL_UNSUPPORTED, "the installed cuBLASLt has no kernel for this call; leave cublaslt=1 out");
      }
      problem.cublaslt = plan::Cublaslt::unfit;
    } else if (body.m < problem.m) {
      problem = plan::remainder_of(problem, body.m);
      turn = {turn.first_token + body.m, plan.schedule.tile == 1};
    } else {
      return;
    }
  }
}

}  // namespace bitmill::api
