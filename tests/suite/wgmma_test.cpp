// Walks the list of wgmma kernels, so that a kernel is tested by being listed.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <set>

#include "families/wgmma/specs.hpp"
#include "support/decoders.hpp"
#include "support/numbers.hpp"
#include "support/target.hpp"
#include "support/threads.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

constexpr auto& kWgmmaSpecs = kernels::kSpecs<kernels::WgmmaSpec>;
constexpr int64_t kGroupRows = 64;  // of a warpgroup, which take the fast path or the exact one together
constexpr int kWidths = 4;          // of each kernel
constexpr size_t kSampledSchedules = 2;

std::string setting(const char* name, int64_t value) { return std::string(",") + name + "=" + std::to_string(value); }

Inputs random_inputs(bitmill_dtype dtype, int64_t m, const Quantized& weight, Random& random) {
  return {dtype, random_values(dtype, m, weight.k(), random), random_values(dtype, 1, weight.n(), random)};
}

Values columns(const Values& values, int64_t first, int64_t count) {
  return make_grid(values.rows, count, [&](int64_t row, int64_t col) { return values(row, first + col); });
}

// One wgmma kernel of the list, on one device.
class Line {
 public:
  Line(int device, int index)
      : device_(device), kernel_(kWgmmaSpecs.at(index)), shape_(kernel_.shape), random_(index) {}

  Random& random() { return random_; }
  [[nodiscard]] int width(int64_t number) const { return shape_.tokens - static_cast<int>(number) * shape_.step; }
  int any_width() { return width(random_.integer(0, kWidths - 1)); }
  [[nodiscard]] int most_rows() const { return shape_.warpgroups * kGroupRows; }

  // A weight for this kernel whose last tile along K is ragged.
  Quantized weight(int64_t n, int64_t k_tiles, bool wgmma_scaled = false) {
    const int64_t cols = tile_cols_of(kernel_.decoder);
    const int64_t k = k_tiles * cols - 8 * random_.integer(1, cols / 8 - 1);
    return random_weight(format_for(kernel_.decoder, random_, wgmma_scaled), n, k, random_);
  }

  Trial trial(int64_t m, const Quantized& weight) {
    return {device_, weight, random_inputs(dtype_of(kernel_.activations), m, weight, random_)};
  }

 private:
  int device_;
  kernels::WgmmaSpec kernel_;
  kernels::WgmmaShape shape_;
  Random random_;
};

class WgmmaKernels : public OnWgmma<OnTarget> {
 protected:
  // On a GPU, the reference takes most of the time.
  static int threads() {
    return target().is_emulated ? 1 : static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
  }

  // Stops at the first case that fails, since one bug tends to break them all.
  static void for_each_case(int count, const std::function<void(int)>& test, int thread_count = threads()) {
    std::atomic<int> next = 0;
    on_threads(thread_count, [&](int /*thread*/) {
      for (int number = next++; number < count && !HasFailure(); number = next++) test(number);
    });
  }

  static void for_each_line(const std::function<void(Line&)>& test, int thread_count = threads()) {
    const auto test_line = [&](int number) {
      Line line(device(), number);
      test(line);
    };
    for_each_case(kWgmmaSpecs.size(), test_line, thread_count);
  }

  static void for_each_format(const std::vector<Format>& formats,
                              const std::function<void(const Format&, bitmill_dtype, Random&)>& test) {
    for_each_case(static_cast<int>(formats.size()) * 2, [&](int number) {
      Random random(number);
      test(formats[number / 2], dtypes()[number % 2], random);
    });
  }
};

// Short enough for compute-sanitizer, yet each case reuses its ring, takes both paths, and runs with K split and whole.
TEST_P(WgmmaKernels, OneCaseEach) {
  std::set<std::string> reached;
  const auto test = [&](Line& line) {
    Quantized weight = line.weight(kGroupRows + 13, 5, true);
    spread_scales(weight, kGroupRows + 2);
    const Trial trial = line.trial(line.width(0) - 1, weight);
    for (const int k_blocks : {1, 2}) {
      const auto plans =
          trial.plans("tile=1,rows=128,prefetch=1" + setting("tokens", line.width(0)) + setting("k_blocks", k_blocks));
      ASSERT_FALSE(plans.empty()) << bitmill_last_error();
      EXPECT_TRUE(trial.passes(forcing(plans[0])));
      reached.insert(plans[0].kernel);
    }
  };
  for_each_line(test, 1);
  EXPECT_EQ(reached.size(), kWgmmaSpecs.size());
}

