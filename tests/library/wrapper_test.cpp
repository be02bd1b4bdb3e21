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

TEST(Wrapper, JoinsAndAppliesAGate) {
  const std::vector<float> twos(32, 2);
  Weight gate(weight_spec("int4-g16", 2, 16), BITMILL_CPU);
  gate.quantize(matrix(twos.data(), BITMILL_F32, 2, 16));
  auto options = sized<bitmill_matmul_options>();
  options.gate = BITMILL_GATE_SILU;  // which leaves a sum of 32 as it is
  EXPECT_EQ(row_sums(gated(gate, small_weight()), options), (std::array{32 * -8.0F, 32 * -32.0F}));
}

TEST(Wrapper, ImportsSlicesAndUnpacks) {
  const std::array<uint32_t, 2> words = {0x88888888, 0xFA983210};
  const float scale = 0.5F;
  const bitmill_matrix codes = matrix(words.data(), BITMILL_I32, 2, 1), scales = matrix(&scale, BITMILL_F32, 1, 1);
  auto tensors = sized<bitmill_tensors>();
  tensors.layout = "compressed-tensors";
  tensors.codes = &codes;
  tensors.scales = &scales;
  bitmill_found_spec found = find_spec(tensors);
  Weight whole(weight_spec(found), BITMILL_CPU);
  whole.import_tensors(tensors);

  const std::vector<bitmill_piece> corner = {{sizeof(bitmill_piece), whole.get(), 1, 0, 0, 5, 0}};
  found = find_spec(corner, BITMILL_ALONG_N);
  Weight slice(weight_spec(found), BITMILL_CPU);
  slice.assemble(corner, BITMILL_ALONG_N);
  std::array<uint8_t, 3> fields{};
  float its_scale = 0;
  const bitmill_matrix out_codes = matrix(fields.data(), BITMILL_U8, 1, 3);
  const bitmill_matrix out_scales = matrix(&its_scale, BITMILL_F32, 1, 1);
  slice.unpack({sizeof(bitmill_codes), &out_codes, &out_scales, nullptr, nullptr, nullptr, nullptr});
  EXPECT_EQ(fields, (std::array<uint8_t, 3>{9, 10, 15}));
  EXPECT_EQ(its_scale, scale);
}

TEST(Wrapper, PacksCopiesAndDequantizes) {
  const std::vector<uint8_t> bits(16, 11);
  const float scale = 0.5F;
  const bitmill_matrix codes = matrix(bits.data(), BITMILL_U8, 1, 16), scales = matrix(&scale, BITMILL_F32, 1, 1);
  const bitmill_weight_spec spec = weight_spec("int4-channel", 1, 16, BITMILL_F16);
  Weight packed(spec, BITMILL_CPU), copy(spec, BITMILL_CPU);
  packed.pack({sizeof(bitmill_codes), &codes, &scales, nullptr, nullptr, nullptr, nullptr});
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

// One row of 256 ones.
Weight fp8_ones() {
  const std::vector<uint8_t> bits(256, 0x38);
  const float scale = 1;
  const bitmill_matrix codes = matrix(bits.data(), BITMILL_E4M3, 1, 256), scales = matrix(&scale, BITMILL_F32, 1, 1);
  Weight weight(weight_spec("fp8-channel", 1, 256), BITMILL_CPU);
  weight.pack({sizeof(bitmill_codes), &codes, &scales, nullptr, nullptr, nullptr, nullptr});
  return weight;
}

TEST(Wrapper, QuantizesActivations) {
  const Weight weight = fp8_ones();
  std::vector<float> x(256);
  x[0] = 448, x[1] = 16.5F, x[128] = 7.0F / 8192;  // the last is lost beside 448, and exact with a scale of its own
  const auto sum = [&](const bitmill_matmul_options& options) {
    float y = 0;
    matmul(matrix(x.data(), BITMILL_F32, 1, 256), weight, matrix(&y, BITMILL_F32, 1, 1), options);
    return y;
  };
  const Buffer workspace(BITMILL_CPU, weight.fp8_workspace_bytes(1));
  auto options = fp8_options(workspace);
  EXPECT_EQ(sum(options), 464);
  EXPECT_EQ(sum(fp8_options(workspace, BITMILL_ACTIVATIONS_FP8_PER_128)), 464 + x[128]);

  const float scale = 0.25F;  // saturates 448 at 112
  const bitmill_matrix scale_view = matrix(&scale, BITMILL_F32, 1, 1);
  options.activation_scale = &scale_view;
  EXPECT_EQ(sum(options), 128 + 2.0F / 2048);
}

TEST(Wrapper, Fp8OptionsLendTheWorkspace) {
  const Buffer workspace(BITMILL_CPU, 48);
  const bitmill_matmul_options options = fp8_options(workspace);
  EXPECT_EQ(options.workspace, workspace.data());
  EXPECT_EQ(options.workspace_bytes, 48);
}

TEST(Wrapper, CublasltNeedsAGpuOnlyToBeTurnedOn) {
  EXPECT_THROW(use_cublaslt(BITMILL_CPU), Error);
  EXPECT_THROW(use_cublaslt(63), Error);
  EXPECT_NO_THROW(use_cublaslt(63, false));
}

TEST(Wrapper, ListsTheLaunchesOfAFusedCall) {
  const bitmill_weight_spec spec = weight_spec("bf16", 4096, 4096);
  auto problem = sized<bitmill_problem>();
  problem.weight = &spec;
  problem.m = 1024;
  problem.device = "h100";
  problem.workspace_bytes = SIZE_MAX;
  problem.norm = 1;
  problem.out_dtype = BITMILL_F32;
  const std::vector<bitmill_step> steps = explain_steps(problem);
  ASSERT_EQ(steps.size(), 2);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "normalize", steps[0].kernel);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "wgmma/", steps[1].kernel);
}

TEST(Wrapper, MeasuresABlock) {
  const std::vector<float> values(size_t{64} * 64, 1);
  Weight weight(weight_spec("bf16", 64, 64), BITMILL_CPU);
  weight.quantize(matrix(values.data(), BITMILL_F32, 64, 64));
  auto product = sized<bitmill_block_product>();
  product.weight = weight.get();
  product.gate = BITMILL_GATE_SILU;
  std::vector<bitmill_arm> arms(2, sized<bitmill_arm>());
  arms[0].m = 1;
  const std::vector<bitmill_timing> timings = measure_block({product, product}, arms, 1);
  EXPECT_GT(timings[0].median_us, 0);
  EXPECT_EQ(timings[1].status, BITMILL_INVALID_ARGUMENT);
  EXPECT_THROW(measure_block({}, arms), Error);
}

TEST(Wrapper, Explains) {
  const std::vector<bitmill_plan> plans = explain(weight_spec("nvfp4", 4096, 4096), 1, "h100");
  ASSERT_GT(plans.size(), 1);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "nvfp4/bf16", plans.back().kernel);
}

}  // namespace
}  // namespace bitmill
