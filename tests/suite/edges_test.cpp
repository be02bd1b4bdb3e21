// Every remainder of K, N and M within a tile, for each kind of kernel. The three grow together, so that a kind takes
// only as many small products as its longest side. No term is 0, so one that is lost or counted twice always shows.
#include <algorithm>

#include "support/numbers.hpp"
#include "support/routes.hpp"
#include "support/scaled.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

class Edges : public OnTarget {
 protected:
  // K is one tile and a remainder. M slips a step in each round, so that it meets other remainders of K.
  static void sweep(const Shape& tile, const std::function<void(const Shape&)>& test) {
    for (int64_t i = 0; i < std::max({tile.m, tile.n, tile.k}) && !HasFailure(); ++i) {
      test({1 + (i + i / tile.m) % tile.m, 1 + i % tile.n, tile.k + 1 + i % tile.k});
    }
  }

  static std::string keys(const Shape& tile, const std::string& others) {
    if (target().is_cpu()) return "";
    return others + ",tokens=" + std::to_string(tile.m) + ",rows=" + std::to_string(tile.n);
  }

  void sweep_matmul(const Format& format, int64_t tokens, int64_t rows, Call call, const Fusing& fusing = {},
                    bool f32_y = false) {
    const int sides = fusing.gate != BITMILL_GATE_NONE ? 2 : 1;
    const bool fp8 = call.activations != BITMILL_ACTIVATIONS_AS_GIVEN;
    const int64_t cols = (format.bits == 4 && !format.is_dense()) || fp8 ? 128 : 64;
    if (fp8) call.activation_scale = {1, 1, kExactScale};
    if (call.schedule != "cublaslt=1") call.schedule = keys({tokens, rows, cols}, call.schedule);
    sweep({tokens, rows / sides, cols}, [&](Shape shape) {
      const bitmill_dtype dtype = fusing.norm ? BITMILL_BF16 : random_.pick(dtypes(format));
      call.x = call.gamma = aligned_rows(shape.k);
      call.y = call.residual = aligned_rows(shape.n);
      shape.n *= sides;
      const Quantized weight = exact_weight(format, shape.n, shape.k, random_);
      Inputs inputs = exact_inputs(dtype, shape, fusing, fp8, random_);
      inputs.f32_y = inputs.f32_residual = f32_y;
      EXPECT_TRUE(within_bound(multiply_fused({device(), weight}, inputs, call),
                               fused_reference(weight, inputs, fusing.norm ? Rounding::sums : Rounding::none)))
          << format << " M=" << shape.m << " N=" << shape.n << " K=" << shape.k << ", " << name_of(dtype) << ", "
          << fusing << ", " << call.schedule;
    });
  }

  // K counts in units of `k_unit` columns.
  void sweep_scaled_mm(ScaleKind kind, int64_t tokens, int64_t rows, const std::string& others, int64_t k_unit = 1) {
    const Shape tile{tokens, rows, 128 / k_unit};
    sweep(tile, [&](Shape shape) {
      shape.k *= k_unit;
      ScaledInputs given = exact_scaled_inputs(shape, kind, BITMILL_F16, random_);
      for (Values* codes : {&given.a, &given.b}) std::ranges::replace(codes->cells, 0, 1);
      const int64_t gap = (16 - shape.k % 16) % 16;
      const ScaledCall call{.a = {.gap = gap},
                            .b = {.gap = gap, .transposed = true},
                            .y = aligned_rows(shape.n),
                            .schedule = keys(tile, others)};
      EXPECT_TRUE(within_bound(ScaledProduct(device(), given, call).run(), scaled_reference(given)))
          << "M=" << shape.m << " N=" << shape.n << " K=" << shape.k << ", " << call.schedule;
    });
  }

  static constexpr const char* kOneWarp = "tile=0,k_split=1,k_blocks=1,prefetch=1,window=1";
  static constexpr Fusing kFinishing{false, BITMILL_GATE_SILU, true};

  Random random_;
};

// One format for each way through the multiply.
TEST_P(Edges, StreamKernels) {
  for (const Format& format : {Format{"int4-g128"},
                               {"int4-g32"},
                               {"int4-g32-zeros", BITMILL_F16, BITMILL_F16},
                               {"int8-g17-zeros"},
                               {"fp8-channel"},
                               {"nvfp4"},
                               {"mxfp4"},
                               {"bf16"}}) {
    sweep_matmul(format, 8, 16, {kOneWarp});
  }
  sweep_matmul({"int8-channel"}, 16, 32, {"tile=0,k_split=2,k_blocks=2,prefetch=1,window=1"});
}

TEST_P(Edges, FusedStreamKernelsAndSteps) {
  sweep_matmul({"int4-g32"}, 16, 32, {kOneWarp}, {true, BITMILL_GATE_SILU, true});
  sweep_matmul({"int8-g32"}, 8, 32, {kOneWarp}, kFinishing);
  if (has_cublaslt(device())) sweep_matmul({"int8-channel"}, 2, 16, {"cublaslt=1", size_t{1} << 16});
}

TEST_P(Edges, WideStreamKernels) {
  if (target().is_cpu() || has_wgmma_kernels(device())) GTEST_SKIP() << "the code that runs here has none";
  sweep_matmul({"int4-g32"}, 32, 32, {kOneWarp});
  sweep_matmul({"fp8-channel"}, 64, 32, {kOneWarp});
}

TEST_P(Edges, InvariantStreamKernels) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "only Hopper has these kernels";
  for (const char* format : {"int4-g32", "int8-g48", "fp16"}) {
    sweep_matmul({format}, 8, 16, {.schedule = kOneWarp, .invariant = true});
  }
}

TEST_P(Edges, WgmmaKernels) {
  if (!has_wgmma_kernels(device())) GTEST_SKIP() << "the code that runs here has no wgmma kernels";
  const std::string whole = "tile=1,k_blocks=1,prefetch=1";
  sweep_matmul({"int4-g32"}, 16, 64, {whole});
  sweep_matmul({"bf16"}, 64, 64, {"tile=1,k_blocks=2,prefetch=1"});
  sweep_matmul({"int8-g48"}, 48, 64, {whole}, kFinishing);
  sweep_matmul({"fp16"}, 48, 64, {whole}, {.residual = true}, true);
  sweep_matmul({"fp8-block"}, 80, 64, {.schedule = whole + ",fp8=1", .activations = BITMILL_ACTIVATIONS_FP8});
}

TEST_P(Edges, ScaledMm) {
  sweep_scaled_mm(ScaleKind::blocks, 16, 32, "tile=0,k_split=1,prefetch=1");
  sweep_scaled_mm(ScaleKind::token_and_output, 64, 64, "tile=0,prefetch=1", 16);
  if (!has_wgmma_kernels(device())) return;
  const std::string whole = "tile=1,k_blocks=1,prefetch=1,pair=0";
  sweep_scaled_mm(ScaleKind::token_and_output, 48, 64, whole, 16);
  sweep_scaled_mm(ScaleKind::blocks, 48, 64, whole, 16);
  sweep_scaled_mm(ScaleKind::blocks, 64, 32, whole, 16);  // the operands change places
}

BITMILL_SUITE(Edges, main_targets());

}  // namespace
}  // namespace bitmill::tests