// Each width is a different instruction. It serves a block of that width, or the last tokens of a wider one.
TEST_P(WgmmaKernels, EveryWidth) {
  for_each_line([](Line& line) {
    const Quantized weight = line.weight(line.random().integer(1, kGroupRows), 2, true);
    for (int number = 0; number < kWidths; ++number) {
      const int tokens = line.width(line.random().integer(0, number));
      const Trial trial = line.trial(line.width(number) - line.random().integer(0, 15), weight);
      EXPECT_TRUE(trial.passes({"tile=1,k_blocks=1" + setting("tokens", tokens)}));
    }
  });
}

// With a last part that has few tokens, and warps past the weight's edge.
TEST_P(WgmmaKernels, CandidateSchedules) {
  for_each_line([](Line& line) {
    const int tokens = line.any_width();
    const int64_t m = tokens + line.random().integer(1, 20);
    const Trial trial = line.trial(m, line.weight(line.most_rows() - line.random().integer(0, 63), 3));
    const auto plans = trial.plans("tile=1" + setting("tokens", tokens));
    ASSERT_FALSE(plans.empty()) << bitmill_last_error();
    const bool all = all_schedules() || target().is_gpu();
    for (size_t i = 0; i < (all ? plans.size() : kSampledSchedules); ++i) {
      ASSERT_TRUE(trial.passes(forcing(all || i == 0 ? plans[i] : line.random().pick(plans))));
    }
  });
}

// Blocks take turns to own a warp's patches of 16 tokens. There may be more blocks than patches, or fewer.
TEST_P(WgmmaKernels, EverySplitOfK) {
  constexpr int kSplits = 7;
  for_each_case(static_cast<int>(kernels::kWgmmaShapes.size()) * kWidths * kSplits, [](int number) {
    Random random(number);
    const int k_blocks = 2 + number % kSplits, shape = number / kSplits / kWidths;
    constexpr int kShapes = kernels::kWgmmaShapes.size();  // they take turns in the list
    Line line(device(), static_cast<int>(random.integer(0, kWgmmaSpecs.size() / kShapes - 1)) * kShapes + shape);
    const int tokens = line.width(number / kSplits % kWidths);
    const int64_t rows = kGroupRows * random.integer(1, line.most_rows() / kGroupRows);
    const Quantized weight = line.weight(rows - random.integer(0, 40), k_blocks + random.integer(0, 2));
    const Trial trial = line.trial(random.one_in(2) ? tokens : random.integer(1, tokens + 16), weight);
    const Call call{"tile=1" + setting("tokens", tokens) + setting("rows", rows) + setting("k_blocks", k_blocks)};
    EXPECT_TRUE(trial.passes(call, 2));
  });
}

// More parts than the GPU holds blocks, in two bands of tokens. A block's parts take either path, and its ring runs on
// from one into the next.
TEST_P(WgmmaKernels, BlocksTakeSeveralParts) {
  struct Case {
    Format format;
    int tokens, rows, prefetch;
    int64_t k;
  };
  const std::vector<Case> cases = {{{"int4-g128"}, 16, 64, 1, 264},     {{"int8-g16-zeros"}, 32, 128, 14, 72},
                                   {{"nvfp4"}, 16, 128, 4, 136},        {{"fp8-channel"}, 48, 64, 2, 72},
                                   {{"int4-g32-zeros"}, 80, 64, 7, 40}, {{"mxfp4"}, 160, 64, 3, 40}};
  for_each_case(static_cast<int>(cases.size()), [&](int number) {
    const Case& one = cases[number];
    Random random(number);
    const std::string schedule = "tile=1,k_blocks=1" + setting("tokens", one.tokens) + setting("rows", one.rows) +
                                 setting("prefetch", one.prefetch);
    constexpr int64_t kTokens = 1130;
    const Question huge{one.format, {kTokens, 1 << 20, one.k}, "cuda:" + std::to_string(device()), schedule};
    const int64_t row_tiles = plans_for(huge).at(0).blocks * one.tokens / kTokens + 2;
    Quantized weight = random_weight(one.format, row_tiles * one.rows - 21, one.k, random);
    for (int64_t row = 0; row < weight.n(); row += 3 * kGroupRows) spread_scales(weight, row);
    const Trial trial(device(), weight, random_inputs(dtypes()[number % 2], kTokens, weight, random));
    const bitmill_plan plan = trial.plans(schedule).at(0);
    EXPECT_GT(plan.waves, 1);
    EXPECT_TRUE(trial.passes(forcing(plan)));
  });
}

