// The edges of the published rules that no named GPU, and no shape that cuBLASLt takes, can show.
#include "select/published.hpp"

#include <gtest/gtest.h>

#include "select/subject.hpp"

namespace bitmill::tests {
namespace {

std::optional<select::Rule> rule_for(const select::Subject& subject, int64_t m, const plan::Device& device) {
  return select::published_rule(select::problem_of(subject, m, device));
}

plan::Device gpu_with(int capability, int sm_count) {
  plan::Device device = plan::named_device("gb10");
  device.capability = capability;
  device.sm_count = sm_count;
  return device;
}

TEST(PublishedRule1, EdgesToTheColumn) {
  const auto takes_cublaslt = [](int64_t k, int64_t n) {
    return rule_for({"scaled_mm", "fp8-channel", n, k}, 8192, gpu_with(90, 114)).value().schedule.cublaslt == 1;
  };
  for (const auto& [k, n] : {std::pair{4096, 6144}, {7168, 5376}}) {
    EXPECT_TRUE(takes_cublaslt(k, n));
    EXPECT_FALSE(takes_cublaslt(k - 1, n));
    EXPECT_FALSE(takes_cublaslt(k, n - 1));
  }
}

TEST(PublishedRule3, The32WaySplitAndTheDefaultNeedSm121With48Sms) {
  for (const int capability : {90, 110, 120, 121, 122, 131}) {
    for (const int sm_count : {47, 48, 49, 96}) {
      const plan::Device device = gpu_with(capability, sm_count);
      const select::Rule rule = rule_for({"matmul", "fp8-g128", 17408, 5120}, 1, device).value();
      const bool is_theirs = capability == 121 && sm_count == 48;
      EXPECT_EQ(rule.schedule.k_split, is_theirs ? 32 : 8) << capability << ", " << sm_count;
      EXPECT_EQ(select::is_default(rule, device), is_theirs) << capability << ", " << sm_count;
    }
  }
}

}  // namespace
}  // namespace bitmill::tests
