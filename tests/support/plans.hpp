// bitmill_explain, in tests.
#pragma once

#include <string>
#include <vector>

#include "support/quantized.hpp"

namespace bitmill::tests {

struct Shape {
  int64_t m, n, k;
};

struct Fusing {
  bool norm = false;
  int gate = BITMILL_GATE_NONE;
  bool residual = false;
};

struct ExpertNumbers {
  int64_t count = 0, top_k = 0, shared = 0, mapped_ids = 0;
};

constexpr size_t kAmpleWorkspace = size_t{1} << 32;

struct Question {
  Format format;
  Shape shape;
  std::string device;
  std::string schedule{};
  bitmill_dtype dtype = BITMILL_BF16;
  size_t workspace_bytes = kAmpleWorkspace;
  int operation = BITMILL_OPERATION_MATMUL;
  bool fast_accumulation = false, unaligned = false;
  int activations = BITMILL_ACTIVATIONS_AS_GIVEN;
  const char* policy = nullptr;
  bool invariant = false;
  Fusing fusing{};
  bitmill_dtype out_dtype = BITMILL_DEFAULT_DTYPE;
  bool follows = false;
  ExpertNumbers experts{};
};

// A question in the C ABI's terms. It points into itself, and so stays where it is.
class CProblem {
 public:
  explicit CProblem(Question question);
  CProblem(const CProblem&) = delete;
  CProblem& operator=(const CProblem&) = delete;

  [[nodiscard]] const bitmill_problem& problem() const { return problem_; }

 private:
  Question question_;
  bitmill_weight_spec spec_;
  bitmill_problem problem_;
};

// The plan that the product runs. Throws if the question is rejected.
bitmill_plan route_for(const Question& question);

// That plan, then the others, best first. None if the question is rejected; bitmill_last_error says why.
std::vector<bitmill_plan> plans_for(const Question& question);

// The launches of the plan that the product runs. Throws if the question is rejected.
std::vector<bitmill_step> steps_for(const Question& question);

bool has_wgmma_kernels(int device);

// Schedules that force each family of kernels that the device has. With one family, that is the empty schedule.
std::vector<std::string> families(int device);

// False if a call of `m` tokens with this schedule is sure to run on other kernels.
bool may_run_wgmma(int device, int64_t m, const std::string& schedule);

// Whether the plan takes a route such as "pair", which a schedule leaves out otherwise.
bool has_knob(const bitmill_plan& plan, const std::string& name);

// A number in the plan's schedule, such as its "k_split".
int knob(const bitmill_plan& plan, const std::string& name);

}  // namespace bitmill::tests