TEST_P(WgmmaKernels, OnlyRowsWithExtremeScalesTakeTheExactPath) {
  const std::vector<Format> formats = {
      {"int4-g128"}, {"int4-g32-zeros", BITMILL_F32}, {"int8-g48-zeros", BITMILL_F32, BITMILL_F32}, {"fp8-g128"}};
  for_each_format(formats, [](const Format& format, bitmill_dtype dtype, Random& random) {
    Quantized weight = random_weight(format, 3 * kGroupRows, 256, random);
    spread_scales(weight, 2 * kGroupRows - 1);
    const Trial trial(device(), weight, random_inputs(dtype, 32, weight, random));
    const Values y = trial.run({"tile=1,rows=192"});
    EXPECT_TRUE(trial.admits(y, "tile=1")) << format;
    const auto is_exact = [&](int64_t group) {
      const auto part = [&](const Values& values) { return columns(values, group * kGroupRows, kGroupRows); };
      const auto& [exact, least, most] = trial.reference();
      return within_bound(part(y), {part(exact), part(least), part(most)});
    };
    EXPECT_TRUE(is_exact(1)) << format << ", " << name_of(dtype);
    // In F16, 4 bits times 8 seldom need rounding, and the bound for fractional zero points is wide enough for it.
    if (dtype == BITMILL_F16 && (format.scale_dtype == BITMILL_BF16 || format.has_fractional_zeros())) return;
    EXPECT_FALSE(is_exact(0) || is_exact(2)) << format << ", " << name_of(dtype);
  });
}

// Exponents of a row's two scales, on both sides of each limit of the fast path.
std::vector<std::pair<int, int>> edge_exponents(bitmill_dtype scales, bitmill_dtype dtype) {
  std::vector<std::pair<int, int>> exponents;
  if (dtype == BITMILL_F16) {
    for (int apart = 8; apart <= 30; ++apart) exponents.emplace_back(7, 7 - apart);
  }
  if (scales == BITMILL_F16) {
    exponents.insert(exponents.end(), {{14, 14}, {14, -24}, {-14, -20}, {-24, -24}});
  } else {
    for (const int far : {30, 80, 82, 85, 87, 89, 90, 91, 100}) {
      exponents.insert(exponents.end(), {{far, far - 3}, {3 - far, -far}});
    }
    exponents.emplace_back(80, -89);
  }
  return exponents;
}

// Each token picks out one column, so that a weight that lost bits cannot hide behind a larger one.
TEST_P(WgmmaKernels, EdgesOfTheRanges) {
  const std::vector<Format> formats = {{"int4-g32", BITMILL_F16},
                                       {"int4-g32", BITMILL_BF16},
                                       {"int4-g32-zeros", BITMILL_F32},
                                       {"int4-g16-zeros", BITMILL_F16, BITMILL_F16},
                                       {"int8-g16", BITMILL_BF16},
                                       {"int8-g16-zeros", BITMILL_F16},
                                       {"int8-g16-zeros", BITMILL_F32, BITMILL_F32},
                                       {"fp8-g16", BITMILL_F16},
                                       {"fp8-g16", BITMILL_F32},
                                       {"mxfp4"}};
  for_each_format(formats, [](const Format& format, bitmill_dtype dtype, Random& random) {
    const auto exponents = edge_exponents(format.scale_dtype, dtype);
    Quantized weight = random_weight(format, std::ssize(exponents) * kGroupRows, 2 * format.cols_per_scale, random);
    for (int64_t row = 0; row < weight.n(); ++row) {
      const int64_t first = row / kGroupRows * kGroupRows;  // the rows are alike, or the worst would decide for all
      for (const int64_t group : {0, 1}) {
        const auto [large, small] = exponents[row / kGroupRows];
        const double scale = std::ldexp(random.real(1, 2), group == 0 ? large : small);
        weight.scales(row, group) = row == first ? rounded(format.scale_dtype, scale) : weight.scales(first, group);
        if (!weight.zeros.empty()) weight.zeros(row, group) = weight.zeros(first, group);
      }
    }
    constexpr std::array kSizes = {0x1p-14, 1.0, 0x1p14};  // no one size brings every weight into F16's range
    const Values x = make_grid(
        48, weight.k(), [&](int64_t m, int64_t k) { return k == m % 16 * weight.k() / 16 ? kSizes[m / 16] : 0; });
    EXPECT_TRUE(Trial(device(), weight, {dtype, x}).passes({"tile=1"}));
  });
}

