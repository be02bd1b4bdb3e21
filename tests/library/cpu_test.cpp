// What only the CPU back end has: a thread count, an interrupt, and a choice of instruction set.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <vector>

#include "support/activations.hpp"
#include "support/status.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

class Cpu : public testing::Test {
 protected:
  void TearDown() override { check(bitmill_set_threads(0)); }
};

TEST_F(Cpu, BitsDoNotDependOnTheThreadCount) {
  for (const Format& format : common_formats()) {
    for (const Shape& shape : {Shape{1, 1100, 2100}, Shape{200, 100, 600}}) {
      const Trial trial(BITMILL_CPU, format, shape, BITMILL_F32);
      check(bitmill_set_threads(1));
      const Values alone = trial.run();
      EXPECT_TRUE(within_bound(alone, trial.reference())) << format;
      for (const int threads : {2, 7}) {
        check(bitmill_set_threads(threads));
        EXPECT_TRUE(same_bits(trial.run(), alone)) << format << ", " << threads << " threads";
      }
    }
  }
}

TEST_F(Cpu, TheThreadCountIsTheCallers) {
  const int32_t usual = bitmill_get_threads();
  EXPECT_GE(usual, 1);
  check(bitmill_set_threads(usual + 3));
  EXPECT_EQ(bitmill_get_threads(), usual + 3);
  check(bitmill_set_threads(0));
  EXPECT_EQ(bitmill_get_threads(), usual);
}

// The pool runs its tasks on the calling thread, last to first.
TEST_F(Cpu, AnEnginesPoolTakesTheLibrarysPlace) {
  const Trial trial(BITMILL_CPU, {"int4-g32"}, {40, 1100, 2100}, BITMILL_F32);
  const Values usual = trial.run();
  std::vector<size_t> counts;
  auto pool = sized<bitmill_thread_pool>();
  EXPECT_TRUE(fails(bitmill_set_thread_pool(&pool), BITMILL_INVALID_ARGUMENT, "pool.run"));
  pool.run = [](void* context, void (*task)(void*, size_t), void* argument, size_t count) {
    static_cast<std::vector<size_t>*>(context)->push_back(count);
    while (count > 0) task(argument, --count);
  };
  pool.context = &counts;
  pool.threads = 5;
  check(bitmill_set_thread_pool(&pool));
  std::thread([&] { EXPECT_TRUE(same_bits(trial.run(), usual)); }).join();
  EXPECT_TRUE(counts.empty());
  EXPECT_TRUE(same_bits(trial.run(), usual));
  check(bitmill_set_thread_pool(nullptr));
  ASSERT_FALSE(counts.empty());
  EXPECT_EQ(std::ranges::max(counts), 5);
  counts.clear();
  EXPECT_TRUE(same_bits(trial.run(), usual));
  EXPECT_TRUE(counts.empty());
}

// Counts on both sides of each kernel's own, and a token whose sums leave FP32's range among others.
TEST_F(Cpu, ATokenHasTheSameBitsInEveryKernel) {
  Random random;
  for (const char* name :
       {"int4-g32", "int4-g16-zeros", "int4-g40", "int8-g128", "int8-g64-zeros", "fp8-g48", "nvfp4", "fp16"}) {
    const Quantized values = random_weight({name}, 45, 333, random);
    const Weight weight(BITMILL_CPU, values);
    Inputs all{BITMILL_F32, random_values(BITMILL_F32, 15, 333, random)};
    for (int64_t col = 0; col < 333; ++col) all.x(1, col) *= 0x1p120;
    for (const int activations : {BITMILL_ACTIVATIONS_AS_GIVEN, BITMILL_ACTIVATIONS_INT8}) {
      if (activations != BITMILL_ACTIVATIONS_AS_GIVEN && values.format.kind != Kind::integer) continue;
      Call call;
      call.activations = activations;
      const Values whole = multiply(weight, all, call);
      for (int64_t m = 1; m < 10; ++m) {
        const Values some = multiply(weight, {BITMILL_F32, row_range(all.x, m % 2, m)}, call);
        EXPECT_TRUE(same_bits(some, row_range(whole, m % 2, m))) << name << ", " << activations << ", M=" << m;
      }
    }
  }
}

// One large value spoils only its own block. K ends within a block, and within the first half of a chunk.
TEST_F(Cpu, Int8ActivationsHaveAScaleForEachBlock) {
  Random random;
  for (const auto& [format, block] : {std::pair<Format, int>{{"int4-g32"}, 32},
                                      {{"int4-g16-zeros"}, 16},
                                      {{"int4-g48"}, 16},
                                      {{"int4-g64-zeros", BITMILL_F32, BITMILL_F32}, 64},
                                      {{"int4-g256"}, 128},
                                      {{"int8-g32-zeros"}, 32},
                                      {{"int8-channel"}, 128},
                                      {{"int4-g40"}, 0}}) {
    const Quantized values = random_weight(format, 45, 300, random);
    Inputs inputs{BITMILL_F32, random_values(BITMILL_F32, 13, 300, random), random_values(BITMILL_F32, 1, 45, random)};
    for (int64_t token = 0; token < 13; ++token) inputs.x(token, 23 * token) = 1000;
    Call call;
    call.activations = BITMILL_ACTIVATIONS_INT8;
    const Values y = multiply(Weight(BITMILL_CPU, values), inputs, call);
    if (block != 0) inputs.x = through_codes(inputs.x, {block, {}, BITMILL_I8});
    EXPECT_TRUE(within_bound(y, reference_product(values, inputs))) << format;
  }
}

TEST_F(Cpu, AnInterruptEndsItsOwnThreadsProductsAndNoFill) {
  const Trial trial(BITMILL_CPU, {"int4-g128"}, {100, 256, 512}, BITMILL_BF16);
  const Product product(trial.weight(), trial.inputs());
  int32_t answer = 1;
  bitmill_set_interrupt([](void* context) { return *static_cast<int32_t*>(context); }, &answer);
  const bitmill_status status =
      bitmill_matmul(product.x().matrix(), trial.weight().get(), product.y().matrix(), nullptr);
  EXPECT_TRUE(fails(status, BITMILL_INTERRUPTED, "partly written"));
  const Trial filled(BITMILL_CPU, {"nvfp4"}, {3, 256, 512}, BITMILL_BF16);
  std::thread([&] { EXPECT_TRUE(filled.passes()); }).join();
  answer = 0;
  EXPECT_TRUE(trial.passes());
  answer = 1;
  bitmill_set_interrupt(nullptr, nullptr);
  EXPECT_TRUE(trial.passes());
}

// CTest runs the CPU's tests again with this variable set.
TEST_F(Cpu, OtherKernelsCanBeChosen) {
  const char* wanted = std::getenv("BITMILL_CPU_KERNELS");
  if (wanted == nullptr) GTEST_SKIP() << "BITMILL_CPU_KERNELS is not set";
  auto info = sized<bitmill_build_info>();
  check(bitmill_get_build_info(&info));
#ifdef __x86_64__
  EXPECT_STREQ(info.cpu_kernels, __builtin_cpu_supports("avx2") ? wanted : "portable");
#else
  EXPECT_THAT(info.cpu_kernels, testing::AnyOf(testing::StrEq("neon"), testing::StrEq("portable")));
#endif
}

}  // namespace
}  // namespace bitmill::tests
