// The rules of the C ABI that hold across its functions.
#include <bitmill/experts.h>

#include <bitmill/layouts.h>
#include <bitmill/routing.h>
#include <bitmill/shards.h>

#include <array>
#include <cstddef>

#include "support/status.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {
namespace {

// A struct as a later release might define it.
template <class T>
struct Grown {
  T known;
  uint64_t added;
};

// A field added in the padding at the end would not change the size, and would read as garbage from an older caller.
TEST(SizedStructs, EndInNoPadding) {
#define EXPECT_ENDS_WITH(type, field) EXPECT_EQ(offsetof(type, field) + sizeof(decltype(type::field)), sizeof(type))
  EXPECT_ENDS_WITH(bitmill_build_info, gpu_kernels);
  EXPECT_ENDS_WITH(bitmill_device_info, warning);
  EXPECT_ENDS_WITH(bitmill_weight_spec, gathered_k);
  EXPECT_ENDS_WITH(bitmill_found_spec, warning);
  EXPECT_ENDS_WITH(bitmill_tensors, whole_k);
  EXPECT_ENDS_WITH(bitmill_piece, cols);
  EXPECT_ENDS_WITH(bitmill_weight_info, gathered_k);
  EXPECT_ENDS_WITH(bitmill_matmul_options, unaligned);
  EXPECT_ENDS_WITH(bitmill_scaled_mm_options, azp);  // NOLINT(bugprone-sizeof-expression): the field is a pointer
  EXPECT_ENDS_WITH(bitmill_activation_options, no_dependent_launch);
  EXPECT_ENDS_WITH(bitmill_problem, mapped_ids);
  EXPECT_ENDS_WITH(bitmill_step, shared_bytes);
  EXPECT_ENDS_WITH(bitmill_block_product, gate_limit);
  EXPECT_ENDS_WITH(bitmill_plan, reason);
  EXPECT_ENDS_WITH(bitmill_arm, mapped_ids);
  EXPECT_ENDS_WITH(bitmill_experts_spec, shared);
  EXPECT_ENDS_WITH(bitmill_moe_options, activations);
  EXPECT_ENDS_WITH(bitmill_router, logits);
  EXPECT_ENDS_WITH(bitmill_timing, high_us);
  EXPECT_ENDS_WITH(bitmill_route, skipped);
  EXPECT_ENDS_WITH(bitmill_routing, table_routes);
  EXPECT_ENDS_WITH(bitmill_tune_progress, warning);
  EXPECT_ENDS_WITH(bitmill_tune_options, context);
#undef EXPECT_ENDS_WITH
}

TEST(SizedStructs, AnOlderCallersMissingFieldsAreDefaults) {
  bitmill_weight_spec spec{offsetof(bitmill_weight_spec, scale_dtype), "int4-g32", 32, 128, 99, 99, 99};
  size_t bytes = 0;
  check(bitmill_weight_bytes(&spec, &bytes));
  EXPECT_EQ(bytes, Weight(BITMILL_CPU, {"int4-g32"}, 32, 128).info().bytes);
}

TEST(SizedStructs, ACallerFromBeforeFp8ActivationsGetsNone) {
  const bitmill_weight_spec spec{sizeof(spec), "nvfp4", 64, 64, 0, 0, 0};
  const bitmill_problem problem{offsetof(bitmill_problem, activations),
                                &spec,
                                1,
                                0,
                                "h100",
                                nullptr,
                                0,
                                0,
                                0,
                                0,
                                99,
                                "?",
                                1,
                                1,
                                99,
                                1,
                                99,
                                1,
                                -1,
                                9,
                                9,
                                9,
                                9};
  size_t count = 0;
  EXPECT_EQ(bitmill_explain(&problem, nullptr, 0, &count), BITMILL_OK);

  const Weight weight(BITMILL_CPU, uniform_weight({"mxfp4"}, 1, 32, 2, 1));
  std::array<float, 32> values{3};
  float result = 0;
  const bitmill_matrix x{values.data(), BITMILL_F32, BITMILL_CPU, 1, 32, 32, 1};
  const bitmill_matrix y{&result, BITMILL_F32, BITMILL_CPU, 1, 1, 1, 1};
  bitmill_matmul_options options{};
  options.size = offsetof(bitmill_matmul_options, activations);
  options.activations = options.fast_accumulation = 99;
  EXPECT_EQ(bitmill_matmul(&x, weight.get(), &y, &options), BITMILL_OK);
  EXPECT_EQ(result, 3);
}

TEST(SizedStructs, ACallerFromBeforeRoutingGetsNoPolicyAndNoReason) {
  const bitmill_weight_spec spec{sizeof(spec), "nvfp4", 64, 64, 0, 0, 0};
  const bitmill_problem problem{offsetof(bitmill_problem, policy),
                                &spec,
                                1,
                                0,
                                "h100",
                                nullptr,
                                0,
                                0,
                                0,
                                0,
                                0,
                                "?",
                                1,
                                1,
                                99,
                                1,
                                99,
                                1,
                                -1,
                                9,
                                9,
                                9,
                                9};
  bitmill_plan plan{};
  plan.size = offsetof(bitmill_plan, reason);
  size_t count = 0;
  EXPECT_EQ(bitmill_explain(&problem, &plan, 1, &count), BITMILL_OK);
  EXPECT_STREQ(plan.chosen_by, "cost model");
  EXPECT_STREQ(plan.reason, "");
}

TEST(SizedStructs, ANewerCallersFieldsMustBeZero) {
  Grown<bitmill_weight_spec> spec{{sizeof(spec), "int4-g32", 32, 128, 0, 0, 0}, 0};
  size_t bytes = 0;
  EXPECT_EQ(bitmill_weight_bytes(&spec.known, &bytes), BITMILL_OK);
  spec.added = 1;
  EXPECT_TRUE(rejects(bitmill_weight_bytes(&spec.known, &bytes), "upgrade"));
}

TEST(SizedStructs, NothingIsWrittenPastTheSize) {
  const Weight weight(BITMILL_CPU, {"mxfp4"}, 3, 64);
  bitmill_weight_info info{};
  info.size = offsetof(bitmill_weight_info, k);
  info.k = -7;
  check(bitmill_weight_get_info(weight.get(), &info));
  EXPECT_EQ(info.size, offsetof(bitmill_weight_info, k));
  EXPECT_EQ(info.n, 3);
  EXPECT_EQ(info.k, -7);
}

TEST(SizedStructs, TheFirstSizeIsAnArraysStride) {
  const bitmill_weight_spec spec{sizeof(spec), "nvfp4", 4096, 4096, 0, 0, 0};
  const bitmill_problem problem{
      sizeof(problem), &spec, 1, 0, "h100", nullptr, 0, 0, 0, 0, 0, nullptr, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  std::array<Grown<bitmill_plan>, 3> plans{};
  plans[0].known.size = sizeof(plans[0]);
  size_t count = 0;
  check(bitmill_explain(&problem, &plans[0].known, 2, &count));
  EXPECT_GT(count, 2);
  EXPECT_STREQ(plans[1].known.chosen_by, "cost model");
  EXPECT_EQ(plans[2].known.size, 0);
}

TEST(SizedStructs, AnUnsetSizeIsRejected) {
  bitmill_build_info info{};
  EXPECT_TRUE(rejects(bitmill_get_build_info(&info), "size is 0"));
  info.size = SIZE_MAX;
  EXPECT_TRUE(rejects(bitmill_get_build_info(&info), "sizeof"));
}

TEST(Abi, NullPointersAreRejected) {
  const Weight weight(BITMILL_CPU, uniform_weight({"mxfp4"}, 3, 64, 1, 1));
  const bitmill_weight_spec spec{sizeof(spec), "mxfp4", 3, 64, 0, 0, 0};
  bitmill_weight* made = nullptr;
  size_t number = 0;
  EXPECT_TRUE(rejects(bitmill_get_build_info(nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_device_count(nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_get_device_info(0, nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_allocate(BITMILL_CPU, 16, nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_copy(nullptr, BITMILL_CPU, &number, BITMILL_CPU, 1, nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_bytes(nullptr, &number), "NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_bytes(&spec, nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_create(nullptr, BITMILL_CPU, nullptr, 0, &made), "NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_create(&spec, BITMILL_CPU, nullptr, 0, nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_attach(&spec, BITMILL_CPU, nullptr, 0, &made), "buffer is NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_get_info(weight.get(), nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_quantize(weight.get(), nullptr, nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_pack(weight.get(), nullptr, nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_copy(nullptr, weight.get(), nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_weight_dequantize(weight.get(), nullptr, nullptr), "NULL"));
  EXPECT_TRUE(rejects(bitmill_workspace_bytes(nullptr, 1, &number), "NULL"));
  EXPECT_TRUE(rejects(bitmill_explain(nullptr, nullptr, 0, &number), "NULL"));
  EXPECT_TRUE(rejects(bitmill_measure(weight.get(), nullptr, 1, 1, nullptr), "NULL"));
  bitmill_weight_destroy(nullptr);
  bitmill_free(BITMILL_CPU, nullptr);
}

TEST(Abi, TheMessageOutlastsLaterSuccesses) {
  const bitmill_status status = bitmill_set_threads(-3);
  const Memory memory(BITMILL_CPU, 1);
  EXPECT_TRUE(rejects(status, "threads is -3"));
}

TEST(Abi, AllocationsAreAligned) { EXPECT_EQ(reinterpret_cast<uintptr_t>(Memory(BITMILL_CPU, 1).data()) % 256, 0); }

TEST(Abi, WithoutAGpuEachCallSaysWhy) {
  int32_t count = -1;
  if (bitmill_device_count(&count) == BITMILL_OK) GTEST_SKIP() << "this machine has a GPU";
  EXPECT_EQ(count, 0);
  auto info = sized<bitmill_device_info>();
  EXPECT_TRUE(fails(bitmill_get_device_info(0, &info), BITMILL_NO_DEVICE, "use the CPU"));
  const bitmill_weight_spec spec{sizeof(spec), "mxfp4", 3, 64, 0, 0, 0};
  bitmill_weight* weight = nullptr;
  EXPECT_TRUE(fails(bitmill_weight_create(&spec, 0, nullptr, 0, &weight), BITMILL_NO_DEVICE, "use the CPU"));
}

}  // namespace
}  // namespace bitmill::tests
