// What only the CPU back end has: a thread count, an interrupt, and a choice of instruction set.
#include <cstdlib>
#include <thread>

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

// CTest runs the CPU's tests a second time with this variable set.
TEST_F(Cpu, ThePortableKernelsCanBeChosen) {
  const char* wanted = std::getenv("BITMILL_CPU_KERNELS");
  if (wanted == nullptr) GTEST_SKIP() << "BITMILL_CPU_KERNELS is not set";
  auto info = sized<bitmill_build_info>();
  check(bitmill_get_build_info(&info));
  EXPECT_STREQ(info.cpu_kernels, wanted);
}

}  // namespace
}  // namespace bitmill::tests
