// Which kernels a call launches, and that explaining, measuring and tuning see the same ones.
#include <gmock/gmock.h>

#include <map>

#include "abi/handles.hpp"
#include "base/error.hpp"
#include "emulated/devices.hpp"
#include "support/experts.hpp"
#include "support/routing.hpp"
#include "support/status.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {
namespace {

using emulator::kA100, emulator::kH100;
using testing::ElementsAre;
using testing::StartsWith;

constexpr size_t kMiB = 1 << 20;
constexpr Fusing kAllFusions{true, BITMILL_GATE_SILU, true};

std::vector<kernels::Launch> launches_of(const std::function<bitmill_status()>& calls) {
  std::vector<kernels::Launch> list;
  emulator::launched = &list;
  const bitmill_status status = calls();
  emulator::launched = nullptr;
  check(status);
  return list;
}

std::vector<std::string> names_of(const std::vector<kernels::Launch>& list) {
  std::vector<std::string> names(list.size());
  std::ranges::transform(list, names.begin(), [](const kernels::Launch& launch) { return launch.kernel.name; });
  return names;
}

class Launches : public testing::Test {
 protected:
  static constexpr size_t kWorkspaceBytes = 36 * kMiB;

  // Nothing runs, so the weight needs neither its memory nor values. The residual is y.
  std::vector<kernels::Launch> dry_run(int device, const Question& question) {
    const auto [m, n, k] = question.shape;
    const Fusing& fusing = question.fusing;
    std::byte* const memory = memories_.try_emplace(device, device, 62 * kMiB).first->second.data();
    const auto part = [&](size_t mib, int64_t rows, int64_t cols, bitmill_dtype dtype) {
      return bitmill_matrix{memory + mib * kMiB, dtype, device, rows, cols, cols, 1};
    };
    const bitmill_matrix x = part(0, m, k, question.dtype), gamma = part(4, 1, k, question.dtype);
    const bitmill_matrix y = part(5, m, fusing.gate != BITMILL_GATE_NONE ? n / 2 : n,
                                  question.out_dtype != 0 ? question.out_dtype : question.dtype);
    const Weight weight(device, question.format, n, k, memory + 61 * kMiB, SIZE_MAX);
    weight.get()->filled = true;
    auto options = sized<bitmill_matmul_options>();
    options.workspace = memory + 25 * kMiB;
    options.workspace_bytes = kWorkspaceBytes;
    options.schedule = question.schedule.c_str();
    options.activations = question.activations;
    options.norm_gamma = fusing.norm ? &gamma : nullptr;
    options.gate = fusing.gate;
    options.residual = fusing.residual ? &y : nullptr;
    options.invariant = question.invariant ? 1 : 0;
    return launches_of([&] {
      double us = 0;
      emulator::stopwatch = &us;
      const bitmill_status status = bitmill_matmul(&x, weight.get(), &y, &options);
      emulator::stopwatch = nullptr;
      return status;
    });
  }

  std::vector<std::string> launches(int device, const Format& format, const Shape& shape, bitmill_dtype dtype,
                                    const Fusing& fusing) {
    return names_of(
        dry_run(device, {.format = format, .shape = shape, .device = "", .dtype = dtype, .fusing = fusing}));
  }

  // Returns the steps.
  std::vector<bitmill_step> expect_as_explained(int device, Question question) {
    question.device = "cuda:" + std::to_string(device);
    question.workspace_bytes = kWorkspaceBytes;
    std::vector<bitmill_step> steps = steps_for(question);
    std::vector<std::tuple<std::string, int64_t, int64_t, int64_t>> explained, launched;
    for (const bitmill_step& step : steps)
      explained.emplace_back(step.kernel, step.blocks, step.threads, step.shared_bytes);
    for (const auto& [kernel, grid, block, cluster, shared_bytes] : dry_run(device, question)) {
      const int64_t ours = kernel.code != nullptr ? 1 : 0;
      launched.emplace_back(kernel.name, ours * grid[0] * grid[1] * grid[2], ours * block[0] * block[1] * block[2],
                            shared_bytes);
    }
    EXPECT_EQ(explained, launched) << question.format << " M=" << question.shape.m << ", " << question.schedule;
    return steps;
  }

