// The five published rules, on both sides of each edge. Expected values are their authors', and W, S, B, T and Q are
// their terms. emulated/published_test.cpp has the edges that no named GPU shows.
#include <array>

#include "support/routing.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

struct Gpu {
  const char* name;
  int64_t sms;
};

constexpr std::array kGpus = {Gpu{"h100", 132}, Gpu{"a100", 108}, Gpu{"gb10", 48}};

bitmill_plan published(const char* operation, const Format& format, const Shape& shape, const char* device) {
  Question question = question_for(operation, format.name, shape, device);
  question.format = format;
  question.policy = "published";
  return route_for(question);
}

bitmill_plan ruled(int rule, const char* operation, const Format& format, const Shape& shape, const char* device) {
  const bitmill_plan plan = published(operation, format, shape, device);
  EXPECT_STREQ(plan.chosen_by, "published rule") << plan.reason;
  EXPECT_TRUE(says(plan.reason, "rule " + std::to_string(rule)));
  return plan;
}

bool takes_cublaslt(int64_t m, int64_t k, int64_t n, const char* device = "h100") {
  return has_knob(ruled(1, "scaled_mm", {"fp8-channel"}, {m, n, k}, device), "cublaslt");
}

TEST(PublishedRule1, TheWholeGrid) {
  struct Layer {
    int64_t k, n;
    bool is_in_region;
  };
  for (const Layer layer : {Layer{4096, 28672, true},
                            {4096, 6144, true},
                            {5376, 21504, true},
                            {5376, 28672, true},
                            {5376, 14336, true},
                            {7168, 5376, true},
                            {14336, 5376, true},
                            {28672, 5376, true},
                            {14336, 4096, false},
                            {5376, 3584, false},
                            {3584, 5376, false}}) {
    for (const int64_t m : {1, 16, 64, 256, 1024, 2048, 4096, 6144, 8192, 8320, 12288, 16384}) {
      EXPECT_EQ(takes_cublaslt(m, layer.k, layer.n), layer.is_in_region && m >= 8192)
          << "M=" << m << " K=" << layer.k << " N=" << layer.n;
    }
  }
}

// In steps of 16, which cuBLASLt needs.
TEST(PublishedRule1, Edges) {
  for (const char* device : {"h100", "h200"}) {
    EXPECT_TRUE(takes_cublaslt(8192, 4096, 6144, device));
    EXPECT_FALSE(takes_cublaslt(8191, 4096, 6144, device));
    EXPECT_FALSE(takes_cublaslt(8192, 4080, 6144, device));
    EXPECT_FALSE(takes_cublaslt(8192, 4096, 6128, device));
    EXPECT_TRUE(takes_cublaslt(8192, 7168, 5376, device));
    EXPECT_FALSE(takes_cublaslt(8191, 7168, 5376, device));
    EXPECT_FALSE(takes_cublaslt(8192, 7152, 5376, device));
    EXPECT_FALSE(takes_cublaslt(8192, 7168, 5360, device));
  }
}

TEST(PublishedRule1, WhereCublasltCannotRunTheCostModelDecides) {
  const bitmill_plan plan = published("scaled_mm", {"fp8-channel"}, {8192, 6145, 4096}, "h100");
  EXPECT_STREQ(plan.chosen_by, "cost model");
  EXPECT_TRUE(says(plan.reason, "rule 1 was skipped"));
}

TEST(PublishedRule2, ANarrowTileUnlessMIsAMultipleOf4) {
  const auto tokens = [](const Shape& shape) {
    const bitmill_plan plan = ruled(2, "scaled_mm", {"fp8-block"}, shape, "h100");
    EXPECT_EQ(knob(plan, "tile"), 1);
    return knob(plan, "tokens");
  };
  for (const int64_t m : {1, 2, 3, 5, 7, 9, 33, 4095, 4097}) EXPECT_LE(tokens({m, 4096, 7168}), 16) << m;
  for (const int64_t m : {1, 5}) EXPECT_LE(tokens({m, 7168, 16384}), 16) << m;
  for (const int64_t m : {4, 8, 32, 4096}) EXPECT_GE(tokens({m, 4096, 7168}), 128) << m;
}

TEST(PublishedRules, TheFirstTwoAreForSm90) {
  for (const char* device : {"a100", "l40s", "b200", "gb10"}) {
    for (const char* format : {"fp8-channel", "fp8-block"}) {
      EXPECT_STREQ(published("scaled_mm", {format}, {8192, 6144, 4096}, device).chosen_by, "cost model") << device;
    }
  }
}

