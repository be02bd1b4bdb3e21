// Quantizes a dense matrix to NVFP4, multiplies a few tokens by it, and asks what an H100 would do with the problem.
#include <bitmill/bitmill.hpp>

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <random>
#include <vector>

namespace {

constexpr int64_t kM = 3;
constexpr int64_t kN = 200;
constexpr int64_t kK = 320;

uint16_t truncate_to_bf16(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return static_cast<uint16_t>(bits >> 16);
}

float from_bf16(uint16_t half) {
  const uint32_t bits = uint32_t{half} << 16;
  float value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

std::vector<uint16_t> random_bf16(int64_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  std::vector<uint16_t> values(count);
  for (uint16_t& value : values) value = truncate_to_bf16(normal(random));
  return values;
}

std::vector<uint16_t> multiply(const std::vector<uint16_t>& tokens, const bitmill::Weight& weight, int32_t device) {
  bitmill::Buffer x(device, kM * kK * sizeof(uint16_t));
  const bitmill::Buffer y(device, kM * kN * sizeof(uint16_t));
  x.copy_from_host(tokens.data());
  bitmill::matmul(bitmill::matrix(x.data(), BITMILL_BF16, kM, kK, device), weight,
                  bitmill::matrix(y.data(), BITMILL_BF16, kM, kN, device));
  std::vector<uint16_t> result(kM * kN);
  y.copy_to_host(result.data());
  return result;
}

// Against the weight's stored values, allowing for one rounding to BF16 of each weight and of each sum.
int count_wrong(const std::vector<uint16_t>& tokens, const bitmill::Weight& weight,
                const std::vector<uint16_t>& result) {
  std::vector<float> stored(kN * kK);
  weight.dequantize(bitmill::matrix(stored.data(), BITMILL_F32, kN, kK));
  int wrong = 0;
  for (int64_t m = 0; m < kM; ++m) {
    for (int64_t n = 0; n < kN; ++n) {
      double expected = 0;
      double magnitude = 0;
      for (int64_t k = 0; k < kK; ++k) {
        const double term = double{from_bf16(tokens[m * kK + k])} * stored[n * kK + k];
        expected += term;
        magnitude += std::abs(term);
      }
      const bool close = std::abs(from_bf16(result[m * kN + n]) - expected) <= (magnitude + std::abs(expected)) / 256;
      wrong += close ? 0 : 1;
    }
  }
  return wrong;
}

}  // namespace

int main() try {
  auto gpu = bitmill::sized<bitmill_device_info>();
  const int32_t device = bitmill_get_device_info(0, &gpu) == BITMILL_OK ? 0 : BITMILL_CPU;

  const std::vector<uint16_t> dense = random_bf16(kN * kK, 1);
  const bitmill_weight_spec spec = bitmill::weight_spec("nvfp4", kN, kK);
  bitmill::Weight weight(spec, device);
  weight.quantize(bitmill::matrix(dense.data(), BITMILL_BF16, kN, kK));

  const std::vector<uint16_t> tokens = random_bf16(kM * kK, 2);
  const int wrong = count_wrong(tokens, weight, multiply(tokens, weight, device));
  std::cout << spec.format << " on " << (device == BITMILL_CPU ? "the CPU" : gpu.name) << ": " << kM * kN - wrong
            << " of " << kM * kN << " outputs are right\n";
  std::cout << "an H100 would run " << bitmill::explain(spec, kM, "h100").front().schedule << "\n";
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bitmill::Error& error) {
  std::cerr << "bitmill: " << error.what() << "\n";
  return EXIT_FAILURE;
}
