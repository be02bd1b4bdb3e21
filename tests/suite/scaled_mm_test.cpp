// bitmill_scaled_mm against the FP64 reference: every kernel and schedule, and the hard cases.
#include <algorithm>
#include <cmath>
#include <map>

#include "families/w8a8_mma/specs.hpp"
#include "support/decoders.hpp"
#include "support/numbers.hpp"
#include "support/scaled.hpp"
#include "support/target.hpp"
#include "support/threads.hpp"

namespace bitmill::tests {
namespace {

constexpr kernels::ByteWeights kE4m3{kernels::ByteSource::unpacked, false};
constexpr std::array kOutputTypes = {BITMILL_F16, BITMILL_BF16};
constexpr std::array kMainKinds = {ScaleKind::token_and_output, ScaleKind::blocks};

Values rounded_values(bitmill_dtype dtype, Values values) {
  for (double& value : values.cells) value = rounded(dtype, value);
  return values;
}

class ScaledMm : public OnTarget {
 protected:
  ScaledInputs inputs(const Shape& shape, ScaleKind kind) {
    return random_scaled_inputs(shape, kind, random_.pick(kOutputTypes), random_);
  }

  // Every code is `code` and every scale `scale`, with no bias.
  ScaledInputs uniform(const Shape& shape, ScaleKind kind, bitmill_dtype dtype, double code, double scale) {
    ScaledInputs made = exact_scaled_inputs(shape, kind, dtype, random_);
    for (Values* codes : {&made.a, &made.b}) std::ranges::fill(codes->cells, code);
    for (Values* scales : {&made.scale_a, &made.scale_b}) std::ranges::fill(scales->cells, scale);
    made.bias = {};
    return made;
  }

  static Values run(const ScaledInputs& given, const ScaledCall& call = {}) {
    return ScaledProduct(device(), given, call).run();
  }

  static void expect_within_bound(const ScaledInputs& given, const ScaledCall& call = {}) {
    for (const ScaledCall& one : in_each_family(device(), given, call))
      EXPECT_TRUE(scaled_passes(device(), given, one));
  }

  static void expect_values(const ScaledInputs& given, const Values& expected) {
    for (const ScaledCall& call : in_each_family(device(), given)) {
      EXPECT_TRUE(same_values(run(given, call), expected)) << call.schedule;
    }
  }

