// Every route keeps FP32 until y: it can write FP32, add an FP32 residual, and overflows only if the result does.
#include <algorithm>
#include <cmath>

#include "support/numbers.hpp"
#include "support/routes.hpp"
#include "support/scaled.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

constexpr std::array kGates = {BITMILL_GATE_SILU, BITMILL_GATE_GELU, BITMILL_GATE_GELU_TANH};
constexpr std::array kOddPlacements = {Placement{.offset = 1}, Placement{.gap = 3, .step = 2},
                                       Placement{.transposed = true}};

class OneRounding : public OnTarget {
 protected:
  static constexpr int64_t kN = 54, kK = 408;  // with or without a gate, y's last vector is ragged

  // Each group of a token gets a largest value that makes its scale kExactScale, and a weight of 0 to meet it.
  static void fix_scales(Quantized& weight, Inputs& inputs) {
    for (int64_t col = 0; col < weight.k(); col += 128) {
      for (int64_t row = 0; row < weight.n(); ++row) weight.codes(row, col) = 0;
      for (int64_t token = 0; token < inputs.x.rows; ++token) inputs.x(token, col) = 448 * kExactScale;
    }
  }

  void expect_right(const Route& route, bitmill_dtype dtype, int gate, bool f32_y, bitmill_dtype residual,
                    bool aligned) {
    const Shape shape{route.m, kN, kK};
    Quantized weight = exact_weight(route.format, kN, kK, random_);
    Inputs inputs = exact_inputs(dtype, shape, {false, gate, residual != 0}, route.quantizes(), random_);
    if (route.quantizes()) fix_scales(weight, inputs);
    inputs.f32_y = f32_y;
    inputs.f32_residual = residual == BITMILL_F32;
    if (inputs.f32_residual) inputs.residual = random_values(BITMILL_F32, route.m, inputs.bias.cols, random_);
    Call call = route.call;
    const bool cublaslt_writes_y = route.is_cublaslt() && gate == BITMILL_GATE_NONE && residual == 0;
    call.y = aligned || cublaslt_writes_y ? aligned_rows(inputs.bias.cols) : random_.pick(kOddPlacements);
    call.residual = aligned ? call.y : random_.pick(kOddPlacements);
    EXPECT_TRUE(
        within_bound(multiply_fused({device(), weight}, inputs, call), fused_reference(weight, inputs, Rounding::none)))
        << route << ", " << name_of(dtype) << ", gate " << gate << ", FP32 y " << f32_y << ", residual "
        << name_of(residual) << ", aligned " << aligned;
  }

  // Rows of the weight take turns to be all `even` and all 1.
  static Weight striped(const Route& route, double even) {
    const auto value = [&](int64_t row, int64_t /*col*/) { return row % 2 == 0 ? even : 1; };
    return {device(), whole_weight(route.format, make_grid(8, 512, value))};
  }

  Random random_;
};

TEST_P(OneRounding, EachRouteLaunchesItsKernel) {
  if (target().is_cpu()) GTEST_SKIP() << "the CPU has no launches";
  for (const Route& route : routes_on(device(), BITMILL_F16)) {
    Question question = question_for(device(), route.format, {route.m, 56, kK}, BITMILL_F16, route.call);
    question.out_dtype = BITMILL_F32;
    const auto is_its_kernel = [&](const bitmill_step& step) { return bool{says(step.kernel, route.kernel)}; };
    EXPECT_TRUE(std::ranges::any_of(steps_for(question), is_its_kernel)) << route;
  }
}

TEST_P(OneRounding, YAndTheResidualMayEachBeFp32) {
  for (const bitmill_dtype dtype : {BITMILL_F16, BITMILL_BF16}) {
    const std::array<std::pair<bool, bitmill_dtype>, 4> types = {
        {{true, 0}, {true, dtype}, {true, BITMILL_F32}, {false, BITMILL_F32}}};
    for (const Route& route : routes_on(device(), dtype)) {
      for (const auto& [f32_y, residual] : types) {
        for (const bool aligned : {true, false}) {
          expect_right(route, dtype, BITMILL_GATE_NONE, f32_y, residual, aligned);
          expect_right(route, dtype, random_.pick(kGates), f32_y, residual, aligned);
        }
      }
      if (HasFailure()) return;
    }
  }
}

