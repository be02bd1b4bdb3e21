// bitmill_scaled_mm on INT8, with and without zero points.
#include <algorithm>

#include "base/error.hpp"
#include "families/w8a8_mma/specs.hpp"
#include "support/decoders.hpp"
#include "support/scaled.hpp"
#include "support/status.hpp"
#include "support/target.hpp"

namespace bitmill::tests {
namespace {

class ScaledInt8 : public OnTarget {
 protected:
  ScaledInputs inputs(const Shape& shape, int64_t zero_points, bitmill_dtype dtype = BITMILL_BF16) {
    const auto kind =
        random_.pick({ScaleKind::tensor, ScaleKind::token, ScaleKind::output, ScaleKind::token_and_output});
    return int8_inputs(shape, kind, dtype, zero_points, random_);
  }

  void expect_kernel(const std::string& name, const Shape& shape, bitmill_dtype dtype, const std::string& schedule) {
    for (const int64_t zero_points : {int64_t{0}, random_.pick({int64_t{1}, shape.m})}) {
      const ScaledInputs given = inputs(shape, zero_points, dtype);
      EXPECT_EQ(scaled_plans(device(), given, {.schedule = schedule}).at(0).kernel, name);
      EXPECT_TRUE(scaled_passes(device(), given, {.schedule = schedule}));
    }
  }

  Random random_;
};

TEST_P(ScaledInt8, EveryKernel) {
  if (target().is_cpu()) GTEST_SKIP() << "the CPU has no schedules";
  for (const kernels::W8a8MmaShape& shape : kernels::kW8a8MmaShapes) {
    expect_kernel(
        text("mma/int8/", shape.rows, 'x', shape.tokens), {shape.tokens + 3, 131, 400}, random_.pick(dtypes()),
        text("tile=0,rows=", shape.rows, ",tokens=", shape.tokens, shape.team_warps() == 1 ? ",k_split=2" : ""));
  }
  for (const kernels::W8a8WgmmaSpec& spec : kernels::kSpecs<kernels::W8a8WgmmaSpec>) {
    if (!has_wgmma_kernels(device()) || !spec.weights.integers || spec.weights.is_packed()) continue;
    const int64_t width = spec.shape.tokens - random_.integer(0, 3) * spec.shape.step;
    expect_kernel(name_of(spec), {width - 3, 139, 528}, random_.pick(dtypes()),
                  "tile=1,prefetch=1,tokens=" + std::to_string(width) + random_.pick({",pair=1", ",k_blocks=3"}));
  }
}

TEST_P(ScaledInt8, AnyShapeAndAnyStrides) {
  for (const Shape& shape : std::vector<Shape>{{1, 1, 1}, {2, 16, 34}, {33, 65, 464}, {5, 7, 0}, {0, 4, 16}}) {
    const ScaledInputs given = inputs(shape, shape.m, random_.pick({BITMILL_F16, BITMILL_BF16}));
    for (const ScaledCall& call : in_each_family(device(), given)) EXPECT_TRUE(scaled_passes(device(), given, call));
    EXPECT_TRUE(scaled_passes(device(), given, {.a = {.transposed = true}, .b = {.offset = 1, .gap = 3}}));
  }
}

// 2^17 products of -128 by -128 make 2^31.
TEST_P(ScaledInt8, ASumPastThirtyTwoBits) {
  ScaledInputs given = inputs({1, 2, (1 << 17) + 16}, 0);
  for (Values* codes : {&given.a, &given.b}) std::ranges::fill(codes->cells, -128);
  for (const ScaledCall& call : in_each_family(device(), given)) EXPECT_TRUE(scaled_passes(device(), given, call));
}

TEST_P(ScaledInt8, BadCallsAreRejected) {
  const ScaledProduct product(device(), int8_inputs({3, 200, 256}, ScaleKind::token, BITMILL_F16, 3, random_));
  const ScaledProduct floats(device(), random_scaled_inputs({3, 200, 256}, ScaleKind::blocks, BITMILL_F16, random_));
  const auto call = [&](const ScaledProduct& a, const ScaledProduct& b, const ScaledProduct& scales,
                        const bitmill_matrix* azp, const bitmill_matrix* azp_adj) {
    bitmill_scaled_mm_options options = product.options();
    options.azp = azp;
    options.azp_adj = azp_adj;
    return bitmill_scaled_mm(a.a.matrix(), b.b.matrix(), scales.scale_a.matrix(), scales.scale_b.matrix(),
                             product.y.matrix(), &options);
  };
  const bitmill_matrix *azp = product.azp.matrix(), *sums = product.azp_adj.matrix();
  EXPECT_TRUE(rejects(call(product, floats, product, nullptr, nullptr), "give both the same type"));
  EXPECT_TRUE(rejects(call(product, product, floats, nullptr, nullptr), "are block scales, and a is int8"));
  EXPECT_TRUE(rejects(call(product, product, product, azp, nullptr), "azp is given without azp_adj"));
  EXPECT_TRUE(rejects(call(floats, floats, floats, nullptr, sums), "only int8 has zero points"));
  EXPECT_TRUE(rejects(call(product, product, product, sums, sums), "azp has shape [1, 200]; pass 1 or M = 3"));
  EXPECT_TRUE(rejects(call(product, product, product, azp, azp), "azp_adj has shape [3, 1]; pass N = 200"));
  EXPECT_TRUE(rejects(call(product, product, product, product.scale_a.matrix(), sums), "azp has dtype float32"));
}

BITMILL_SUITE(ScaledInt8, main_targets());

}  // namespace
}  // namespace bitmill::tests
