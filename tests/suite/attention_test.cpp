// bitmill_attention, element by element against FP64.
#include "support/attention.hpp"

#include <functional>

#include "support/numbers.hpp"
#include "support/status.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

class Attention : public OnTarget {
 protected:
  static testing::AssertionResult matches(AttentionCase given) {
    return AttentionTrial(device(), std::move(given)).matches();
  }
};
BITMILL_SUITE(Attention, main_targets());

TEST_P(Attention, EveryKernelAndCache) {
  for (const bitmill_dtype dtype : dtypes()) {
    for (const int64_t size : {64, 128, 256}) {
      for (const bool is_fp8 : {false, true}) {
        SCOPED_TRACE(testing::Message() << name_of(dtype) << ", heads of " << size << ", FP8 " << is_fp8);
        EXPECT_TRUE(
            matches({.lengths = {300, 0, 17}, .dtype = dtype, .head_size = size, .is_fp8 = is_fp8, .splits = 1}));
        EXPECT_TRUE(matches({.lengths = {70},
                             .dtype = dtype,
                             .head_size = size,
                             .heads = 2,
                             .group = 8,
                             .is_fp8 = is_fp8,
                             .normalizes = true,
                             .turned = size / 2}));
      }
    }
  }
}

TEST_P(Attention, LengthsAroundEveryPageAndSplit) {
  for (const int64_t splits : {1, 2, 4, 8, 16}) {
    const int64_t pass = 64 * splits;
    for (const int64_t page_tokens : {0, 16, 48}) {
      SCOPED_TRACE(testing::Message() << splits << " splits, pages of " << page_tokens);
      std::vector<int64_t> lengths = {0, 1, pass - 1, pass, pass + 1, 2 * pass + 1};
      if (splits <= 2 || target().is_gpu())
        lengths.insert(lengths.end(), {2, 15, 16, 17, 47, 48, 49, 97, 5 * pass + 2});
      if (splits > 2 && page_tokens != 16 && !target().is_gpu()) continue;
      EXPECT_TRUE(matches(
          {.lengths = lengths, .page_tokens = page_tokens, .reads_early = page_tokens == 16, .splits = splits}));
    }
  }
}

TEST_P(Attention, AnyGroupOfQueries) {
  for (const int64_t group : {1, 3, 7, 9, 16}) {
    for (const int64_t splits : {1, 8}) {
      SCOPED_TRACE(testing::Message() << "groups of " << group << ", " << splits << " splits");
      EXPECT_TRUE(matches({.lengths = {45}, .heads = 3, .group = group, .has_sinks = true, .splits = splits}));
    }
  }
}

TEST_P(Attention, NormsAndRope) {
  for (const int64_t turned : {2, 16, 34, 64}) {
    for (const bool interleaved : {false, true}) {
      SCOPED_TRACE(testing::Message() << turned << " pairs, interleaved " << interleaved);
      EXPECT_TRUE(matches({.lengths = {1, 20, 3},
                           .head_size = 128,
                           .normalizes = turned != 16,
                           .interleaved = interleaved,
                           .reads_early = interleaved,
                           .has_f32_tables = turned == 34,
                           .has_positions = turned != 2,
                           .turned = turned}));
    }
  }
}

TEST_P(Attention, WindowsStartsSinksAndCaps) {
  for (const int64_t window : {0, 1, 16, 17, 128}) {
    SCOPED_TRACE(testing::Message() << "a window of " << window);
    EXPECT_TRUE(matches({.lengths = {1, 16, 17, 200, 0}, .has_sinks = true, .window = window}));
    EXPECT_TRUE(
        matches({.lengths = {90, 90, 90}, .page_tokens = 0, .window = window, .soft_cap = 3, .starts = {0, 33, 89}}));
  }
}

TEST_P(Attention, PaddingSlotsWriteNothing) {
  EXPECT_TRUE(matches({.lengths = {20, 20, 5}, .reads_early = true, .slots = {-1, 7, -1}}));
  EXPECT_TRUE(matches({.lengths = {}}));
}

TEST_P(Attention, AnyStrides) {
  EXPECT_TRUE(matches({.lengths = {5, 40}, .turned = 32, .qkv = {.offset = 1, .gap = 3}, .y = {.transposed = true}}));
  EXPECT_TRUE(matches({.lengths = {5, 40}, .qkv = {.transposed = true}, .y = {.offset = 1, .step = 2}}));
}