// All terms have one sign, so nothing that the tensor cores cut off cancels.
TEST_P(WgmmaKernels, LongSumsOfOneSign) {
  for_each_format({{"int4-g128"}, {"int8-channel"}}, [](const Format& format, bitmill_dtype dtype, Random& random) {
    Quantized weight = random_weight(format, 16, 16384, random);
    for (uint8_t& code : weight.codes.cells) code |= 1 << (format.bits - 1);
    for (double& scale : weight.scales.cells) scale = std::abs(scale);
    Inputs inputs = random_inputs(dtype, 16, weight, random);
    for (double& x : inputs.x.cells) x = std::abs(x);
    EXPECT_TRUE(Trial(device(), weight, inputs).passes({"tile=1,k_blocks=1"}));
  });
}

TEST_P(WgmmaKernels, StridesAndOffsetsKeepTheBits) {
  const std::vector<Call> calls = {{.x = {.offset = 8, .gap = 64}, .y = {.gap = 3}},
                                   {.y = {.transposed = true}},
                                   {.y = {.offset = 1, .gap = 3}, .bias = {.offset = 1}},
                                   {.y = {.gap = 257}},
                                   {.y = {.step = 3}, .bias = {.step = 5}},
                                   {.no_dependent_launch = true}};
  for_each_format({{"int4-g128"}}, [&](const Format& format, bitmill_dtype dtype, Random& random) {
    const Trial trial(device(), format, {37, 77, 512}, dtype, random);
    for (const std::string schedule : {"tile=1,k_blocks=1", "tile=1,k_blocks=3"}) {
      const Values contiguous = trial.run({schedule});
      EXPECT_TRUE(trial.admits(contiguous, schedule));
      for (size_t i = 0; i < calls.size(); ++i) {
        Call call = calls[i];
        call.schedule = schedule;
        EXPECT_TRUE(same_bits(trial.run(call), contiguous)) << schedule << ", call " << i;
      }
    }
  });
}

TEST_P(WgmmaKernels, AnXWithNoAlignedRowsIsRefusedOnlyIfTheyAreForced) {
  const Trial trial(device(), {"int4-g128"}, {200, 64, 256}, BITMILL_BF16);
  for (const Placement& x : {Placement{.offset = 4}, {.gap = 4}, {.step = 2}, {.transposed = true}}) {
    EXPECT_TRUE(trial.passes({.x = x}));
    const Product product(trial.weight(), trial.inputs(), {.schedule = "tile=1", .x = x});
    const bitmill_matmul_options options = product.options();
    EXPECT_TRUE(rejects(bitmill_matmul(product.x().matrix(), trial.weight().get(), product.y().matrix(), &options),
                        "16 bytes"));
  }
}

TEST_P(WgmmaKernels, PrefetchRowsAndTokensKeepTheBits) {
  for_each_format(common_formats(), [](const Format& format, bitmill_dtype dtype, Random& random) {
    const Trial trial(device(), format, {20, 70, 2200}, dtype, random);
    const Values shallow = trial.run({"tile=1,k_blocks=1,tokens=16,rows=64,prefetch=1"});
    EXPECT_TRUE(trial.admits(shallow, "tile=1")) << format;
    for (const char* settings :
         {"tokens=16,rows=64,prefetch=14", "tokens=80,rows=192,prefetch=2", "tokens=160,rows=128,prefetch=3"}) {
      EXPECT_TRUE(same_bits(trial.run({std::string("tile=1,k_blocks=1,") + settings}), shallow)) << format << settings;
    }
  });
}

BITMILL_SUITE(WgmmaKernels, wgmma_targets());

}  // namespace
}  // namespace bitmill::tests
