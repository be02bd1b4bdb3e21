// bitmill.hpp, the C++ wrapper.
#include <gtest/gtest.h>

#include <array>
#include <bitmill/bitmill.hpp>
#include <type_traits>
#include <utility>

namespace bitmill {
namespace {

static_assert(!std::is_copy_constructible_v<Weight> && std::is_nothrow_move_constructible_v<Weight>);
static_assert(!std::is_copy_constructible_v<Buffer> && std::is_nothrow_move_constructible_v<Buffer>);

// Two rows of 16, which INT4 holds exactly.
Weight small_weight(void* buffer = nullptr, size_t bytes = 0) {
  std::array<float, 32> dense{};
  for (int k = 0; k < 16; ++k) dense[k] = static_cast<float>(k - 8), dense[16 + k] = -2;
  Weight weight(weight_spec("int4-g16", 2, 16), BITMILL_CPU, buffer, bytes);
  weight.quantize(matrix(dense.data(), BITMILL_F32, 2, 16));
  return weight;
}

std::array<float, 2> row_sums(const Weight& weight,
                              const bitmill_matmul_options& options = sized<bitmill_matmul_options>()) {
  const std::vector<float> ones(16, 1);
  std::array<float, 2> y{};
  matmul(matrix(ones.data(), BITMILL_F32, 1, 16), weight, matrix(y.data(), BITMILL_F32, 1, 2), options);
  return y;
}

TEST(Wrapper, QuantizesAndMultiplies) {
  const Weight weight = small_weight();
  EXPECT_EQ(row_sums(weight), (std::array{-8.0F, -32.0F}));
  const std::array<float, 2> bias = {1, 2};
  const bitmill_matrix bias_view = matrix(bias.data(), BITMILL_F32, 1, 2);
  auto options = sized<bitmill_matmul_options>();
  options.bias = &bias_view;
  EXPECT_EQ(row_sums(weight, options), (std::array{-7.0F, -30.0F}));
  EXPECT_EQ(weight.workspace_bytes(16), 0);
}

TEST(Wrapper, PacksCopiesAndDequantizes) {
  const std::vector<uint8_t> bits(16, 11);
  const float scale = 0.5F;
  const bitmill_matrix codes = matrix(bits.data(), BITMILL_U8, 1, 16), scales = matrix(&scale, BITMILL_F32, 1, 1);
  const bitmill_weight_spec spec = weight_spec("int4-channel", 1, 16, BITMILL_F16);
  Weight packed(spec, BITMILL_CPU), copy(spec, BITMILL_CPU);
  packed.pack({sizeof(bitmill_codes), &codes, &scales, nullptr, nullptr, nullptr});
  copy.copy_from(packed);
  std::vector<float> values(16);
  copy.dequantize(matrix(values.data(), BITMILL_F32, 1, 16));
  EXPECT_EQ(values, std::vector<float>(16, 1.5F));
}

TEST(Wrapper, MovesOwnership) {
  Buffer first(BITMILL_CPU, weight_bytes(weight_spec("int4-g16", 2, 16)));
  Weight weight;
  weight = small_weight(first.data(), first.size());
  const Buffer second = std::move(first);
  EXPECT_EQ(weight.info().data, second.data());
  EXPECT_EQ(weight.info().bytes, second.size());
  EXPECT_EQ(row_sums(weight)[1], -32);
}

TEST(Wrapper, CopiesThroughABuffer) {
  const std::array<int, 3> sent = {1, 2, 3};
  std::array<int, 3> received{};
  Buffer buffer(BITMILL_CPU, sizeof(sent));
  buffer.copy_from_host(sent.data());
  buffer.copy_to_host(received.data());
  EXPECT_EQ(received, sent);
}

TEST(Wrapper, ThrowsTheStatusAndMessage) {
  try {
    weight_bytes(weight_spec("int5", 2, 16));
    ADD_FAILURE() << "nothing was thrown";
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), BITMILL_INVALID_ARGUMENT);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "int5", error.what());
  }
  EXPECT_THROW(row_sums(Weight()), Error);
}

TEST(Wrapper, Explains) {
  const std::vector<bitmill_plan> plans = explain(weight_spec("nvfp4", 4096, 4096), 1, "h100");
  ASSERT_GT(plans.size(), 1);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "nvfp4/bf16", plans.back().kernel);
}

}  // namespace
}  // namespace bitmill
