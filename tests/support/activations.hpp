// What quantizing activations must give.
#pragma once

#include <bitmill/bitmill.h>

#include <array>
#include <optional>

#include "support/grid.hpp"

namespace bitmill::tests {

struct Rule {
  int64_t group = 0;
  std::optional<double> static_scale{};
  bitmill_dtype codes = BITMILL_E4M3;

  [[nodiscard]] double largest_code() const { return codes == BITMILL_I8 ? 127 : 448; }
  [[nodiscard]] int activations() const {
    if (codes == BITMILL_I8) return static_scale ? BITMILL_ACTIVATIONS_INT8 : BITMILL_ACTIVATIONS_INT8_PER_TOKEN;
    if (static_scale) return BITMILL_ACTIVATIONS_FP8;
    return group != 0 ? BITMILL_ACTIVATIONS_FP8_PER_128 : BITMILL_ACTIVATIONS_FP8_PER_TOKEN;
  }
};

inline const std::array kRules = {Rule{}, Rule{128}, Rule{0, 0x1.3p-9}};
inline const Rule kInt8{.codes = BITMILL_I8};

struct QuantizedActivations {
  Values codes, scales;  // no scales under a static one
};

inline int64_t scales_per_token(const Values& x, const Rule& rule) {
  return rule.group == 0 ? 1 : (x.cols + rule.group - 1) / rule.group;
}

QuantizedActivations quantized_activations(const Values& x, const Rule& rule);

// Each of those codes times its scale.
Values through_codes(const Values& x, const Rule& rule);

}  // namespace bitmill::tests
