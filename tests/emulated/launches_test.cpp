// Which kernels a call with fusions launches.
#include <gmock/gmock.h>

#include "abi/handles.hpp"
#include "emulated/devices.hpp"
#include "support/fusions.hpp"
#include "support/routing.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

using emulator::kA100, emulator::kH100;
using testing::ElementsAre;
using testing::StartsWith;

// Nothing runs, so the weight needs neither its memory nor values.
std::vector<std::string> launches(int device, const Format& format, const Shape& shape, bitmill_dtype dtype,
                                  const Fusing& fusing) {
  const int64_t outputs = fusing.gate != BITMILL_GATE_NONE ? shape.n / 2 : shape.n;
  const Memory memory(device, size_t{32} << 20);
  const auto part = [&](int index, int64_t rows, int64_t cols) {
    return bitmill_matrix{memory.data() + (size_t{4} << 20) * index, dtype, device, rows, cols, cols, 1};
  };
  const bitmill_matrix x = part(0, shape.m, shape.k), gamma = part(1, 1, shape.k), y = part(2, shape.m, outputs);
  const Weight weight(device, format, shape.n, shape.k, part(7, 0, 0).data, SIZE_MAX);
  weight.get()->filled = true;
  auto options = sized<bitmill_matmul_options>();
  options.workspace = part(3, 0, 0).data;
  options.workspace_bytes = size_t{16} << 20;
  options.norm_gamma = fusing.norm ? &gamma : nullptr;
  options.gate = fusing.gate;
  options.residual = fusing.residual ? &y : nullptr;

  double us = 0;
  std::vector<std::string> names;
  emulator::stopwatch = &us;
  emulator::launched = &names;
  const bitmill_status status = bitmill_matmul(&x, weight.get(), &y, &options);
  emulator::stopwatch = nullptr;
  emulator::launched = nullptr;
  check(status);
  return names;
}

TEST(Launches, ADecodingLayerTakesFour) {
  const std::array<std::tuple<int64_t, int64_t, Fusing>, 4> layer = {{{6144, 4096, {.norm = true}},
                                                                      {4096, 4096, {.residual = true}},
                                                                      {28672, 4096, {true, BITMILL_GATE_SILU, false}},
                                                                      {4096, 14336, {.residual = true}}}};
  for (const char* format : {"int4-g128", "int4-g32", "int4-g128-zeros", "int8-g128", "fp8-channel", "fp8-block",
                             "fp8-g128", "nvfp4", "mxfp4"}) {
    for (const auto& [n, k, fusing] : layer) {
      for (int64_t m = 1; m <= 16; ++m) {
        EXPECT_THAT(launches(kH100, {format}, {m, n, k}, BITMILL_BF16, fusing), ElementsAre(StartsWith("fused-")))
            << format << " M=" << m << " N=" << n;
      }
      EXPECT_THAT(launches(kA100, {format}, {4, n, k}, BITMILL_BF16, fusing), ElementsAre(StartsWith("fused-")));
    }
  }
}

TEST(Launches, WhatAKernelCannotFuseRunsBesideIt) {
  constexpr Fusing kAll{true, BITMILL_GATE_SILU, true};
  EXPECT_THAT(launches(kH100, {"nvfp4"}, {1, 4096, 4096}, BITMILL_BF16, {}), ElementsAre(StartsWith("stream/")));
  EXPECT_THAT(launches(kH100, {"nvfp4"}, {1, 4096, 4096}, BITMILL_F16, kAll),
              ElementsAre("normalize/fp16", StartsWith("fused-")));
  EXPECT_THAT(launches(kH100, {"nvfp4"}, {256, 4096, 4096}, BITMILL_BF16, kAll),
              ElementsAre("normalize/bf16", StartsWith("wgmma/")));
  EXPECT_THAT(launches(kH100, {"int4-g48"}, {1, 4096, 4096}, BITMILL_BF16, {.residual = true}),
              ElementsAre(StartsWith("stream/"), "finish/bf16"));
}

TEST(Launches, ABodyAndItsRemainderFuseApart) {
  const RestoresRouting restores;
  check(bitmill_set_overrides("tile=1,body=256"));
  EXPECT_THAT(launches(kH100, {"nvfp4"}, {257, 4096, 4096}, BITMILL_BF16, {.residual = true}),
              ElementsAre(StartsWith("wgmma/"), StartsWith("fused-")));
  EXPECT_THAT(launches(kH100, {"int4-g48"}, {257, 4096, 4096}, BITMILL_BF16, {.residual = true}),
              ElementsAre(StartsWith("wgmma/"), StartsWith("stream/"), "finish/bf16"));
}

TEST(Launches, AnOverrideMayUseAFusedCallsWorkspace) {
  const RestoresRouting restores;
  check(bitmill_set_overrides("k_blocks=2"));
  const auto names = launches(kA100, {"nvfp4"}, {1, 4096, 4096}, BITMILL_BF16, {.residual = true});
  EXPECT_THAT(names, ElementsAre(StartsWith("stream/"), StartsWith("sum"), "finish/bf16"));
}

}  // namespace
}  // namespace bitmill::tests
