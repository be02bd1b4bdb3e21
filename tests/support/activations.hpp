// What quantizing activations must give.
#pragma once

#include <array>
#include <optional>

#include "support/grid.hpp"

namespace bitmill::tests {

struct Rule {
  int64_t group = 0;
  std::optional<double> static_scale{};
};

inline const std::array kRules = {Rule{}, Rule{128}, Rule{0, 0x1.3p-9}};

struct QuantizedActivations {
  Values codes, scales;  // no scales under a static one
};

inline int64_t scales_per_token(const Values& x, const Rule& rule) {
  return rule.group == 0 ? 1 : (x.cols + 127) / 128;
}

QuantizedActivations quantized_activations(const Values& x, const Rule& rule);

// Each of those codes times its scale.
Values through_e4m3(const Values& x, const Rule& rule);

}  // namespace bitmill::tests
