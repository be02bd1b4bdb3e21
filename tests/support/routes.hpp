// Every way that a matmul can go, and products whose sums are exact on all of them.
#pragma once

#include <string>
#include <vector>

#include "support/fusions.hpp"

namespace bitmill::tests {

// Its schedule needs a K of at least 400.
struct Route {
  std::string kernel;  // part of the name of one that it launches; "" on the CPU
  Format format;
  int64_t m;
  Call call{};

  [[nodiscard]] bool quantizes() const { return call.activations != BITMILL_ACTIVATIONS_AS_GIVEN; }
  [[nodiscard]] bool is_cublaslt() const { return kernel == "cublaslt"; }
};

std::ostream& operator<<(std::ostream& out, const Route& route);

bool has_cublaslt(int device);

// Each kind of kernel that the device has, with K whole and split, with a remainder, and with a product that is staged.
std::vector<Route> routes_on(int device, bitmill_dtype dtype);

// The question that explains such a call.
Question question_for(int device, const Format& format, const Shape& shape, bitmill_dtype dtype, const Call& call);

// These values, which are whole numbers from -2 to 2, with scales of 1.
Quantized whole_weight(const Format& format, const Values& values);

// Such values, none of them 0, with scales that are powers of two. No kernel rounds these weights.
Quantized exact_weight(const Format& format, int64_t n, int64_t k, Random& random);

// With such a weight and a K below 1000, no sum of x and the bias is rounded, and most are too long for 16 bits. No x
// is 0. With `fp8`, x is E4M3 codes times kExactScale, and FP8 tensor cores round no sum either. A norm makes x exactly
// plus or minus gamma.
Inputs exact_inputs(bitmill_dtype dtype, const Shape& shape, const Fusing& fusing, bool fp8, Random& random);
constexpr double kExactScale = 0x1p-6;

}  // namespace bitmill::tests
