// Holds each instruction of the emulator against the real one.
#include <algorithm>
#include <bit>

#include "gpu/probes.hpp"
#include "support/numbers.hpp"
#include "support/random.hpp"
#include "support/target.hpp"
#include "support/tensor.hpp"

namespace bitmill::tests {
namespace {

constexpr uint32_t kFewThreads = 8 * kProbeBlockThreads;

// The low half of each thread's first word is its number, so 65,536 threads see every 16-bit value.
Words random_words(uint32_t threads) {
  Random random;
  Words words(size_t{threads} * kProbeWords);
  for (uint32_t& word : words) word = random.bits();
  for (uint32_t thread = 0; thread < threads; ++thread)
    words[thread * kProbeWords] = words[thread * kProbeWords] << 16 | thread;
  return words;
}

// Six words of pairs for A and B, then floats for C.
Words mma_operands(bitmill_dtype dtype, const std::function<double()>& value) {
  Words words(size_t{kFewThreads} * kProbeWords);
  for (size_t i = 0; i < words.size(); ++i) {
    words[i] =
        i % kProbeWords < 6 ? encode(dtype, value()) | encode(dtype, value()) << 16 : encode(BITMILL_F32, value());
  }
  return words;
}

TEST(Probes, RunOnTheTwin) {
  const Words in = random_words(kFewThreads);
  for (const Probe probe : {Probe::bits, Probe::f16, Probe::mma_bf16, Probe::copies, Probe::arrivals}) {
    EXPECT_TRUE(probe_twin(probe, in, true) == probe_twin(probe, in, false)) << static_cast<int>(probe);
  }
  EXPECT_EQ(probe_twin(Probe::threads, in, true)[11], 0x10001);
  EXPECT_EQ(probe_twin(Probe::matrices, in, true)[5 * kProbeWords], 4 << 16);
  EXPECT_EQ(probe_twin(Probe::cluster, in, true)[1], in[32 * kProbeWords + 1]);
  EXPECT_EQ(probe_twin(Probe::moved_floats, in, true)[5], in[33 * kProbeWords + 1]);
}

class GpuInstructions : public OnGpu {
 protected:
  static bool has_sm90() { return device_info(kGpu).code_target >= 90; }

  static testing::AssertionResult agree(Probe probe, const Words& in,
                                        const std::function<bool(uint32_t, uint32_t)>& alike = std::equal_to{}) {
    const Words gpu = probe_gpu(probe, in), emulator = probe_twin(probe, in, has_sm90());
    const size_t at = std::ranges::mismatch(gpu, emulator, alike).in1 - gpu.begin();
    if (at == gpu.size()) return testing::AssertionSuccess();
    const size_t first = at - at % kProbeWords;
    return testing::AssertionFailure(
        testing::Message() << "output " << at % kProbeWords << " of thread " << at / kProbeWords << std::hex << " is "
                           << gpu[at] << " on the GPU and " << emulator[at] << " on the emulator; the inputs start "
                           << in[first] << " " << in[first + 1] << " " << in[first + 2]);
  }

  const std::vector<std::pair<Probe, bitmill_dtype>> mma_probes_ = {{Probe::mma_f16, BITMILL_F16},
                                                                    {Probe::mma_bf16, BITMILL_BF16}};
  Random random_;
};

TEST_F(GpuInstructions, BitsAndFloats) {
  const Words in = random_words(65536);
  EXPECT_TRUE(agree(Probe::bits, in));
  EXPECT_TRUE(agree(Probe::f16, in));
  EXPECT_TRUE(agree(Probe::bf16, in));
}

TEST_F(GpuInstructions, E4m3Conversions) {
  if (!has_sm90()) GTEST_SKIP() << "the emulator has these only beside SM90's instructions";
  EXPECT_TRUE(agree(Probe::e4m3, random_words(65536)));
}

TEST_F(GpuInstructions, MmaOfIntegersIsExact) {
  for (const auto& [probe, dtype] : mma_probes_) {
    EXPECT_TRUE(agree(probe, mma_operands(dtype, [&] { return random_.integer(-255, 255); })));
  }
}

// The hardware truncates each of its 17 terms, and the emulator only their sum. The reference's bound allows for that.
TEST_F(GpuInstructions, MmaDiffersOnlyByTruncation) {
  constexpr float kTolerance = (17 + 2 * 17) * 0x1p-23F;  // terms are at most 1, and sums at most 17
  const auto close = [](uint32_t a, uint32_t b) {
    return std::abs(std::bit_cast<float>(a) - std::bit_cast<float>(b)) <= kTolerance;
  };
  for (const auto& [probe, dtype] : mma_probes_) {
    EXPECT_TRUE(agree(probe, mma_operands(dtype, [&] { return random_.real(-1, 1); }), close));
  }
}

TEST_F(GpuInstructions, ThreadsAndSharedMemory) { EXPECT_TRUE(agree(Probe::threads, random_words(kFewThreads))); }

TEST_F(GpuInstructions, CopiesAndMbarriers) { EXPECT_TRUE(agree(Probe::copies, random_words(kFewThreads))); }

TEST_F(GpuInstructions, MovedFloats) { EXPECT_TRUE(agree(Probe::moved_floats, random_words(kFewThreads))); }

TEST_F(GpuInstructions, Arrivals) { EXPECT_TRUE(agree(Probe::arrivals, random_words(kFewThreads))); }

TEST_F(GpuInstructions, TransposedStoresOfMatrices) {
  if (!has_sm90()) GTEST_SKIP() << "the code that runs on this GPU has no stmatrix";
  EXPECT_TRUE(agree(Probe::matrices, random_words(kFewThreads)));
}

TEST_F(GpuInstructions, Clusters) {
  if (!has_sm90()) GTEST_SKIP() << "the code that runs on this GPU has no clusters";
  EXPECT_TRUE(agree(Probe::cluster, random_words(kFewThreads)));
}

}  // namespace
}  // namespace bitmill::tests