// The warps along K, and a block's tiles of 16 columns. Only the 32-way split may span two blocks.
std::pair<int, int> split_and_tiles(const bitmill_plan& plan) {
  const int split = knob(plan, "k_split") * knob(plan, "k_blocks");
  EXPECT_EQ(knob(plan, "tile"), 0);
  EXPECT_LE(knob(plan, "k_blocks"), split == 32 ? 2 : 1) << plan.schedule;
  return {split, knob(plan, "rows") / 16};
}

int fp8_split(const Shape& shape, const char* device = "gb10") {
  const auto [split, tiles] = split_and_tiles(ruled(3, "matmul", {"fp8-g128"}, shape, device));
  EXPECT_EQ(tiles, 1);
  return split;
}

TEST(PublishedRule3, TheGenericRule) {
  for (const Gpu& gpu : kGpus) {
    SCOPED_TRACE(gpu.name);
    EXPECT_EQ(fp8_split({1, 8191, 4096}, gpu.name), 16);
    EXPECT_EQ(fp8_split({1, 8192, 4096}, gpu.name), 8);
    EXPECT_EQ(fp8_split({1, 8191, 16 * 64}, gpu.name), 16);
    EXPECT_EQ(fp8_split({1, 8191, 16 * 64 - 1}, gpu.name), 8);
    for (const int64_t n : {8191, 8192}) {
      EXPECT_EQ(fp8_split({1, n, 8 * 64}, gpu.name), 8);
      EXPECT_EQ(fp8_split({1, n, 8 * 64 - 1}, gpu.name), 4);
      EXPECT_EQ(fp8_split({1, n, 16}, gpu.name), 4);
    }
    EXPECT_EQ(fp8_split({32, 4096, 4096}, gpu.name), 16);
    EXPECT_STREQ(published("matmul", {"fp8-g128"}, {33, 4096, 4096}, gpu.name).chosen_by, "cost model");
  }
}

TEST(PublishedRule3, TheEdgesOfThe32WaySplit) {
  EXPECT_EQ(fp8_split({1, 16368, 80 * 64}), 8);
  EXPECT_EQ(fp8_split({1, 16369, 80 * 64}), 32);
  EXPECT_EQ(fp8_split({1, 5104, 128 * 64}), 16);
  EXPECT_EQ(fp8_split({1, 5105, 128 * 64}), 32);
  EXPECT_EQ(fp8_split({1, 16384, 79 * 64}), 8);
  EXPECT_EQ(fp8_split({1, 16384, 80 * 64 - 1}), 8);
  EXPECT_EQ(fp8_split({1, 16384, 80 * 64}), 32);
  EXPECT_EQ(fp8_split({1, 5120, 127 * 64}), 16);
  EXPECT_EQ(fp8_split({1, 5120, 128 * 64 - 1}), 16);
  EXPECT_EQ(fp8_split({1, 5120, 128 * 64}), 32);
  EXPECT_EQ(fp8_split({8, 16384, 80 * 64}), 32);
  EXPECT_EQ(fp8_split({8, 5120, 128 * 64}), 32);
  for (const int64_t m : {9, 16, 17, 24, 32}) {  // though blocks of 8 tokens take them
    EXPECT_EQ(fp8_split({m, 16384, 80 * 64}), 8) << m;
    EXPECT_EQ(fp8_split({m, 5120, 128 * 64}), 16) << m;
  }
}

TEST(PublishedRule3, WhereThe32WaySplitWonAndLost) {
  for (const auto& [n, k] : {std::pair{17408, 5120}, {5120, 17408}, {32768, 5120}, {248320, 5120}, {1 << 24, 5120}}) {
    EXPECT_EQ(fp8_split({1, n, k}), 32) << n;
    for (const char* device : {"rtx5090", "h100"}) EXPECT_EQ(fp8_split({1, n, k}, device), n >= 8192 ? 8 : 16) << n;
  }
  EXPECT_EQ(fp8_split({1, 32768, 32 * 64}), 8);
  EXPECT_EQ(fp8_split({1, 4096, 17408}), 16);
}

TEST(PublishedRule3, IsTheDefaultOnTheGb10AndNoOtherRuleIs) {
  for (const char* format : {"fp8-g128", "fp8-g17", "fp8-channel"}) {
    for (int64_t m = 1; m <= 8; ++m) {
      const bitmill_plan plan = route_for({{format}, {m, 17408, 5120}, "gb10", "", BITMILL_F16, 0});
      EXPECT_STREQ(plan.chosen_by, "published rule") << plan.reason;
      EXPECT_EQ(split_and_tiles(plan), std::pair(32, 1));
      EXPECT_EQ(plan.threads, m <= 4 ? 1024 : 512);
    }
  }
  EXPECT_EQ(split_and_tiles(route_for({{"fp8-g128"}, {32, 1000, 2000}, "gb10"})), std::pair(16, 1));
  EXPECT_STREQ(route_for({{"fp8-g128"}, {33, 1000, 2000}, "gb10"}).chosen_by, "cost model");
  EXPECT_STREQ(route_for({{"fp8-g128"}, {1, 1000, 2000}, "rtx5090"}).chosen_by, "cost model");
  for (const char* format : {"nvfp4", "int4-g32"}) {
    EXPECT_STREQ(route_for({{format}, {1, 1000, 2000}, "gb10"}).chosen_by, "cost model");
  }
}

