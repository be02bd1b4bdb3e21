// Random problems across formats, shapes, strides and schedules. Each runs twice and must give the same bits.
#include <atomic>
#include <cmath>

#include "support/target.hpp"
#include "support/threads.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

// Every order of magnitude is as likely, and one size in three is round.
int64_t random_size(Random& random, int64_t most) {
  const auto size = static_cast<int64_t>(std::exp(random.real(std::log(4), std::log(most))));
  return random.one_in(3) ? (size + 63) / 64 * 64 : size - 3 + random.integer(0, 3);
}

Placement random_placement(Random& random, int64_t cols) {
  if (random.one_in(2)) return aligned_rows(cols);  // for the fast path
  if (random.one_in(2)) return {};
  return {random.integer(0, 8), random.integer(0, 8), random.integer(1, 2), random.one_in(4)};
}

std::string numbered(const char* name, int64_t value) { return name + std::to_string(value); }

// One of the planner's candidates, or a legal schedule from outside its list.
bitmill_plan random_plan(const Trial& trial, Random& random) {
  const std::string unusual = numbered("k_split=", random.integer(1, 12)) +
                              numbered(",prefetch=", random.integer(0, 7)) +
                              numbered(",window=", random.integer(1, 5)) +
                              numbered(",resident=", random.integer(0, 3)) + numbered(",tokens=", random.pick({8, 16}));
  const std::vector<bitmill_plan> plans = trial.plans(random.one_in(2) ? unusual : "");
  return random.pick(plans.empty() ? trial.plans() : plans);
}

// The same among the wgmma kernels. The planner is asked about a longer K, whose rows it takes to be aligned.
bitmill_plan random_wgmma_plan(Question question, Random& random) {
  question.shape.k += aligned_rows(question.shape.k).gap;
  question.schedule = numbered("tile=1,tokens=", 16 * random.integer(1, 16)) +
                      numbered(",rows=", 64 * random.integer(1, 4)) + numbered(",prefetch=", random.integer(1, 5));
  const std::vector<bitmill_plan> unusual = plans_for(question);
  question.schedule = "tile=1";
  return random.pick(unusual.empty() ? plans_for(question) : unusual);
}

class RandomProblems : public OnTarget {
 protected:
  static testing::AssertionResult passes(uint64_t number) {
    Random random(number * 8 + device() + 1);
    const bool wgmma = has_wgmma_kernels(device()) && random.one_in(3);
    const int64_t scale = target().is_emulated ? 1 : 6;
    const Shape shape = wgmma ? Shape{random_size(random, 300), random_size(random, 300 + 50 * scale),
                                      random_size(random, 1000 + 500 * scale)}
                              : Shape{random.integer(1, random.one_in(4) ? 70 : 17), random_size(random, 200 * scale),
                                      random_size(random, 2000 * scale)};
    const Format format = random_format(random);
    const Quantized weight = random_weight(format, shape.n, shape.k, random);
    Inputs inputs{random.pick(dtypes(format)), {}};
    inputs.x = random_values(inputs.dtype, shape.m, shape.k, random);
    if (random.one_in(2)) inputs.bias = random_values(inputs.dtype, 1, shape.n, random);
    const Trial trial(device(), weight, inputs);

    Call call = target().is_cpu() || random.one_in(4) ? Call{} : forcing(random_plan(trial, random));
    if (wgmma) {
      call = forcing(random_wgmma_plan({format, shape, numbered("cuda:", device()), "", inputs.dtype}, random));
    }
    call.no_dependent_launch = random.one_in(4);
    call.x = call.schedule.starts_with("tile=1") ? aligned_rows(shape.k) : random_placement(random, shape.k);
    call.y = random_placement(random, shape.n);
    call.bias = random_placement(random, shape.n);
    return trial.passes(call, 2);
  }
};

TEST_P(RandomProblems, AreRightAndRepeatable) {
  const uint64_t count = problem_count(target().is_gpu() ? 5000 : 100);
  const int threads = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
  std::atomic<bool> failed = false;
  on_threads(threads, [&](int thread) {
    for (uint64_t number = thread; number < count && !failed; number += threads) {
      const testing::AssertionResult verdict = passes(number);
      EXPECT_TRUE(verdict) << "problem " << number << " of seed " << seed();
      if (!verdict) failed = true;
    }
  });
}

BITMILL_SUITE(RandomProblems, all_targets());

}  // namespace
}  // namespace bitmill::tests