  Random random_;
};

class ScaledKernels : public ScaledMm {};

// Ragged on all sides, with several blocks each way, rings that wrap, and teams with unequal shares.
TEST_P(ScaledKernels, OneCaseEach) {
  for (const kernels::W8a8MmaShape& shape : kernels::kW8a8MmaShapes) {
    const bool narrow = shape.team_warps() == 1;
    const ScaledCall call{.schedule = "tile=0,prefetch=1,rows=" + std::to_string(shape.rows) +
                                      ",tokens=" + std::to_string(shape.tokens) + (narrow ? ",k_split=3" : "")};
    for (const ScaleKind kind : kMainKinds) {
      const ScaledInputs given = inputs({shape.tokens + 3, 131, narrow ? 912 : 272}, kind);
      EXPECT_EQ(scaled_plans(device(), given, call).at(0).kernel,
                "mma/w8a8/" + std::to_string(shape.rows) + "x" + std::to_string(shape.tokens));
      EXPECT_TRUE(scaled_passes(device(), given, call));
    }
  }
}

// The sums are exact, so that no kernel's low precision can hide a misplaced term.
TEST_P(ScaledKernels, CandidateSchedules) {
  const bool all = all_schedules() || target().is_gpu();
  for (const auto& [kind, fast] : {std::pair{kMainKinds[0], false}, {kMainKinds[0], true}, {kMainKinds[1], false}}) {
    const Shape shape = all && target().is_gpu() ? Shape{67, 200, 2064} : Shape{19, 40, 1168};
    const ScaledInputs given = exact_scaled_inputs(shape, kind, BITMILL_F16, random_);
    const Values expected = rounded_values(given.dtype, scaled_reference(given).exact);
    ScaledProduct product(device(), given, {.fast_accumulation = fast});
    const auto plans = scaled_plans(device(), given, product.call);
    ASSERT_FALSE(plans.empty()) << bitmill_last_error();
    for (const bitmill_plan& plan : plans) {
      if (!all && &plan != plans.data() && !random_.one_in(10)) continue;
      product.call.schedule = plan.schedule;
      product.y.write({});
      EXPECT_TRUE(same_values(product.run(), expected)) << plan.schedule;
    }
  }
}

class ScaledWgmmaKernels : public OnWgmma<ScaledMm> {
 protected:
  // With exact sums, so that the tensor cores' low precision cannot hide a misplaced term. Returns the kernel's name.
  // The shape's m is cut into the width and its n into the height, so both are turned if the kernel is.
  std::string expect_exact(const kernels::W8a8WgmmaSpec& tile, Shape shape, int width, int height,
                           const std::string& rest, int32_t least_shared_bytes = 0) {
    if (tile.summing == kernels::Summing::blocks) {
      std::swap(shape.m, shape.n);
      std::swap(width, height);
    }
    const std::string schedule = "tokens=" + std::to_string(width) + ",rows=" + std::to_string(height) + "," + rest;
    const ScaledInputs given = exact_scaled_inputs(shape, kMainKinds.at(tile.summing >= kernels::Summing::blocks),
                                                   random_.pick(dtypes()), random_);
    const ScaledCall call{.scale_a = {.transposed = random_.one_in(2)},
                          .scale_b = {.transposed = random_.one_in(2)},
                          .schedule = "tile=1," + schedule,
                          .fast_accumulation = tile.summing == kernels::Summing::fast};
    const bitmill_plan plan = scaled_plans(device(), given, call).at(0);
    EXPECT_GE(plan.shared_bytes, least_shared_bytes) << schedule;
    std::string kernel = plan.kernel;
    EXPECT_TRUE(same_values(run(given, call), rounded_values(given.dtype, scaled_reference(given).exact)))
        << kernel << ", " << schedule;
    return kernel;
  }
};

// Ragged on all sides, in every width, with rings that wrap. Some parts span two blocks of scales.
TEST_P(ScaledWgmmaKernels, OneCaseEach) {
  for (int line = 0; line < std::ssize(kernels::kSpecs<kernels::W8a8WgmmaSpec>); ++line) {
    const kernels::W8a8WgmmaSpec tile = kernels::kSpecs<kernels::W8a8WgmmaSpec>[line];
    for (int narrower = 0; narrower < 4 && tile.weights == kE4m3; ++narrower) {
      const bool would_turn = tile.summing == kernels::Summing::groups && narrower == 0;
      const int width = tile.shape.tokens - (would_turn ? 1 : narrower) * tile.shape.step;
      const int k_blocks = narrower < 2 ? 1 : 2 + line % 3;
      const std::string rest = "k_blocks=" + std::to_string(k_blocks) + ",prefetch=" + std::to_string(1 + line % 2);
      const int height = tile.shape.warpgroups * 64;
      const int64_t parts = tile.summing == kernels::Summing::blocks && width <= 128 ? 3 : 1;
      EXPECT_EQ(expect_exact(tile, {parts * width - 3, height + 11, 528}, width, height, rest), name_of(tile));
    }
  }
}

TEST_P(ScaledWgmmaKernels, BlocksTakeSeveralParts) {
  for (const auto summing : {kernels::Summing::rows, kernels::Summing::fast, kernels::Summing::blocks}) {
    expect_exact({summing, kE4m3, kernels::kWgmmaShapes[0]}, {16 * 133 + 1, 130, 144}, 16, 128, "k_blocks=1");
    expect_exact({summing, kE4m3, kernels::kWgmmaShapes[0]}, {16 * 89 + 1, 257, 16}, 16, 128, "k_blocks=1");
  }
}

// An odd count of blocks along the rows leaves one block of a pair with none.
TEST_P(ScaledWgmmaKernels, PairsShareTheirLoads) {
  for (const kernels::W8a8WgmmaSpec& tile : kernels::kSpecs<kernels::W8a8WgmmaSpec>) {
    const int width = tile.shape.tokens - tile.shape.step;
    if (tile.weights == kE4m3) expect_exact(tile, {width - 3, 139, 528}, width, 64, "pair=1,prefetch=2");
  }
}

// Blocks take three parts, so that the buffer is filled twice. The first or second is ragged on one side or the other.
TEST_P(ScaledWgmmaKernels, TilesPassThroughTheEpilogueBuffer) {
  using kernels::Summing;
  const auto with_buffer = [](int stages, int width) {
    constexpr int kPatches = 4 * kernels::kFragmentOutputBytes;
    return stages * ((width + 64) * 128 + 1024) + kPatches + width * 64 * 2;
  };
  for (const Summing summing : {Summing::fast, Summing::blocks, Summing::groups}) {
    const std::string rest = std::string("k_blocks=1,prefetch=11,pair=") + (summing == Summing::groups ? "0" : "1");
    expect_exact({summing, kE4m3, kernels::kWgmmaShapes[0]}, {16 * 139 + 8, 72, 16}, 16, 64, rest, with_buffer(12, 16));
  }
  for (const Summing summing : {Summing::rows, Summing::blocks}) {
    expect_exact({summing, kE4m3, kernels::kWgmmaShapes[2]}, {152, 64 * 132 + 8, 16}, 160, 64,
                 "k_blocks=1,prefetch=4,pair=0", with_buffer(5, 160));
  }
}

TEST_P(ScaledWgmmaKernels, RandomValuesStayWithinTheBound) {
  for (const ScaleKind kind : kScaleKinds) {
    for (const bool fast : {false, true}) {
      EXPECT_TRUE(scaled_passes(device(), inputs({random_.integer(1, 200), 70, 400}, kind),
                                {.y = {.gap = 1}, .schedule = "tile=1", .fast_accumulation = fast}));
    }
  }
}

TEST_P(ScaledKernels, TokensInSeveralBands) {
  EXPECT_TRUE(scaled_passes(device(), inputs({8 * 19 + 1, 33, 16}, kMainKinds[0]), {.schedule = "rows=16,tokens=8"}));
}

TEST_P(ScaledKernels, TeamsWithNoStep) {
  EXPECT_TRUE(scaled_passes(device(), inputs({5, 20, 144}, kMainKinds[1]), {.schedule = "k_split=7,prefetch=3"}));
}

TEST_P(ScaledMm, EveryKindOfScalesAndOutputType) {
  for (const ScaleKind kind : kScaleKinds) {
    for (const bitmill_dtype dtype : kOutputTypes) {
      ScaledInputs given = random_scaled_inputs({7, 140, 272}, kind, dtype, random_);
      expect_within_bound(given);
      given.bias = {};
      expect_within_bound(given, {.fast_accumulation = true});
    }
  }
}

TEST_P(ScaledMm, ShapesOffTheGridAndEmptyOnes) {
  const std::vector<Shape> shapes = {{1, 1, 1},     {2, 16, 34},   {3, 96, 464},  {5, 129, 129},
                                     {33, 1, 1472}, {129, 17, 15}, {17, 576, 32}, {300, 8, 144},
                                     {0, 40, 256},  {4, 0, 256},   {3, 130, 0},   {0, 0, 0}};
  for (const Shape& shape : shapes) {
    for (const ScaleKind kind : kMainKinds) expect_within_bound(inputs(shape, kind));
  }
}

// In each, a scale's shape alone would fit another kind too.
TEST_P(ScaledMm, ShapesOfScalesThatLookAlike) {
  for (const Shape& shape : std::vector<Shape>{{2, 2, 256}, {1, 3, 384}, {3, 130, 128}, {2, 128, 128}, {1, 256, 64}}) {
    for (const ScaleKind kind : kScaleKinds) expect_within_bound(inputs(shape, kind));
  }
}

TEST_P(ScaledMm, ScalesAsARowOrAColumnAndCodesAsBytes) {
  const ScaledInputs given = inputs({2, 2, 256}, ScaleKind::token_and_output);
  const ScaledProduct product(device(), given);
  const auto turned = [](const bitmill_matrix& matrix) {
    return bitmill_matrix{matrix.data, matrix.dtype,      matrix.device,    matrix.cols,
                          matrix.rows, matrix.col_stride, matrix.row_stride};
  };
  const bitmill_matrix scale_a = turned(*product.scale_a.matrix()), scale_b = turned(*product.scale_b.matrix());
  bitmill_matrix a = *product.a.matrix(), b = *product.b.matrix();
  a.dtype = b.dtype = BITMILL_U8;
  const bitmill_scaled_mm_options options = product.options();
  check(bitmill_scaled_mm(&a, &b, &scale_a, &scale_b, product.y.matrix(), &options));
  EXPECT_TRUE(same_bits(product.y.read(), run(given)));
}

TEST_P(ScaledMm, StridedAndMisalignedTensors) {
  const Placement columns{.transposed = true};
  const std::vector<ScaledCall> calls = {
      {.a = {.gap = 64}, .b = {.offset = 16, .gap = 16, .transposed = true}},
      {.a = {.offset = 1}, .y = {.offset = 1}},
      {.b = {.gap = 1, .transposed = true}, .y = {.gap = 257 - 132}},
      {.a = columns, .b = {}, .y = columns},
      {.a = {.step = 2}, .bias = {.step = 3}, .y = {.step = 2}},
      {.scale_a = {.gap = 3, .transposed = true}, .scale_b = columns},
      {.scale_a = {.offset = 1, .gap = 1, .step = 2}, .scale_b = {.gap = 2, .step = 3}}};
  for (const ScaledCall& call : calls) {
    for (const ScaleKind kind : kMainKinds) expect_within_bound(inputs({9, 132, 272}, kind), call);
  }
  // Aligned rows that end inside a vector, with NaN behind them.
  expect_within_bound(inputs({70, 70, 139}, kMainKinds[1]), {.a = {.gap = 5}, .b = {.gap = 5, .transposed = true}});
}

// Each code stands alone in its row, at a place along K that differs from row to row. Then the factors change sides.
TEST_P(ScaledMm, EveryCodeCountsExactly) {
  ScaledInputs given = uniform({256, 4, 16}, ScaleKind::tensor, BITMILL_BF16, 1, 1);
  given.a = make_grid(256, 16, [](int64_t m, int64_t k) { return k == m % 16 ? decode(BITMILL_E4M3, m) : 0; });
  given.b = make_grid(16, 4, [](int64_t, int64_t n) { return std::array{1.0, -448.0, 0x1p-9, 0.0}[n]; });
  const auto flipped = [](const Values& values) {
    return make_grid(values.cols, values.rows, [&](int64_t row, int64_t col) { return values(col, row); });
  };
  ScaledInputs swapped = given;
  swapped.a = flipped(given.b);
  swapped.b = flipped(given.a);
  for (const ScaledCall& call : in_each_family(device(), given)) {
    for (const Values& y : {run(given, call), flipped(run(swapped, call))}) {
      for (int64_t i = 0; i < std::ssize(y.cells); ++i) {
        const double expected = decode(BITMILL_E4M3, i / 4) * given.b(0, i % 4);
        EXPECT_TRUE(std::isnan(expected) ? std::isnan(y.cells[i]) : y.cells[i] == expected) << "code " << i / 4;
      }
    }
  }
}

TEST_P(ScaledMm, OnlyTheTrueResultOverflows) {
  const Shape shape{2, 3, 256};
  for (const ScaleKind kind : kMainKinds) {
    expect_values(uniform(shape, kind, BITMILL_F16, 256, 0x1p-5), {2, 3, 16384});
    expect_values(uniform(shape, kind, BITMILL_BF16, 256, 1), {2, 3, 0x1p24});
    expect_values(uniform(shape, kind, BITMILL_F16, 256, 1), {2, 3, HUGE_VAL});
    for (const double scale : {0x1p120, 0x1p-120}) {
      ScaledInputs given = uniform(shape, kind, BITMILL_BF16, 256, scale);
      std::ranges::fill(given.scale_b.cells, 1 / scale);
      expect_values(given, {2, 3, 0x1p24});
    }
  }
}

TEST_P(ScaledMm, ZeroRowsGiveTheBias) {
  for (const ScaleKind kind : kMainKinds) {
    ScaledInputs given = inputs({1, 130, 144}, kind);
    std::ranges::fill(given.a.cells, 0);
    given.bias = make_grid(1, 130, [](int64_t, int64_t n) { return n; });
    expect_values(given, given.bias);
  }
}

TEST_P(ScaledMm, NanInPaddingRowsStaysThere) {
  constexpr int64_t kReal = 7;
  for (const ScaleKind kind : kMainKinds) {
    const ScaledInputs clean = inputs({64, 24, 144}, kind);
    ScaledInputs given = clean;
    for (Values* values : {&given.a, &given.scale_a}) {
      std::fill(values->cells.begin() + kReal * values->cols, values->cells.end(), std::nan(""));
    }
    for (const ScaledCall& call : in_each_family(device(), given)) {
      EXPECT_TRUE(same_bits(row_range(run(given, call), 0, kReal), row_range(run(clean, call), 0, kReal)));
    }
  }
}

TEST_P(ScaledMm, TheSameBitsFromEveryRunAndThread) {
  const ScaledInputs given = inputs({3, 48, 4096}, ScaleKind::blocks);
  for (const ScaledCall& call : in_each_family(device(), given)) {
    const Values first = run(given, call);
    on_threads(4, [&](int) { EXPECT_TRUE(same_bits(run(given, call), first)); });
  }
}

TEST_P(ScaledMm, BadCallsAreRejectedAndWriteNothing) {
  const ScaledProduct product(device(), random_scaled_inputs({3, 130, 256}, ScaleKind::blocks, BITMILL_F16, random_));
  struct Arguments {
    bitmill_matrix a, b, scale_a, scale_b, bias, y;
    bitmill_scaled_mm_options options;
  };
  const auto with = [&](const auto& change) {
    Arguments it{*product.a.matrix(),    *product.b.matrix(), *product.scale_a.matrix(), *product.scale_b.matrix(),
                 *product.bias.matrix(), *product.y.matrix(), product.options()};
    it.options.bias = &it.bias;
    change(it);
    return bitmill_scaled_mm(&it.a, &it.b, &it.scale_a, &it.scale_b, &it.y, &it.options);
  };
  EXPECT_TRUE(rejects(bitmill_scaled_mm(nullptr, nullptr, nullptr, nullptr, nullptr, nullptr), "a is NULL"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.a.dtype = BITMILL_F16; }), "a has dtype float16"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.b.data = nullptr; }), "its data is NULL"));
  EXPECT_TRUE(rejects(with([](auto& it) { std::swap(it.b.rows, it.b.cols); }), "b must be [K, N]"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.a.rows = int64_t{1} << 31, it.a.row_stride = 0; }), "split it"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.scale_b.dtype = BITMILL_BF16; }), "scale_b has dtype bfloat16"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.scale_a.cols = 1; }), "block scales of [3, 2] and [2, 2]"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.scale_b.rows = it.scale_b.cols = 1; }), "scale_b has shape [1, 1]"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.y.dtype = BITMILL_E4M3; }), "y has dtype"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.y.cols = 129; }), "it must be [3, 130]"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.y.row_stride = 0; }), "elements overlap"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.y.data = it.b.data; }), "y overlaps"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.bias.dtype = BITMILL_BF16; }), "the same type"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.bias.cols = 3; }), "bias has shape [1, 3]"));
  EXPECT_TRUE(rejects(with([](auto& it) { ++it.scale_a.device; }), "scale_a is on cuda:"));
  EXPECT_TRUE(rejects(with([](auto& it) { it.options.size = 0; }), "sizeof"));
  const std::map<std::string, std::string> schedules = {{"tile=0,rows=48", "use one of 16 by 8"},
                                                        {"tile=0,window=2", "use those"},
                                                        {"tile=0,rows=128,k_split=2", "allows a k_split of 1"},
                                                        {"tile=0,rows=128,prefetch=20", "shared memory"}};
  for (const auto& entry : schedules) {
    EXPECT_TRUE(rejects(with([&](auto& it) { it.options.schedule = entry.first.c_str(); }),
                        target().is_cpu() ? "on the CPU" : entry.second));
  }
  EXPECT_TRUE(std::ranges::all_of(product.y.read().cells, [](double value) { return std::isnan(value); }));
}

BITMILL_SUITE(ScaledKernels, kernel_targets());
BITMILL_SUITE(ScaledWgmmaKernels, wgmma_targets());
BITMILL_SUITE(ScaledMm, main_targets());

}  // namespace
}  // namespace bitmill::tests
