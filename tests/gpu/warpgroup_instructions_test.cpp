// Holds the emulator's boxes and wgmma against the real ones.
#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/warpgroup_probes.hpp"
#include "support/numbers.hpp"
#include "support/plans.hpp"
#include "support/target.hpp"
#include "support/tensor.hpp"

namespace bitmill::tests {
namespace {

constexpr uint32_t kRowWords = ptx::kTmaRowBytes / sizeof(uint32_t);

// value(i) gives element i.
Words packed(bitmill_dtype dtype, size_t words, const std::function<double(size_t)>& value) {
  const int bits = 8 * bytes_of(dtype), per_word = 32 / bits;
  Words result(words);
  for (size_t i = 0; i < words * per_word; ++i) result[i / per_word] |= encode(dtype, value(i)) << i % per_word * bits;
  return result;
}

WarpgroupCase product_of(bitmill_dtype dtype, const std::function<double(size_t)>& value) {
  WarpgroupProbe probe = dtype == BITMILL_F16 ? WarpgroupProbe::wgmma_f16 : WarpgroupProbe::wgmma_bf16;
  if (dtype == BITMILL_E4M3) probe = WarpgroupProbe::wgmma_8_bit;
  return {.probe = probe,
          .matrix = packed(dtype, kProbeBoxRows * kRowWords, value),
          .fragments = packed(dtype, 4 * kWarpgroupThreads, value)};
}

// In a matrix of 70 rows of 150 bytes.
WarpgroupCase box_at(uint32_t byte, uint32_t row, WarpgroupProbe probe = WarpgroupProbe::tma_load) {
  constexpr uint32_t kRows = 70, kPitch = 176;
  Random random;
  Words matrix(kRows * kPitch / sizeof(uint32_t));
  for (uint32_t& word : matrix) word = random.bits();
  return {probe, matrix, kRows, 150, kPitch, byte, row};
}

// Each sum is 2^8 and 31 equal products of 2^-12 to 2^2. With 13 bits, those below 2^-5 are lost.
WarpgroupCase one_large_product() {
  return product_of(BITMILL_E4M3, [](size_t i) {
    const size_t row = i / ptx::kTmaRowBytes, col = i % ptx::kTmaRowBytes;
    if (col == 0) return 16.0;
    return col < 32 ? std::ldexp(2, -static_cast<int>(row % 8)) : 0;
  });
}

TEST(Probes, OfWarpgroupsRunOnTheTwin) {
  const WarpgroupCase box = box_at(16, 8);
  const Words copy = probe_twin(box);
  EXPECT_EQ(copy[kRowWords + 4], box.matrix[(9 * box.pitch + 16) / 4]);
  EXPECT_EQ(copy.back(), 0);
  EXPECT_EQ(probe_twin(box_at(16, 8, WarpgroupProbe::tma_load_multicast)), copy);
  EXPECT_EQ(std::bit_cast<float>(probe_twin(product_of(BITMILL_BF16, [](size_t) { return 2; }))[1]), 1 + 64 * 4);
  const Words sums = probe_twin(one_large_product());
  EXPECT_EQ(std::bit_cast<float>(sums[0]), 256 + 31 * 4);
  EXPECT_EQ(std::bit_cast<float>(sums.back()), 256);
}

class GpuWarpgroups : public OnGpu {
 protected:
  void SetUp() override {
    OnGpu::SetUp();
    if (!IsSkipped() && !has_wgmma_kernels(kGpu)) GTEST_SKIP() << "the code that runs on this GPU is not SM90a's";
  }

  static testing::AssertionResult agree(const WarpgroupCase& given, float tolerance = 0) {
    const Words gpu = probe_gpu(given), emulator = probe_twin(given);
    const auto number = [](uint32_t bits) { return std::bit_cast<float>(bits); };
    const bool is_copy = given.probe <= WarpgroupProbe::tma_load_multicast;
    const auto alike = [&](uint32_t a, uint32_t b) {
      return is_copy ? a == b : std::abs(number(a) - number(b)) <= tolerance;
    };
    const size_t at = std::ranges::mismatch(gpu, emulator, alike).in1 - gpu.begin();
    if (at == gpu.size()) return testing::AssertionSuccess();
    testing::Message message;
    if (is_copy) {
      message << "word " << at % kRowWords << " of row " << at / kRowWords << " is " << std::hex << gpu[at]
              << " on the GPU and " << emulator[at];
    } else {
      message << "sum " << at % kWarpgroupProbeWords << " of thread " << at / kWarpgroupProbeWords << " is "
              << number(gpu[at]) << " on the GPU and " << number(emulator[at]);
    }
    return testing::AssertionFailure(message << " on the emulator");
  }

  Random random_;
};

TEST_F(GpuWarpgroups, CopyBoxSwizzlesAndFillsWithZeros) {
  EXPECT_TRUE(agree(box_at(0, 0)));
  EXPECT_TRUE(agree(box_at(48, 13)));
  EXPECT_TRUE(agree(box_at(256, 0)));
  EXPECT_TRUE(agree(box_at(48, 13, WarpgroupProbe::tma_load_once)));
  EXPECT_TRUE(agree(box_at(48, 13, WarpgroupProbe::tma_load_multicast)));
}

TEST_F(GpuWarpgroups, WgmmaOfIntegersIsExact) {
  for (const bitmill_dtype dtype : {BITMILL_F16, BITMILL_BF16, BITMILL_E4M3}) {
    const int most = dtype == BITMILL_E4M3 ? 4 : 255;
    EXPECT_TRUE(agree(product_of(dtype, [&](size_t) { return random_.integer(-most, most); }))) << name_of(dtype);
  }
  WarpgroupCase in_registers = product_of(BITMILL_E4M3, [&](size_t) { return random_.integer(-4, 4); });
  in_registers.probe = WarpgroupProbe::wgmma_8_bit_in_registers;
  EXPECT_TRUE(agree(in_registers));
}

TEST_F(GpuWarpgroups, WgmmaDiffersOnlyByTruncation) {
  constexpr float kTolerance = 4 * 18 * 80 * 0x1p-23F;  // four instructions cut 18 values each, none above 80
  for (const bitmill_dtype dtype : {BITMILL_F16, BITMILL_BF16}) {
    EXPECT_TRUE(agree(product_of(dtype, [&](size_t) { return random_.real(-1, 1); }), kTolerance)) << name_of(dtype);
  }
}

// The tolerance allows for one bit fewer.
TEST_F(GpuWarpgroups, WgmmaOfE4m3KeepsAbout13Bits) { EXPECT_TRUE(agree(one_large_product(), 32 * 0x1p-5F)); }

}  // namespace
}  // namespace bitmill::tests
