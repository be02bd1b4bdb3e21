// Specs and sources that cannot make a weight. These checks run on the host, whatever the weight's device.
#include <cmath>

#include "support/status.hpp"
#include "support/weight.hpp"

namespace bitmill::tests {
namespace {

bitmill_status size_up(const char* format, int64_t n = 8, int64_t k = 64, bitmill_dtype scales = 0,
                       bitmill_dtype zeros = 0) {
  const bitmill_weight_spec spec{sizeof(spec), format, n, k, scales, zeros, 0};
  size_t bytes = 0;
  return bitmill_weight_bytes(&spec, &bytes);
}

// Packs a valid weight of `format` after the changes, which may give it the sources of another format.
bitmill_status pack_spoiled(
    const Format& format, const std::function<void(Quantized&)>& spoil_values,
    const std::function<void(bitmill_codes&)>& spoil_codes = [](bitmill_codes&) {}) {
  Quantized values = uniform_weight(format, 8, 64, 1, 1);
  spoil_values(values);
  const Sources sources(values);
  bitmill_codes codes = sources.codes();
  spoil_codes(codes);
  return Weight(BITMILL_CPU, format, 8, 64).try_pack(codes);
}

TEST(BadWeights, UnknownFormats) {
  for (const char* name :
       {"", "int4", "int3-g128", "int4-g", "int4-g12x", "int4-g99999999999", "fp8-g128-zeros", "nvfp4-g32"}) {
    EXPECT_TRUE(rejects(size_up(name), "is unknown")) << name;
  }
  EXPECT_TRUE(rejects(size_up(nullptr), "NULL"));
}

TEST(BadWeights, GroupsBelowSixteen) {
  for (const char* name : {"int4-g15", "int8-g0", "fp8-g-32"})
    EXPECT_TRUE(rejects(size_up(name), "16 or more")) << name;
}

TEST(BadWeights, SizesOutsideTheLimits) {
  for (const int64_t size : {int64_t{0}, int64_t{-1}, (int64_t{1} << 30) + 1, INT64_MAX}) {
    EXPECT_TRUE(rejects(size_up("int4-g128", size, 64), "N = " + std::to_string(size)));
    EXPECT_TRUE(rejects(size_up("int4-g128", 8, size), "K = " + std::to_string(size)));
  }
}

TEST(BadWeights, TypesThatTheFormatLacks) {
  EXPECT_TRUE(rejects(size_up("nvfp4", 8, 64, BITMILL_F16), "scale_dtype"));
  EXPECT_TRUE(rejects(size_up("int4-g32", 8, 64, BITMILL_U8), "scale_dtype"));
  EXPECT_TRUE(rejects(size_up("int4-g32", 8, 64, 0, BITMILL_U8), "zero_dtype"));
  EXPECT_TRUE(rejects(size_up("int4-g32-zeros", 8, 64, BITMILL_F16, BITMILL_F32), "zero_dtype"));
}

TEST(BadWeights, NanAndInfinity) {
  for (const double bad : {NAN, INFINITY, -INFINITY}) {
    for (const Format& format : common_formats()) {
      Values dense(8, 64, 1);
      dense(7, 63) = bad;
      const Weight weight(BITMILL_CPU, format, 8, 64);
      const Tensor source(BITMILL_CPU, BITMILL_BF16, dense);
      EXPECT_TRUE(rejects(bitmill_weight_quantize(weight.get(), source.matrix(), nullptr), "dense[7, 63]")) << format;
    }
    EXPECT_TRUE(rejects(pack_spoiled({"fp8-g32"}, [&](Quantized& w) { w.scales(7, 1) = bad; }), "scales[7, 1]"));
    EXPECT_TRUE(rejects(pack_spoiled({"nvfp4"}, [&](Quantized& w) { w.global = Values(1, 1, bad); }), "global_scale"));
    EXPECT_TRUE(
        rejects(pack_spoiled({"int4-g32-zeros", BITMILL_F16, BITMILL_F16}, [&](Quantized& w) { w.zeros(2, 0) = bad; }),
                "zeros[2, 0]"));
  }
  for (const char* name : {"nvfp4", "mxfp4"}) {
    EXPECT_TRUE(rejects(pack_spoiled({name}, [](Quantized& w) { w.scales(3, 1) = NAN; }), "scales[3, 1]"));
  }
  EXPECT_TRUE(rejects(pack_spoiled({"fp8-block"}, [](Quantized& w) { w.codes(1, 2) = 0xff; }), "codes[1, 2]"));
}

TEST(BadWeights, ValuesThatDoNotFit) {
  EXPECT_TRUE(rejects(pack_spoiled({"int4-g32"}, [](Quantized& w) { w.codes(1, 2) = 16; }), "codes[1, 2]"));
  EXPECT_TRUE(rejects(pack_spoiled({"int4-g32-zeros"}, [](Quantized& w) { w.zeros(1, 1) = 16; }), "zeros[1, 1]"));
  const auto finer_scale = [](Quantized& w) { w.format.scale_dtype = BITMILL_F16, w.scales(0, 1) = 1 + 0x1p-10; };
  EXPECT_TRUE(rejects(pack_spoiled({"int4-g32"}, finer_scale), "exactly"));
  const auto fraction = [](Quantized& w) { w.format.zero_dtype = BITMILL_F16, w.zeros(0, 1) = 2.5; };
  EXPECT_TRUE(rejects(pack_spoiled({"int4-g32-zeros"}, fraction), "whole numbers"));
  const auto zero_divisor = [](Quantized& w) { w.global = Values(1, 1, 0), w.global_divides = true; };
  EXPECT_TRUE(rejects(pack_spoiled({"nvfp4"}, zero_divisor), "global_divisor"));
}

TEST(BadWeights, SourcesOfTheWrongShape) {
  EXPECT_TRUE(rejects(pack_spoiled({"int4-g32"}, [](Quantized& w) { w.codes = {64, 8}; }), "codes has shape"));
  EXPECT_TRUE(rejects(pack_spoiled({"int4-g32"}, [](Quantized& w) { w.scales = {2, 8}; }), "scales has shape"));
  EXPECT_TRUE(rejects(pack_spoiled({"int4-g32-zeros"}, [](Quantized& w) { w.zeros = {8, 1}; }), "zeros has shape"));
  EXPECT_TRUE(rejects(pack_spoiled({"nvfp4"}, [](Quantized& w) { w.global = {1, 8, 1}; }), "global_scale has shape"));
}

TEST(BadWeights, MissingAndSurplusSources) {
  const auto with_global = [](Quantized& w) { w.global = Values(1, 1, 2); };
  EXPECT_TRUE(rejects(pack_spoiled({"int4-g32-zeros"}, [](Quantized& w) { w.zeros = {}; }), "zeros is missing"));
  EXPECT_TRUE(
      rejects(pack_spoiled({"int4-g32"}, [](Quantized& w) { w = uniform_weight({"int4-g32-zeros"}, 8, 64, 1, 1); }),
              "zeros is given"));
  EXPECT_TRUE(rejects(pack_spoiled({"mxfp4"}, with_global), "global_scale"));
  EXPECT_TRUE(rejects(pack_spoiled({"nvfp4"}, with_global, [](bitmill_codes& c) { c.global_divisor = c.global_scale; }),
                      "both"));
  EXPECT_TRUE(
      rejects(pack_spoiled({"nvfp4"}, with_global, [](bitmill_codes& c) { c.codes = nullptr; }), "codes is NULL"));
  EXPECT_TRUE(
      rejects(pack_spoiled({"nvfp4"}, with_global, [](bitmill_codes& c) { c.scales = nullptr; }), "scales is NULL"));
}

TEST(BadWeights, MismatchedDenseValuesAndCopies) {
  const Weight weight(BITMILL_CPU, uniform_weight({"int4-g32"}, 8, 64, 1, 1));
  const Tensor transposed(BITMILL_CPU, BITMILL_F32, Values(64, 8));
  const Tensor integers(BITMILL_CPU, BITMILL_I8, Values(8, 64));
  EXPECT_TRUE(rejects(bitmill_weight_quantize(weight.get(), transposed.matrix(), nullptr), "dense has shape"));
  EXPECT_TRUE(rejects(bitmill_weight_quantize(weight.get(), integers.matrix(), nullptr), "dense has dtype"));
  EXPECT_TRUE(rejects(bitmill_weight_dequantize(weight.get(), transposed.matrix(), nullptr), "out has shape"));
  EXPECT_TRUE(rejects(bitmill_weight_dequantize(weight.get(), integers.matrix(), nullptr), "out has dtype"));
  const Weight other(BITMILL_CPU, {"int4-g32", BITMILL_F16}, 8, 64);
  EXPECT_TRUE(rejects(bitmill_weight_copy(other.get(), weight.get(), nullptr), "same spec"));
}

}  // namespace
}  // namespace bitmill::tests
