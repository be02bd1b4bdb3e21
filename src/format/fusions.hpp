// What a product may do to x before it and to y after it. The arithmetic is here once, for the CPU and the kernels.
#pragma once

#include <bitmill/bitmill.h>

#include <cmath>
#include <cstdint>

namespace bitmill {

enum class Gate : uint8_t {
  none = BITMILL_GATE_NONE,
  silu = BITMILL_GATE_SILU,
  gelu = BITMILL_GATE_GELU,
  gelu_tanh = BITMILL_GATE_GELU_TANH,
  // Only an Activation computes these two.
  relu2 = BITMILL_GATE_RELU2,
  gpt_oss = BITMILL_GATE_GPT_OSS
};

// How many of the weight's rows make one output.
constexpr int rows_per_output(Gate gate) { return gate == Gate::none ? 1 : 2; }

// RMSNorm's factor, from the sum of a token's squares.
template <class T>
constexpr T norm_factor(T squares, T one_over_k, T epsilon) {
  return 1 / std::sqrt(squares * one_over_k + epsilon);
}

// activation(gate) * up. Neither form subtracts from 1, which would lose the digits of a negative gate's small result.
template <class T>
constexpr T gated(Gate kind, T gate, T up) {
  if (kind == Gate::gelu) return gate / 2 * std::erfc(gate * static_cast<T>(-M_SQRT1_2)) * up;
  constexpr T kLinear = 2 * M_2_SQRTPI * M_SQRT1_2, kCubic = kLinear * 0.044715;  // (1 + tanh(z)) / 2 is sigmoid(2z)
  const T logit = kind == Gate::silu ? gate : gate * (kLinear + kCubic * gate * gate);
#ifdef __CUDA_ARCH__
  // Half the instructions, while the tensor cores wait. The error stays below 2^-20 of the gate.
  return __fdividef(gate, 1 + __expf(-logit)) * up;
#else
  return gate / (1 + std::exp(-logit)) * up;
#endif
}

}  // namespace bitmill
