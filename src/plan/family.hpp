// What a family of kernels offers the planner. Each has a folder in families/, and a line in families/families.cpp.
#pragma once

#include <concepts>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "plan/cost.hpp"
#include "plan/plan.hpp"

namespace bitmill::plan {

// What a schedule comes to on a problem.
struct Geometry {
  int threads = 0;
  int64_t row_blocks = 0, token_blocks = 0;  // output tiles along N and M
  int64_t blocks = 0;
  int steps = 0;    // k-steps of the busiest warp
  int stages = 0;   // of its ring in shared memory
  int x_steps = 0;  // k-steps in one stage of x, where x has stages of its own
  uint32_t stage_bytes = 0, shared_bytes = 0;
  int blocks_per_sm = 0;
  double sm_share = 0;            // output tiles over the SMs that can take them
  bool swap_ab = false;           // the tokens are the kernel's rows
  bool buffers_epilogue = false;  // a finished tile waits in shared memory while the next one starts
  size_t scratch_bytes = 0;
};

struct Family;

// One way to multiply. With a `body` in the schedule, the geometry is the body's and the cost the whole product's.
struct Candidate {
  const Family* family = nullptr;
  Schedule schedule{};
  Geometry geometry{};
  Cost cost{};
};

// Why schedules cannot run. Of many, the one that passed the most checks explains a refusal best.
class Checks {
 public:
  explicit Checks(bool explains = false) : explains_(explains) {}

  // Returns `failed`. The parts give the cause and the fix, and one that is costly to spell may be a function.
  template <class... Parts>
  bool fail(bool failed, const Parts&... parts) {
    ++made_;
    if (failed && explains_ && made_ > furthest_) keep(parts...);
    return failed;
  }

  void start_next_schedule() { made_ = 0; }
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  static const auto& spelled(const auto& part) { return part; }
  static std::string spelled(const std::invocable auto& part) { return part(); }

  [[gnu::cold, gnu::noinline]] void keep(const auto&... parts) {
    furthest_ = made_;
    reason_ = text(spelled(parts)...);
  }

  bool explains_;
  int made_ = 0, furthest_ = 0;
  std::string reason_;
};

// How a problem and its forced keys bear on a family. Among equal claims, that of the later family counts.
enum class Claim : uint8_t {
  none,
  weighed,
  meant,  // weighed too, and if no family can run, this one says why
  sole,   // meant, and no other family is weighed
};

// Lays a schedule out and prices it. The result is valid until the next call, and null if the schedule cannot run.
using Weigh = std::function<const Candidate*(const Schedule&)>;

// A call waits for a quick search, which may pass over schedules that look poor. `explain` and `tune` see them all.
enum class Search : uint8_t { quick, whole };

// A quick search spends the most on these, whose plans run the most often. A remainder has forced keys.
inline bool is_decoding(const Problem& problem) {
  return problem.m <= kFewTokens && problem.options.forced == Schedule{};
}

struct Fusable {
  bool norm = false;
  bool finish = false;  // the gate and the residual
};

struct Family {
  Operation operation;
  bool persistent = false;   // a block takes one output tile after another, TMA feeds it, and it fuses the finish
  bool can_overlap = false;  // as a remainder, it runs on the SMs that a persistent body leaves idle
  bool takes_codes = false;  // where matmul quantizes x, it multiplies the codes, and not their values
  bool learned = false;      // the network in correction.hpp was trained on it
  int64_t most_tokens = kMaxTokens;  // of one launch

  // Every kernel that calls on this weight may launch, so that no call has to load one.
  std::vector<kernels::Kernel> (*kernels)(const Layout&, const Device&);
  Claim (*claim)(const Problem&);

  // Weighs the schedules that agree with the forced keys and are worth it. If there is none, it fails a check.
  void (*for_each_schedule)(const Problem&, Search, Checks&, const Weigh&);
  bool (*lay_out)(const Problem&, const Schedule&, Geometry&, Checks&);
  Cost (*cost)(const Problem&, const Candidate&);

  // The most that any of its schedules takes, for up to the problem's M.
  size_t (*most_scratch)(const Problem&) = [](const Problem&) { return size_t{0}; };
  Fusable (*fusable)(const Problem&, const Candidate&) = [](const Problem&, const Candidate&) { return Fusable{}; };

  // Whether it would fuse the whole call, were it to take no scratch.
  bool (*fuses_without_scratch)(const Problem&) = [](const Problem&) { return false; };
  // The problem has just these steps' tokens, and just the fusions that they are to apply.
  std::vector<Step> (*steps)(const Problem&, const Candidate&);
};

// families/ defines the rest: the list, and the one rule that spans it.

// Of two candidates with one cost, the earlier family's wins.
std::span<const Family* const> all_families();

// An invariant problem, with its one order of sums among the forced keys. Rejects one that forces another.
Problem with_fixed_order(Problem problem);

}  // namespace bitmill::plan