struct Nvfp4Case {
  int64_t n, k;
  int split, tiles;
};

void expect_nvfp4(const char* device, int64_t m, std::initializer_list<Nvfp4Case> cases) {
  for (const auto& [n, k, split, tiles] : cases) {
    EXPECT_EQ(split_and_tiles(ruled(4, "matmul", {"nvfp4"}, {m, n, k}, device)), std::pair(split, tiles))
        << device << ", M=" << m << " N=" << n << " K=" << k;
  }
}

TEST(PublishedRule4, TheListedCases) {
  for (const int64_t m : {1, 16}) {
    for (const auto& [name, s] : kGpus) {
      expect_nvfp4(name, m,
                   {{64 * s, 5120, 2, 1},
                    {64 * s, 8192, 8, 1},
                    {256 * s, 8192, 8, 1},
                    {512 * s, 512, 2, 4},
                    {64 * s - 16, 2048, 16, 1}});
    }
    expect_nvfp4("h200", m, {{248320, 2048, 2, 4}, {512, 2048, 16, 1}, {2048, 512, 4, 1}});
    expect_nvfp4("h200", m, {{17408, 5120, 2, 1}, {17408, 8192, 8, 1}});  // the older rule took four tiles
  }
}

TEST(PublishedRule4, Edges) {
  for (const auto& [name, s] : kGpus) {
    expect_nvfp4(name, 1, {{256 * s - 64, 2048, 2, 1}, {256 * s - 63, 2048, 2, 4}});  // Q = 4S
    expect_nvfp4(name, 1, {{256 * s, 8191, 2, 4}, {256 * s, 8192, 8, 1}});            // W = 64 there
    expect_nvfp4(name, 1, {{512 * s - 64, 8192, 8, 1}, {512 * s - 63, 8192, 2, 4}});  // Q = 8S
    expect_nvfp4(name, 1, {{64 * s - 16, 2048, 16, 1}, {64 * s - 15, 2048, 2, 1}});   // T = 4S
    expect_nvfp4(name, 1, {{64 * s, 8191, 2, 1}, {64 * s, 8192, 8, 1}});              // W = 64 there
    expect_nvfp4(name, 1, {{256 * s, 16, 1, 4}, {256 * s, 255, 1, 4}, {256 * s, 256, 2, 4}});
    expect_nvfp4(name, 1, {{64 * s, 16, 1, 1}, {64 * s, 255, 1, 1}, {64 * s, 256, 2, 1}});
  }
  expect_nvfp4("h100", 1, {{512, 16, 1, 1}, {512, 8192, 16, 1}});
  for (const int w : {2, 4, 8, 16}) expect_nvfp4("h100", 1, {{512, 128 * w - 1, w / 2, 1}, {512, 128 * w, w, 1}});
}

const Format kInt4{"int4-g32", BITMILL_F16};

bool prefetches(const Shape& shape, const char* device) {
  const bitmill_plan plan = ruled(5, "matmul", kInt4, shape, device);
  EXPECT_EQ(knob(plan, "tile"), 0);
  return knob(plan, "prefetch") > 0;
}

TEST(PublishedRule5, PrefetchesBelow32BlocksPerSm) {
  EXPECT_FALSE(prefetches({1, 248320, 1024}, "h200"));
  EXPECT_TRUE(prefetches({1, 4096, 1024}, "h200"));
  EXPECT_TRUE(prefetches({1, 4096, 32}, "h200"));
  for (const auto& [name, s] : kGpus) {
    for (const int64_t m : {1, 16}) {
      EXPECT_TRUE(prefetches({m, 8 * 32 * s - 8, 1024}, name)) << name;
      EXPECT_FALSE(prefetches({m, 8 * 32 * s - 7, 1024}, name)) << name;
    }
  }
}

TEST(PublishedRules, OutsideTheirRangesTheCostModelDecides) {
  for (const Format& format : {Format{"nvfp4"}, kInt4}) {
    EXPECT_STREQ(published("matmul", format, {17, 4096, 4096}, "h100").chosen_by, "cost model") << format;
  }
  for (const char* format : {"mxfp4", "int4-g128", "int8-g32"}) {
    EXPECT_STREQ(published("matmul", {format}, {1, 4096, 4096}, "h100").chosen_by, "cost model") << format;
  }
}

}  // namespace
}  // namespace bitmill::tests
