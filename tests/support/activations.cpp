#include "support/activations.hpp"

#include <algorithm>
#include <cmath>

#include "support/numbers.hpp"

namespace bitmill::tests {
namespace {

float scale_of(const Values& x, int64_t token, int64_t first, int64_t end, const Rule& rule) {
  float largest = 0;
  for (int64_t col = first; col < end; ++col) {
    if (!std::isfinite(x(token, col))) return std::nanf("");
    largest = std::max(largest, static_cast<float>(std::abs(x(token, col))));
  }
  return std::max(largest / static_cast<float>(rule.largest_code()), 0x1p-126F);
}

}  // namespace

QuantizedActivations quantized_activations(const Values& x, const Rule& rule) {
  const int64_t width = rule.group == 0 ? x.cols : rule.group;
  const Values scales = make_grid(x.rows, scales_per_token(x, rule), [&](int64_t token, int64_t group) {
    return rule.static_scale.value_or(scale_of(x, token, group * width, std::min(x.cols, (group + 1) * width), rule));
  });
  const Values codes = make_grid(x.rows, x.cols, [&](int64_t token, int64_t col) {
    const float value = static_cast<float>(x(token, col)) * (1 / static_cast<float>(scales(token, col / width)));
    if (rule.codes == BITMILL_I8)
      return std::isnan(value) ? 0 : std::nearbyint(std::clamp(value, -128.0F, 127.0F)) + 0.0;
    return std::isnan(value) ? std::nan("") : rounded(BITMILL_E4M3, std::clamp(value, -448.0F, 448.0F));
  });
  return {codes, rule.static_scale ? Values{} : scales};
}

Values through_codes(const Values& x, const Rule& rule) {
  const QuantizedActivations parts = quantized_activations(x, rule);
  return make_grid(x.rows, x.cols, [&](int64_t token, int64_t col) {
    const double scale =
        rule.static_scale ? *rule.static_scale : parts.scales(token, rule.group == 0 ? 0 : col / rule.group);
    return parts.codes(token, col) * scale;
  });
}

}  // namespace bitmill::tests
