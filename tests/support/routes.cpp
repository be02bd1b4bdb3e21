#include "support/routes.hpp"

#include <array>

#include "support/numbers.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

Call with_fp8(const char* schedule, int activations = BITMILL_ACTIVATIONS_FP8, bool fast = false) {
  return {.schedule = schedule, .activations = activations, .fast_accumulation = fast};
}

uint8_t code_for(const Format& format, double value) {
  constexpr std::array<uint8_t, 5> kE2m1 = {12, 10, 0, 2, 4};
  if (format.kind == Kind::integer) return static_cast<uint8_t>((1 << (format.bits - 1)) + value);
  return format.kind == Kind::fp8 ? encode(BITMILL_E4M3, value) : kE2m1.at(static_cast<size_t>(value + 2));
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Route& route) {
  return out << route.kernel << ' ' << route.format << ", M=" << route.m << ", \"" << route.call.schedule
             << "\", activations " << route.call.activations << ", invariant " << route.call.invariant;
}

bool has_cublaslt(int device) {
  return device != BITMILL_CPU && bitmill_use_cublaslt(device, 1) == BITMILL_OK &&
         bitmill_use_cublaslt(device, 0) == BITMILL_OK;
}

std::vector<Route> routes_on(int device, bitmill_dtype dtype) {
  const Format light{"int4-g128"}, dense{dtype == BITMILL_F16 ? "fp16" : "bf16"};
  const Format fractional{"int4-g128-zeros", BITMILL_F16, BITMILL_F16};
  if (device == BITMILL_CPU) {
    return {{"", light, 3},
            {"", fractional, 40},
            {"", dense, 3},
            {"", {"nvfp4"}, 5, {.invariant = true}},
            {"", {"fp8-block"}, 3, with_fp8("")}};
  }
  std::vector<Route> routes = {{"stream/", light, 3, {"tile=0,warp_rows=16,k_split=2,k_blocks=1"}},
                               {"stream/", {"nvfp4"}, 13, {"tile=0,tokens=16,k_split=1,k_blocks=2"}},
                               {"stream/", dense, 3, {"tile=0"}},
                               {"stream/", {"int4-g16"}, 3, {"tile=0,k_blocks=1"}},
                               {"stream/", {"int8-g32"}, 3, {"tile=0,k_blocks=2"}},
                               {"stream/", fractional, 3, {"tile=0"}},
                               {"stream/", light, 3, {.schedule = "tile=0", .invariant = true}},
                               {"stream/", {"fp8-block"}, 3, with_fp8("tile=0")}};
  const std::vector<Route> wide = {{"32x32", light, 21, {"tokens=32,k_split=2,k_blocks=1"}},
                                   {"32x64", {"fp8-channel"}, 37, {"tokens=64,k_split=1,k_blocks=2"}},
                                   {"32x32", dense, 35, {"tokens=32,body=32"}},
                                   {"stream/", light, 20, {.invariant = true}}};
  const std::vector<Route> wgmma = {{"wgmma/", light, 53, {"tile=1,tokens=48,k_blocks=1"}},
                                    {"wgmma/", {"int8-g32"}, 70, {"tile=1,tokens=80,k_blocks=3"}},
                                    {"wgmma/", dense, 19, {"tile=1,tokens=160"}},
                                    {"wgmma/", light, 19, {"tile=1,body=16"}},
                                    {"wgmma/", {"int4-g16"}, 19, {"tile=1,body=16"}},
                                    {"wgmma/", fractional, 20, {.invariant = true}},
                                    {"wgmma/fp8", {"fp8-channel"}, 20, with_fp8("tile=1,fp8=0")},
                                    {"packed-w8a8/rows/", {"fp8-channel"}, 37, with_fp8("fp8=1,k_blocks=2")},
                                    {"packed-w8a8/rows-fast/",
                                     {"fp8-tensor"},
                                     19,
                                     with_fp8("fp8=1,tokens=160,pair=1", BITMILL_ACTIVATIONS_FP8, true)},
                                    {"packed-w8a8/groups/", {"fp8-block"}, 19, with_fp8("fp8=1,k_blocks=1,body=16")},
                                    {"int4-fp8/rows/", light, 70, with_fp8("fp8=1,k_blocks=1")}};
  const std::vector<Route>& more = has_wgmma_kernels(device) ? wgmma : wide;
  routes.insert(routes.end(), more.begin(), more.end());
  if (has_cublaslt(device)) routes.push_back({"cublaslt", light, 9, {"cublaslt=1", size_t{1} << 18}});
  return routes;
}

Question question_for(int device, const Format& format, const Shape& shape, bitmill_dtype dtype, const Call& call) {
  return {.format = format,
          .shape = shape,
          .device = "cuda:" + std::to_string(device),
          .schedule = call.schedule,
          .dtype = dtype,
          .fast_accumulation = call.fast_accumulation,
          .activations = call.activations,
          .invariant = call.invariant};
}

Quantized whole_weight(const Format& format, const Values& values) {
  Quantized weight = uniform_weight(format, values.rows, values.cols, 0, 1);
  if (format.is_dense()) weight.scales = values;
  for (size_t i = 0; i < values.cells.size(); ++i) weight.codes.cells[i] = code_for(format, values.cells[i]);
  return weight;
}

Quantized exact_weight(const Format& format, int64_t n, int64_t k, Random& random) {
  Quantized weight = whole_weight(format, make_grid(n, k, [&](int64_t, int64_t) {
                                    return random.pick({-2, -1, 1, 2});
                                  }));
  for (double& scale : weight.scales.cells) scale *= random.pick({0.5, 1.0, 2.0});
  return weight;
}

Inputs exact_inputs(bitmill_dtype dtype, const Shape& shape, const Fusing& fusing, bool fp8, Random& random) {
  const auto multiples = [&](int64_t rows, int64_t cols, double unit, int most) {
    return make_grid(rows, cols, [&](int64_t, int64_t) {
      return unit * static_cast<double>(random.pick({-1, 1}) * random.integer(1, most));
    });
  };
  const int64_t sides = fusing.gate != BITMILL_GATE_NONE ? 2 : 1, outputs = shape.n / sides;
  Inputs inputs{.dtype = dtype, .x = {}, .bias = multiples(sides, outputs, 0x1p-13, 255), .gate = fusing.gate};
  inputs.x = fp8 ? multiples(shape.m, shape.k, kExactScale, 4) : multiples(shape.m, shape.k, 0x1p-11, 255);
  if (fusing.residual) inputs.residual = random_values(dtype, shape.m, outputs, random);
  if (!fusing.norm) return inputs;
  inputs.x = multiples(shape.m, shape.k, 4, 1);
  inputs.gamma = multiples(1, shape.k, kExactScale, 4);
  return inputs;
}

}  // namespace bitmill::tests
