// bitmill_measure_block. No test depends on how long anything takes; emulated/launches_test.cpp checks what it runs.
#include "support/target.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {
namespace {

class MeasureBlock : public OnTarget {
 protected:
  static bitmill_arm arm_of(int64_t m) {
    auto arm = sized<bitmill_arm>();
    arm.m = m;
    arm.chain_us = 20;
    return arm;
  }

  static bitmill_block_product product_of(const Weight& weight, bool norm, int gate, bool residual) {
    return {sizeof(bitmill_block_product), weight.get(), nullptr, norm ? 1 : 0, gate, residual ? 1 : 0, 0};
  }

  Random random_;
};

TEST_P(MeasureBlock, ABadArmLeavesTheOthersTheirTimes) {
  const Weight up(device(), random_weight({"nvfp4"}, 128, 64, random_));
  const Weight down(device(), random_weight({"bf16"}, 64, 64, random_));
  const std::array products = {product_of(up, true, BITMILL_GATE_SILU, false), product_of(down, false, 0, true)};
  const std::array arms = {arm_of(1), arm_of(0), arm_of(20)};
  std::vector timings(arms.size(), sized<bitmill_timing>());
  check(bitmill_measure_block(products.data(), products.size(), arms.data(), arms.size(), 3, timings.data()));
  for (const bitmill_timing& timing : {timings[0], timings[2]}) {
    EXPECT_EQ(timing.status, BITMILL_OK) << timing.message;
    EXPECT_TRUE(0 < timing.low_us && timing.low_us <= timing.median_us && timing.median_us <= timing.high_us);
  }
  EXPECT_EQ(timings[1].status, BITMILL_INVALID_ARGUMENT);
  EXPECT_TRUE(says(timings[1].message, "m is 0"));
}

TEST_P(MeasureBlock, BadProductsAreNamed) {
  const Quantized values = random_weight({"int4-g32"}, 9, 64, random_);
  const Weight odd(device(), values), host(BITMILL_CPU, values), unfilled(device(), values.format, 9, 64);
  const bitmill_arm arm = arm_of(1);
  auto timing = sized<bitmill_timing>();
  const auto measure = [&](const std::vector<bitmill_block_product>& products) {
    return bitmill_measure_block(products.data(), products.size(), &arm, 1, 1, &timing);
  };
  const bitmill_block_product good = product_of(odd, false, 0, false);
  EXPECT_TRUE(rejects(measure({}), "product_count is 0"));
  EXPECT_TRUE(rejects(measure({good, sized<bitmill_block_product>()}), "weight is NULL"));
  EXPECT_TRUE(rejects(measure({good, product_of(unfilled, false, 0, false)}), "no values"));
  if (!target().is_cpu()) {
    EXPECT_TRUE(rejects(measure({good, product_of(host, false, 0, false)}), "move one of them"));
  }
  check(measure({good, product_of(odd, false, BITMILL_GATE_SILU, false)}));
  EXPECT_TRUE(says(timing.message, "an odd N = 9"));
}

TEST_P(MeasureBlock, AMixtureIsOneExpertsUpAndDown) {
  const Weight up(device(), random_weight({"fp8-channel"}, 64, 64, random_));
  const Weight down(device(), random_weight({"fp8-channel"}, 64, 32, random_));
  const auto measure = [&](const std::vector<const Weight*>& weights, const std::function<void(bitmill_arm&)>& change) {
    std::vector<bitmill_block_product> products;
    products.reserve(weights.size());
    for (const Weight* weight : weights) products.push_back(product_of(*weight, false, 0, false));
    bitmill_arm arm = arm_of(3);
    arm.kind = BITMILL_ARM_MOE;
    arm.experts = 5;
    arm.top_k = 2;
    change(arm);
    auto timing = sized<bitmill_timing>();
    check(bitmill_measure_block(products.data(), products.size(), &arm, 1, 1, &timing));
    EXPECT_EQ(timing.median_us > 0, timing.status == BITMILL_OK);
    return std::string(timing.message);
  };
  EXPECT_EQ(measure({&up, &down}, [](bitmill_arm&) {}), "");
  EXPECT_EQ(measure({&up, &down}, [](bitmill_arm& arm) { arm.shared = 1, arm.mapped_ids = 16; }), "");
  EXPECT_EQ(measure({&up, &up}, [](bitmill_arm& arm) { arm.activations = BITMILL_ACTIVATIONS_FP8; }), "");
  EXPECT_TRUE(says(measure({&up}, [](bitmill_arm&) {}), "product_count is 1"));
  EXPECT_TRUE(says(measure({&up, &down}, [](bitmill_arm& arm) { arm.top_k = 0; }), "top_k is 0"));
  EXPECT_TRUE(says(measure({&up, &down}, [](bitmill_arm& arm) { arm.kind = BITMILL_ARM_MATMUL; }), "experts, shared"));
}

BITMILL_SUITE(MeasureBlock, main_targets());

}  // namespace
}  // namespace bitmill::tests