TEST_P(OneRounding, AnFp32ResidualMayBeY) {
  for (const Route& route : routes_on(device(), BITMILL_BF16)) {
    const Weight weight = striped(route, 0);
    const Inputs inputs{.dtype = BITMILL_BF16, .x = {route.m, 512, 448}, .f32_y = true};
    Call call = route.call;
    call.workspace_bytes = size_t{1} << 18;
    const Product product(weight, inputs, call);
    const Values before = make_grid(route.m, 8, [](int64_t token, int64_t col) { return token + 0.125 * col; });
    product.y().write(before);
    bitmill_matmul_options options = product.options();
    options.residual = product.y().matrix();
    check(bitmill_matmul(product.x().matrix(), weight.get(), product.y().matrix(), &options));
    const auto after = [&](int64_t token, int64_t col) { return before(token, col) + col % 2 * 512 * 448; };
    EXPECT_TRUE(same_values(product.result(), make_grid(route.m, 8, after))) << route;
  }
}

// SiLU makes the gate 0.0664.
TEST_P(OneRounding, ASmallGateBringsAnUpOf131072IntoFloat16) {
  for (const Route& route : routes_on(device(), BITMILL_F16)) {
    const Values bias = make_grid(2, 4, [](int64_t side, int64_t) { return side == 0 ? 0.125 : 0; });
    const Inputs inputs{.dtype = BITMILL_F16, .x = {route.m, 512, 256}, .bias = bias, .gate = BITMILL_GATE_SILU};
    EXPECT_TRUE(same_values(multiply_fused(striped(route, 0), inputs, route.call), {route.m, 4, 8704})) << route;
  }
}

TEST_P(OneRounding, AResidualBringsAProductOf81920IntoFloat16) {
  for (const Route& route : routes_on(device(), BITMILL_F16)) {
    const Inputs inputs{.dtype = BITMILL_F16, .x = {route.m, 512, 160}, .residual = {route.m, 8, -40960}};
    EXPECT_TRUE(same_values(multiply_fused(striped(route, 1), inputs, route.call), {route.m, 8, 40960})) << route;
  }
}

// The last token's gate is minus infinity, and its up infinity. The others' are finite, but not in FP16.
TEST_P(OneRounding, InfinityBehindAShutGateIsNan) {
  for (const Route& route : routes_on(device(), BITMILL_F16)) {
    Inputs inputs{.dtype = BITMILL_F16, .x = {route.m, 512, 256}, .gate = random_.pick(kGates)};
    inputs.x(route.m - 1, 5) = INFINITY;
    const Values y = multiply_fused(striped(route, -1), inputs, route.call);
    EXPECT_TRUE(same_values(row_range(y, 0, route.m - 1), {route.m - 1, 4, 0})) << route;
    EXPECT_TRUE(std::ranges::all_of(row_range(y, route.m - 1, 1).cells, [](double v) { return std::isnan(v); }))
        << route << ", gate " << inputs.gate;
  }
}

// Each code is its type's largest, so its product with x overflows FP32 unless the decoder keeps it small. The bound
// allows for one rounding of the weights to BF16, or for 16 FP8 instructions that each cut 34 values to 13 bits.
TEST_P(OneRounding, XOf1e35OnWeightsOf1eMinus6IsFinite) {
  const auto expect_finite = [](const Route& route, int64_t k) {
    const Weight weight(device(), route.format, 8, k);
    check(bitmill_weight_quantize(weight.get(), Tensor(BITMILL_CPU, BITMILL_F32, {8, k, 1e-6}).matrix(), nullptr));
    const Inputs inputs{BITMILL_BF16, {route.m, k, rounded(BITMILL_BF16, 1e35)}};
    EXPECT_TRUE(within_bound(
        multiply_fused(weight, inputs, route.call),
        coarse_reference_product(weight.dequantize(), inputs, route.quantizes() ? 34 * 16 * 0x1p-13 : 0x1.1p-8)))
        << route;
  };
  for (const Route& route : routes_on(device(), BITMILL_BF16)) expect_finite(route, 512);
  for (const char* format : {"int4-g32", "int8-g128", "int8-channel", "int8-g16-zeros", "fp8-channel", "fp8-block",
                             "fp8-g48", "nvfp4", "mxfp4"}) {
    for (const std::string& family : families(device())) expect_finite({"", {format}, 2, {family}}, 4096);
  }
  // With one scale for a row, a wgmma kernel adds all of K before it scales. No model's K is longer than this.
  for (const char* format : {"int4-channel", "int8-channel", "fp8-channel", "nvfp4"}) {
    for (const std::string& family : families(device())) {
      expect_finite({"", {format}, 2, {family.empty() ? family : family + ",k_blocks=1"}}, 65536);
    }
  }
}

