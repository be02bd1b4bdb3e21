// Threads that share a weight. Run alone, as CTest does, their calls are the first products of the process.
#include "support/threads.hpp"

#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

class Threads : public OnTarget {};

TEST_P(Threads, ShareOneWeightAndKeepTheirOwnErrors) {
  constexpr int kThreads = 8;
  Random random;
  // Large enough that the CPU's products want the thread pool at the same time.
  const Quantized values = random_weight({"int4-g128"}, target().is_twin ? 48 : 1024, 1024, random);
  const Weight weight(device(), values);
  std::latch all_failed(kThreads);
  on_threads(kThreads, [&](int thread) {
    const int64_t wrong_k = 100 + thread;
    const Product wrong(weight, {BITMILL_F16, {1, wrong_k}});
    const bitmill_status status = bitmill_matmul(wrong.x().matrix(), weight.get(), wrong.y().matrix(), nullptr);
    all_failed.arrive_and_wait();

    Random own(thread);
    for (const int64_t m : {1, 2 + thread, 9, 40}) {
      const bitmill_dtype dtype = own.pick(dtypes());
      const Inputs inputs{dtype, random_values(dtype, m, values.k(), own)};
      const Values y = multiply(weight, inputs, {.workspace_bytes = weight.workspace_bytes(m)});
      EXPECT_TRUE(is_right(y, values, inputs, device()));
    }
    EXPECT_TRUE(rejects(status, std::to_string(wrong_k) + " columns"));
  });
}

TEST_P(Threads, PackTheirOwnWeights) {
  on_threads(8, [](int thread) {
    const Format& format = common_formats()[thread % common_formats().size()];
    EXPECT_TRUE(Trial(device(), format, {2, 160, 512}, BITMILL_BF16, Random(thread)).passes());
  });
}

BITMILL_SUITE(Threads, main_targets());

}  // namespace
}  // namespace bitmill::tests