 private:
  std::map<int, Memory> memories_;
};

TEST_F(Launches, ADecodingLayerTakesFour) {
  const std::array<std::tuple<int64_t, int64_t, Fusing>, 4> layer = {{{6144, 4096, {.norm = true}},
                                                                      {4096, 4096, {.residual = true}},
                                                                      {28672, 4096, {true, BITMILL_GATE_SILU, false}},
                                                                      {4096, 14336, {.residual = true}}}};
  for (const char* format : {"int4-g128", "int4-g32", "int4-g128-zeros", "int8-g128", "fp8-channel", "fp8-block",
                             "fp8-g128", "nvfp4", "mxfp4", "bf16"}) {
    for (const auto& [n, k, fusing] : layer) {
      for (int64_t m = 1; m <= 16; ++m) {
        EXPECT_THAT(launches(kH100, {format}, {m, n, k}, BITMILL_BF16, fusing), ElementsAre(StartsWith("fused-")))
            << format << " M=" << m << " N=" << n;
      }
      EXPECT_THAT(launches(kA100, {format}, {4, n, k}, BITMILL_BF16, fusing), ElementsAre(StartsWith("fused-")));
    }
  }
}

TEST_F(Launches, ADecodingBlockOfExpertsTakesFour) {
  Random random;
  for (const int device : {kH100, kA100, emulator::kGb10}) {
    const Stack up = random_stack(device, {"int4-g128"}, 32, 16, 128, random);
    const Stack down = random_stack(device, {"int4-g128"}, 32, 128, 8, random);
    for (const auto& [format, dtype, m] : {std::tuple("bf16", BITMILL_BF16, 1), {"int8-g128", BITMILL_F16, 16}}) {
      const Weight weight(device, random_weight({format}, 32, 128, random));
      auto router = sized<bitmill_router>();
      router.weight = weight.get();
      router.top_k = 2;
      MoeInputs inputs{dtype, {m, 128, 1}, {m, 2}, {m, 2}};
      inputs.residual = inputs.x;
      inputs.gamma = {1, 128, 1};
      inputs.router = &router;
      const MoeCall call({device, up, down}, inputs);
      EXPECT_THAT(
          names_of(launches_of([&] { return call.run(); })),
          ElementsAre(StartsWith("router/"), StartsWith("grouped-"), StartsWith("grouped-"), StartsWith("combine/")));
    }
  }
}

TEST_F(Launches, ARouterThatIsTooLargeForOneBlockRunsAsAProduct) {
  Random random;
  const Stack up = random_stack(kA100, {"int4-g128"}, 1, 2, 2112, random);
  const Stack down = random_stack(kA100, {"int4-g128"}, 1, 1, 1, random);
  const Weight weight(kA100, random_weight({"bf16"}, 128, 2112, random));
  auto router = sized<bitmill_router>();
  router.weight = weight.get();
  router.top_k = 1;
  MoeInputs inputs{BITMILL_BF16, {1, 2112, 1}, {1, 1}, {1, 1}};
  inputs.map = {1, 128, 0};
  inputs.router = &router;
  const MoeCall call({kA100, up, down}, inputs);
  EXPECT_THAT(names_of(launches_of([&] { return call.run(); })), testing::Contains("route"));
}

TEST_F(Launches, WhatAKernelCannotFuseRunsBesideIt) {
  EXPECT_THAT(launches(kH100, {"nvfp4"}, {1, 4096, 4096}, BITMILL_BF16, {}), ElementsAre(StartsWith("stream/")));
  EXPECT_THAT(launches(kH100, {"nvfp4"}, {1, 4096, 4096}, BITMILL_F16, kAllFusions),
              ElementsAre("normalize/fp16", StartsWith("fused-")));
  EXPECT_THAT(launches(kH100, {"nvfp4"}, {256, 4096, 4096}, BITMILL_BF16, kAllFusions),
              ElementsAre("normalize/bf16", StartsWith("wgmma/")));
  EXPECT_THAT(launches(kH100, {"int4-g48"}, {1, 4096, 4096}, BITMILL_BF16, {.residual = true}),
              ElementsAre(StartsWith("stream/"), "finish/bf16"));
}

TEST_F(Launches, ABodyAndItsRemainderFuseApart) {
  const RestoresRouting restores;
  check(bitmill_set_overrides("tile=1,body=256"));
  EXPECT_THAT(launches(kH100, {"nvfp4"}, {257, 4096, 4096}, BITMILL_BF16, {.residual = true}),
              ElementsAre(StartsWith("wgmma/"), StartsWith("fused-")));
  EXPECT_THAT(launches(kH100, {"int4-g48"}, {257, 4096, 4096}, BITMILL_BF16, {.residual = true}),
              ElementsAre(StartsWith("wgmma/"), StartsWith("stream/"), "finish/bf16"));
}

TEST_F(Launches, AnOverrideMayUseAFusedCallsWorkspace) {
  const RestoresRouting restores;
  check(bitmill_set_overrides("k_blocks=2"));
  const auto names = launches(kA100, {"nvfp4"}, {1, 4096, 4096}, BITMILL_BF16, {.residual = true});
  EXPECT_THAT(names, ElementsAre(StartsWith("stream/"), StartsWith("sum"), "finish/bf16"));
}

TEST_F(Launches, AreTheStepsThatExplainGives) {
  Random random;
  for (const int device : {kH100, kA100}) {
    for (const char* format : {"int4-g128", "int4-g48", "fp8-block", "bf16"}) {
      for (const int64_t m : {1, 16, 40, 257}) {
        for (const std::string schedule : {"", "", "k_blocks=2", "body=32", "cublaslt=1"}) {
          const bool fp8 = Format(format).kind == Kind::fp8 && random.one_in(2);
          expect_as_explained(device, {.format = {format},
                                       .shape = {m, 512, 4096},
                                       .device = "",
                                       .schedule = schedule,
                                       .activations = fp8 ? BITMILL_ACTIVATIONS_FP8 : BITMILL_ACTIVATIONS_AS_GIVEN,
                                       .invariant = schedule.empty() && random.one_in(2),
                                       .fusing = {random.one_in(2), random.pick({0, 1}), random.one_in(2)},
                                       .out_dtype = random.pick({0, int{BITMILL_F32}})});
        }
      }
    }
  }
}

// 256 tokens of this N fill the room that Hopper's workspace has for a product.
TEST_F(Launches, AStagedProductTakesItsTokensInBatches) {
  std::string all;
  const Question question{.format = {"fp8-g48"},
                          .shape = {600, 32768, 256},
                          .device = "",
                          .schedule = "tile=0",
                          .activations = BITMILL_ACTIVATIONS_FP8,
                          .fusing = kAllFusions};
  for (const bitmill_step& step : expect_as_explained(kH100, question)) {
    const std::string name = step.kernel;
    all += text(name.substr(0, name.find('/')), ' ', step.first_token, '+', step.tokens, "; ");
  }
  EXPECT_EQ(all,
            "quantize 0+256; stream 0+256; finish 0+256; "
            "quantize 256+256; stream 256+256; finish 256+256; "
            "quantize 512+88; stream 512+88; finish 512+88; ");
}

TEST_F(Launches, CublasLtsCopyOfTheWeightServesEveryBatch) {
  const Question question{.format = {"int4-g128"},
                          .shape = {600, 32768, 256},
                          .device = "h100",
                          .schedule = "cublaslt=1",
                          .fusing = kAllFusions};
  std::map<std::string, int> counts;
  for (const bitmill_step& step : steps_for(question)) ++counts[step.kernel];
  EXPECT_EQ(counts["cublaslt"], 3);
  EXPECT_EQ(counts["dequantize"], 1);
}

// The emulator's times are the same in any company, so a block's is the sum of its products'.
TEST_F(Launches, AMeasuredBlockRunsItsProductsFusedAndInOrder) {
  Random random;
  const Weight up(kH100, random_weight({"nvfp4"}, 128, 64, random)),
      down(kH100, random_weight({"bf16"}, 64, 64, random));
  const std::array<bitmill_block_product, 2> products = {
      {{sizeof(bitmill_block_product), up.get(), nullptr, 1, BITMILL_GATE_SILU, 0, 0},
       {sizeof(bitmill_block_product), down.get(), "tile=1", 0, 0, 1, 0}}};
  auto arm = sized<bitmill_arm>();
  arm.m = 2;
  auto timing = sized<bitmill_timing>();
  const auto measure = [&](size_t first, size_t count) {
    return names_of(launches_of([&] { return bitmill_measure_block(&products[first], count, &arm, 1, 1, &timing); }));
  };
  EXPECT_THAT(measure(0, 2), ElementsAre(StartsWith("fused-stream/fp4"), StartsWith("wgmma/bf16")));
  double unexplained_us = timing.median_us;
  for (const size_t product : {0, 1}) {
    measure(product, 1);
    unexplained_us -= timing.median_us;
  }
  EXPECT_EQ(unexplained_us, 0);
}

// A launch takes the emulator 10 to 20 us. The others are the checks of results, which have one product each.
TEST_F(Launches, TheTunerTimesABlockFusedAndInOrder) {
  Question question{.format = {"int4-g128"}, .shape = {1, 64, 256}, .device = "cuda:0", .fusing = {.norm = true}};
  const CProblem first(question);
  question.format = {"nvfp4"};
  question.fusing = {.residual = true};
  question.follows = true;
  const CProblem second(question);
  const std::array problems = {first.problem(), second.problem()};
  const Table table;
  auto options = sized<bitmill_tune_options>();
  options.seconds = 1e6;  // never the limit
  const auto names = names_of(launches_of([&] { return bitmill_tune(problems.data(), 2, &options, table.get()); }));
  size_t blocks = 0;
  for (size_t i = 1; i < names.size(); ++i) {
    blocks += names[i - 1].starts_with("fused-stream/int4") && names[i].starts_with("fused-stream/fp4") ? 1 : 0;
  }
  EXPECT_GT(2 * blocks, names.size() * 3 / 4);
  EXPECT_EQ(table.routes().size(), 2);
  for (const bitmill_route& route : table.routes()) EXPECT_GE(route.us, 20);
}

}  // namespace
}  // namespace bitmill::tests
