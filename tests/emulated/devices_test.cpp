// The emulator's GPUs: their limits, and the errors that need a second, a full or an uncovered one.
#include "emulated/devices.hpp"

#include "base/error.hpp"
#include "cuda/gpu.hpp"
#include "support/status.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

using emulator::kA100, emulator::kGb10, emulator::kH100, emulator::kL40s;

std::string refusal(int device, const kernels::Launch& launch, bool pdl = false) {
  try {
    gpu::launch(device, launch, {.pdl = pdl}, nullptr);
    return "";
  } catch (const Failure& failure) {
    return failure.what();
  }
}

TEST(EmulatedDevices, HaveTheirGpusFeatures) {
  EXPECT_TRUE(device_info(kH100).has_clusters);
  EXPECT_EQ(device_info(kA100).capability, 80);
  EXPECT_EQ(device_info(kL40s).capability, 89);
  EXPECT_EQ(device_info(kL40s).shared_bytes_per_block, 99 * 1024);
  EXPECT_FALSE(device_info(kL40s).has_clusters || device_info(kL40s).has_dependent_launch);
  EXPECT_EQ(device_info(kGb10).capability, 121);
  EXPECT_EQ(device_info(kGb10).sm_count, 48);
}

TEST(EmulatedDevices, RefuseLaunchesBeyondTheirLimits) {
  const auto expect_refusal = [](int device, const kernels::Launch& launch, const char* words) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, words, refusal(device, launch));
  };
  expect_refusal(kH100, {.block = {32, 33, 1}}, "thread count");
  expect_refusal(kH100, {.kernel = {.registers = 255}, .block = {32, 32, 1}}, "register count");
  expect_refusal(kL40s, {.shared_bytes = 99 * 1024 + 1}, "shared memory");
  expect_refusal(kH100, {.grid = {0, 1, 1}}, "grid's x");
  expect_refusal(kH100, {.grid = {1, 1, 65536}}, "grid's z");
  expect_refusal(kH100, {.grid = {1, 32, 1}, .cluster_y = 32}, "cluster size");
  expect_refusal(kH100, {.grid = {1, 3, 1}, .cluster_y = 2}, "whole clusters");
  expect_refusal(kL40s, {.grid = {1, 2, 1}, .cluster_y = 2}, "cluster size");
  EXPECT_TRUE(says(refusal(kA100, {}, true), "dependent launch"));
}

TEST(EmulatedDevices, AGpuThatTheBuildDoesNotCover) {
  auto info = sized<bitmill_device_info>();
  EXPECT_TRUE(fails(bitmill_get_device_info(emulator::kUncoveredDevice, &info), BITMILL_UNSUPPORTED, "no code"));
  const bitmill_weight_spec spec{sizeof(spec), "nvfp4", 8, 64, 0, 0, 0};
  bitmill_weight* weight = nullptr;
  EXPECT_TRUE(fails(bitmill_weight_create(&spec, emulator::kUncoveredDevice, nullptr, 0, &weight), BITMILL_UNSUPPORTED,
                    "no code"));
  EXPECT_TRUE(Trial(kH100, {"nvfp4"}, {1, 8, 64}, BITMILL_F16).passes());
}

TEST(EmulatedDevices, DestroyingAWeightFreesItsMemory) {
  constexpr int64_t kK = 1 << 12, kN = emulator::kMemoryBytes / kK * 2 / 3;
  const auto create = [] { return Weight(kA100, {"int8-channel"}, kN, kK); };
  {
    const Weight first = create();
    EXPECT_THROW(create(), std::runtime_error);
  }
  EXPECT_NO_THROW(create());
}

TEST(EmulatedDevices, WeightsAreCopiedBetweenGpusButProductsStayOnOne) {
  const Trial trial(kH100, {"fp8-block"}, {3, 40, 200}, BITMILL_F16);
  const Weight copy(kL40s, {"fp8-block"}, 40, 200);
  check(bitmill_weight_copy(copy.get(), trial.weight().get(), nullptr));
  EXPECT_TRUE(within_bound(multiply(copy, trial.inputs()), trial.reference()));
  const Product product(trial.weight(), trial.inputs());
  EXPECT_TRUE(rejects(bitmill_matmul(product.x().matrix(), copy.get(), product.y().matrix(), nullptr), "cuda:2"));
}

}  // namespace
}  // namespace bitmill::tests
