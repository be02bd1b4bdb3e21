// Products with weights that keep their columns in an order of their own.
#include <algorithm>
#include <cmath>

#include "support/target.hpp"
#include "support/trial.hpp"

namespace bitmill::tests {
namespace {

Inputs gathered(Inputs inputs, const Values& map) {
  inputs.x = make_grid(inputs.x.rows, map.cols, [&](int64_t token, int64_t col) {
    return map(0, col) < 0 ? 0 : inputs.x(token, static_cast<int64_t>(map(0, col)));
  });
  return inputs;
}

class Gathered : public OnTarget {
 protected:
  Inputs random_inputs(bitmill_dtype dtype, const Shape& shape) {
    return {dtype, random_values(dtype, shape.m, shape.k, random_), random_values(dtype, 1, shape.n, random_)};
  }

  void expect_right(const Format& format, const Shape& shape, int64_t stored_k, bitmill_dtype dtype, Call call = {}) {
    SCOPED_TRACE(testing::Message() << format << " M=" << shape.m << " K=" << shape.k << " stored " << stored_k);
    const Quantized stored = random_weight(format, shape.n, stored_k, random_);
    const Values map = random_map(shape.k, stored_k, random_);
    const Weight weight = gathered_weight(device(), stored, map, shape.k);
    const Inputs inputs = random_inputs(dtype, shape);
    call.workspace_bytes = weight.workspace_bytes(shape.m);
    EXPECT_TRUE(is_right(multiply(weight, inputs, call), stored, gathered(inputs, map), device()));
  }

  Random random_;
};

TEST_P(Gathered, EveryFormat) {
  for (const Format& format : common_formats()) expect_right(format, {3, 40, 250}, 301, random_.pick(dtypes(format)));
}

// A GPU stages aligned tokens in shared memory, if they fit there.
TEST_P(Gathered, FewAndManyTokens) {
  for (const int64_t m : {1, 16, 41}) expect_right({"int4-g128"}, {m, 16, 256}, 256, BITMILL_BF16);
  expect_right({"int4-g32-zeros"}, {40, 8, 2104}, 2200, BITMILL_F16);
  expect_right({"int8-channel"}, {40, 8, 1}, 1, BITMILL_F16);
}

// On a GPU these take several blocks or passes for a token, and the long ones hold the product back until staged.
TEST_P(Gathered, LongTokens) {
  for (const int64_t k : {2104, 2101}) {  // a ragged token is read where it lies
    for (const int64_t m : {1, 3}) expect_right({"int4-g128"}, {m, 8, k}, 2200, BITMILL_BF16);
  }
  expect_right({"int4-g32-zeros"}, {40, 8, 10248}, 10400, BITMILL_F16);
  expect_right({"int8-channel"}, {67, 1, 20488}, 20500, BITMILL_BF16);  // more passes than the map is read ahead
}

TEST_P(Gathered, AnyStrides) {
  for (const Placement& x : {Placement{.offset = 1}, Placement{.gap = 8}, Placement{.step = 3}, {.transposed = true}}) {
    expect_right({"int4-g32"}, {40, 8, 64}, 70, BITMILL_F16, {.no_dependent_launch = x.step == 3, .x = x});
  }
}

TEST_P(Gathered, PaddingIgnoresTheMemoryAroundX) {
  const Quantized stored = uniform_weight({"int8-channel"}, 1, 4, 129, 1);
  Values map(1, 4, -1), x(2, 1, 3);
  map(0, 2) = 0;
  x(0, 0) = NAN;
  const Weight weight = gathered_weight(device(), stored, map, 1);
  const Values y = multiply(weight, {BITMILL_F16, x}, {.workspace_bytes = weight.workspace_bytes(2)});
  EXPECT_TRUE(std::isnan(y(0, 0)));
  EXPECT_EQ(y(1, 0), 3);
}

TEST_P(Gathered, AnOverwrittenMapReadsNothingOutOfBounds) {
  const Weight weight =
      gathered_weight(device(), random_weight({"int4-g32"}, 8, 64, random_), random_map(64, 64, random_), 64);
  const std::vector<int32_t> map(64, 64);
  const size_t map_bytes = map.size() * sizeof(int32_t);
  std::byte* const end = static_cast<std::byte*>(weight.info().data) + weight.info().bytes;
  check(bitmill_copy(end - map_bytes, device(), map.data(), BITMILL_CPU, map_bytes, nullptr));
  const Values y = multiply(weight, {BITMILL_F16, Values(2, 64, 1)}, {.workspace_bytes = weight.workspace_bytes(2)});
  EXPECT_TRUE(same_values(y, Values(2, 8, 0)));
  EXPECT_TRUE(same_values(weight.dequantize(), Values(8, 64, 0)));
}

TEST_P(Gathered, Fp8ActivationsAreQuantizedAfterGathering) {
  for (const int64_t m : {2, 70}) {
    const Quantized stored = random_weight({"fp8-block"}, 64, 256, random_);
    const Values map = random_map(200, 256, random_);
    const Weight weight = gathered_weight(device(), stored, map, 200);
    const Inputs inputs = random_inputs(BITMILL_BF16, {m, 64, 200});
    Call call{.activations = BITMILL_ACTIVATIONS_FP8};
    check(bitmill_fp8_workspace_bytes(weight.get(), m, &call.workspace_bytes));
    EXPECT_TRUE(same_bits(multiply(weight, inputs, call), multiply({device(), stored}, gathered(inputs, map), call)));
  }
}

TEST_P(Gathered, NeedsTheWorkspaceThatItsPlanStates) {
  if (target().is_cpu()) return expect_right({"int4-g32"}, {2, 8, 60}, 64, BITMILL_F32);
  const Quantized stored = random_weight({"int4-g32"}, 32, 512, random_);
  const Values map = random_map(500, 512, random_);
  const Weight weight = gathered_weight(device(), stored, map, 500);
  const Inputs inputs = random_inputs(BITMILL_BF16, {4, 32, 500});

  bitmill_weight_spec spec = stored.format.spec(32, 500);
  spec.gathered_k = 512;
  const std::string name = "cuda:" + std::to_string(device());
  auto problem = sized<bitmill_problem>();
  problem.weight = &spec;
  problem.m = 4;
  problem.device = name.c_str();
  problem.schedule = "k_blocks=2";
  problem.workspace_bytes = weight.workspace_bytes(4);
  auto plan = sized<bitmill_plan>();
  size_t count = 0;
  check(bitmill_explain(&problem, &plan, 1, &count));
  EXPECT_TRUE(is_right(multiply(weight, inputs, forcing(plan)), stored, gathered(inputs, map), device()));

  const Product product(weight, inputs, {.workspace_bytes = 4095});
  const bitmill_matmul_options options = product.options();
  EXPECT_TRUE(rejects(bitmill_matmul(product.x().matrix(), weight.get(), product.y().matrix(), &options), "need 4096"));
}

BITMILL_SUITE(Gathered, all_targets());

}  // namespace
}  // namespace bitmill::tests