// No sum is rounded, and most are too long for 16 bits.
TEST_P(OneRounding, ScaledMmWritesFp32WithAnyBias) {
  constexpr std::array<bitmill_dtype, 4> kBiases = {BITMILL_F32, BITMILL_F16, BITMILL_BF16, 0};
  const auto expect_exact = [&](ScaleKind kind, const Shape& shape, bitmill_dtype bias_dtype, const ScaledCall& call) {
    ScaledInputs given = exact_scaled_inputs(shape, kind, BITMILL_F32, random_);
    given.bias_dtype = bias_dtype;
    const int most = given.bias_dtype == BITMILL_F32 ? 32767 : 255;
    for (double& bias : given.bias.cells) bias = static_cast<double>(random_.integer(-most, most)) * 0x1p-12;
    if (given.bias_dtype == 0) given.bias = {};
    EXPECT_TRUE(same_values(ScaledProduct(device(), given, call).run(), scaled_reference(given).exact))
        << '"' << call.schedule << "\", scale kind " << static_cast<int>(kind) << ", bias "
        << name_of(given.bias_dtype);
  };
  std::vector<std::string> schedules = {""};
  if (!target().is_cpu()) schedules = {"tile=0,rows=16,tokens=8,k_split=2", "tile=0,rows=64", "tile=0,body=16"};
  if (has_wgmma_kernels(device())) {
    schedules.insert(schedules.end(), {"tile=1,tokens=16,k_blocks=1", "tile=1,tokens=64,rows=64,k_blocks=2",
                                       "tokens=128,rows=64,pair=1", "tile=1,tokens=16,body=16"});
  }
  for (const std::string& schedule : schedules) {
    for (const ScaleKind kind : kScaleKinds) {
      for (const bitmill_dtype bias : kBiases) {
        const Placement y = random_.one_in(2) ? aligned_rows(139) : random_.pick(kOddPlacements);
        const Placement odd = random_.pick(kOddPlacements);
        expect_exact(kind, {19, 139, 144}, bias,
                     {.bias = odd, .y = y, .schedule = schedule, .fast_accumulation = random_.one_in(2)});
      }
    }
  }
  const int capability = has_cublaslt(device()) ? device_info(device()).capability : 0;
  for (const ScaleKind kind : {ScaleKind::tensor, ScaleKind::token_and_output, ScaleKind::blocks}) {
    if (kind == ScaleKind::tensor ? capability < 89 : capability != 90) continue;
    const ScaledCall call{.scale_a = {.transposed = true},
                          .scale_b = {.transposed = kind == ScaleKind::blocks},
                          .schedule = "cublaslt=1"};
    for (const bitmill_dtype bias : kBiases) expect_exact(kind, {20, 144, 512}, bias, call);
  }
}

// 256 tokens of this N fill the room that Hopper's workspace has for a product.
TEST_P(OneRounding, AStagedProductTakesItsTokensInBatches) {
  if (!target().is_gpu()) GTEST_SKIP() << "too large for the emulator, which checks the launches";
  const Shape shape{259, 32768, 32};
  std::vector<Route> routes = {
      {"", {"int4-g16"}, shape.m, {"tile=0"}},
      {"", {"fp8-g16"}, shape.m, {.schedule = "tile=0", .activations = BITMILL_ACTIVATIONS_FP8}}};
  if (has_cublaslt(device())) routes.push_back({"cublaslt", {"int4-g32"}, shape.m, {"cublaslt=1", size_t{2} << 20}});
  for (const Route& route : routes) {
    Quantized weight = exact_weight(route.format, shape.n, shape.k, random_);
    Inputs inputs = exact_inputs(BITMILL_F16, shape, {false, BITMILL_GATE_SILU, true}, route.quantizes(), random_);
    if (route.quantizes()) fix_scales(weight, inputs);
    EXPECT_TRUE(within_bound(multiply_fused({device(), weight}, inputs, route.call),
                             fused_reference(weight, inputs, Rounding::none)))
        << route;
  }
}

BITMILL_SUITE(OneRounding, main_targets());

}  // namespace
}  // namespace bitmill::tests