TEST_P(Attention, LongSequencesTakeMoreOfTheirCluster) {
  std::vector<int64_t> lengths(70, 3);  // too many for each to have a whole cluster
  lengths[1] = 4200;
  lengths[2] = 2100;
  lengths[3] = 0;
  EXPECT_TRUE(matches({.lengths = lengths, .heads = 1, .group = 8, .reads_early = true}));
}

TEST_P(Attention, LongAndManySequences) {
  if (target().is_emulated) GTEST_SKIP() << "too slow for the emulator";
  EXPECT_TRUE(matches({.lengths = {9000, 3}, .dtype = BITMILL_BF16, .head_size = 128, .heads = 2, .group = 4}));
  EXPECT_TRUE(matches({.lengths = {5000}, .splits = 1}));  // each warp looks its pages up three times
  EXPECT_TRUE(matches({.lengths = std::vector<int64_t>(150, 70), .heads = 2, .reads_early = true}));
}

TEST_P(Attention, TheSameBitsEveryRun) {
  const AttentionTrial trial(device(), {.lengths = {300}, .group = 4, .splits = 4});
  check(trial.call());
  const Values first = trial.result();
  for (int run = 0; run < (target().is_gpu() ? 200 : 2); ++run) {
    check(trial.call());
    ASSERT_EQ(trial.result().cells, first.cells);
  }
}

// The emulator and compute-sanitizer would see any access out of bounds.
TEST_P(Attention, IndicesOutOfRangeStayWithinTheCache) {
  AttentionTrial trial(device(), {.lengths = {40, 3}, .turned = 32});
  const Tensor wild(device(), BITMILL_I32, make_grid(1, 2, [](int64_t, int64_t col) { return col == 0 ? -7 : 2e9; }));
  const Tensor huge(device(), BITMILL_I32, Values{1, 2, 2e9});
  trial.lengths = *huge.matrix();
  trial.options.positions = trial.options.starts = wild.matrix();
  check(trial.call());
  EXPECT_EQ(trial.result().rows, 2);
}

TEST_P(Attention, BadCallsAreNamed) {
  const auto refuses = [](const std::function<void(AttentionTrial&)>& spoil, const std::string& words) {
    AttentionTrial trial(device(), {.lengths = {20, 3}, .turned = 32});
    spoil(trial);
    return rejects(trial.call(), words);
  };
  EXPECT_TRUE(refuses([](auto& t) { t.cache.head_size = 63; }, "the head size is 63"));
  EXPECT_TRUE(refuses([](auto& t) { t.cache.page_tokens = 8; }, "a page has 8 tokens"));
  EXPECT_TRUE(refuses([](auto& t) { t.cache.dtype = BITMILL_BF16; }, "the cache has type bfloat16"));
  EXPECT_TRUE(refuses([](auto& t) { t.cache.values = t.cache.keys; }, "keys and values are the same memory"));
  EXPECT_TRUE(refuses([](auto& t) { t.cache.keys.token_stride = 8; }, "keys has a stride of 8"));
  EXPECT_TRUE(refuses([](auto& t) { t.cache.keys.data = nullptr; }, "keys"));
  EXPECT_TRUE(refuses([](auto& t) { t.cache.key_scale = &t.y; }, "only a cache of E4M3 has scales"));
  EXPECT_TRUE(refuses([](auto& t) { t.qkv.cols -= 1; }, "qkv has 255 columns"));
  EXPECT_TRUE(refuses([](auto& t) { t.lengths.cols = 1; }, "lengths"));
  EXPECT_TRUE(refuses([](auto& t) { t.y.data = t.qkv.data; }, "y"));
  EXPECT_TRUE(refuses([](auto& t) { t.options.sin = nullptr; }, "sin"));
  EXPECT_TRUE(refuses([](auto& t) { t.options.splits = 3; }, "splits is 3"));
  EXPECT_TRUE(refuses([](auto& t) { t.options.window = -1; }, "window is -1"));
  EXPECT_TRUE(refuses([](auto& t) { t.options.scale = -1; }, "scale is -1"));
}

}  // namespace
}  // namespace bitmill::tests
