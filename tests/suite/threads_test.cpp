// Threads that share a weight. Run alone, as CTest does, their calls are the first products of the process.
#include "support/threads.hpp"

#include "support/routing.hpp"
#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

class Threads : public OnTarget {};

TEST_P(Threads, ShareOneWeightAndKeepTheirOwnErrors) {
  constexpr int kThreads = 8;
  Random random;
  // Large enough that the CPU's products want the thread pool at the same time.
  const Quantized values = random_weight({"int4-g128"}, target().is_emulated ? 48 : 1024, 1024, random);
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

// Between its products, each thread turns a setting of its own on and off.
TEST_P(Threads, MultiplyWhileTheRoutingChanges) {
  const RestoresRouting restores;
  RouteLog log;
  const Question question{{"nvfp4"}, {3, 40, 512}, "h100"};
  const Table table({{.spans = {{1, 8, "k_split=3"}}, .n = 40, .k = 512}});
  const std::vector<std::function<bitmill_status(bool)>> changes = {
      [&](bool on) { return bitmill_set_table(on ? table.get() : nullptr); },
      [](bool on) { return bitmill_use_tables(on ? 1 : 0); },
      [](bool on) { return bitmill_set_overrides(on ? "k_split=2" : ""); },
      [](bool on) { return bitmill_set_policy(on ? "published" : "measured"); },
      [&](bool on) { return log.listen(on); }};
  const Trial trial(device(), question.format, question.shape, BITMILL_BF16);
  on_threads(static_cast<int>(changes.size()), [&](int thread) {
    for (int turn = 0; turn < 10; ++turn) {
      check(changes[thread](turn % 2 == 0));
      EXPECT_TRUE(within_bound(trial.run(), trial.reference()));
      EXPECT_LE(routing().table_routes, 1);
      EXPECT_EQ(knob(route_for(question), "tile"), 0);
    }
  });
}

BITMILL_SUITE(Threads, main_targets());

}  // namespace
}  // namespace bitmill::tests
