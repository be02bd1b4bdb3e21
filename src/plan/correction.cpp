#include "plan/correction.hpp"

#include <algorithm>
#include <cmath>

namespace bitmill::plan {
namespace {

constexpr double kMostLogFactor = 0.8;

#include "plan/correction_weights.inc"

// `weights` has a row for each input.
template <size_t Inputs, size_t Outputs>
std::array<float, Outputs> layer(const std::array<float, Inputs>& inputs,
                                 const std::array<float, Inputs * Outputs>& weights, std::array<float, Outputs> sums) {
  for (size_t input = 0; input < Inputs; ++input) {
    if (inputs[input] == 0) continue;  // as about half of a hidden layer's are
    for (size_t i = 0; i < Outputs; ++i) sums[i] += inputs[input] * weights[input * Outputs + i];
  }
  return sums;
}

template <size_t Size>
std::array<float, Size> positive(std::array<float, Size> values) {
  for (float& value : values) value = std::max(value, 0.0F);
  return values;
}

}  // namespace

double correction(const Features& features) {
  // A candidate unlike any that was timed is corrected as the nearest one that was.
  Features inputs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = (std::clamp(features[i], kLeast[i], kMost[i]) - kMean[i]) * kScale[i];
  }
  const auto first = positive(layer(inputs, kWeights0, kBiases0));
  const auto second = positive(layer(first, kWeights1, kBiases1));
  return std::exp(kMostLogFactor * std::tanh(layer(second, kWeights2, kBiases2)[0]));
}

}  // namespace bitmill::plan
