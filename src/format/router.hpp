// How a router turns a token's logits into ids and weights. The arithmetic is here once, for the CPU and the kernel.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace bitmill {

constexpr uint32_t kMostGroups = 32;

struct RouterRule {
  uint32_t top_k = 0;
  uint32_t groups = 1, top_groups = 1;
  bool sigmoid = false, renormalize = false;

  // A softmax's score is this over the sum of the token's.
  [[nodiscard]] constexpr float raw_score(float logit, float largest) const {
    return sigmoid ? 1 / (1 + std::exp(-logit)) : std::exp(logit - largest);
  }

  // `sum` is that of the chosen scores. All of a sigmoid's may be 0.
  [[nodiscard]] constexpr float weight(float score, float sum) const {
    constexpr float kTiny = 1e-20F;
    return renormalize ? score / (sum + kTiny) : score;
  }
};

// Keys are integers in the order of the values. NaN ranks with minus infinity, so that a token always gets valid ids.
constexpr uint32_t kRuledOut = 0;  // below every value's key

constexpr uint32_t key_of(float value) {
  constexpr uint32_t kSign = 1U << 31;
  const auto bits = std::bit_cast<uint32_t>(value > -HUGE_VALF ? value + 0.0F : -HUGE_VALF);  // -0 ties with 0
  return bits >= kSign ? ~bits : bits | kSign;
}

constexpr float value_of(uint32_t key) {
  constexpr uint32_t kSign = 1U << 31;
  return std::bit_cast<float>(key >= kSign ? key - kSign : ~key);
}

// The key of a group of `size` ids, whose keys key(i) gives.
template <class Key>
constexpr uint32_t group_key(uint32_t size, bool adds_two, const Key& key) {
  uint32_t best = kRuledOut, second = kRuledOut;
  for (uint32_t i = 0; i < size; ++i) {
    const uint32_t its = key(i);
    second = std::max(second, std::min(best, its));
    best = std::max(best, its);
  }
  return adds_two && size > 1 ? key_of(value_of(best) + value_of(second)) : best;
}

}  // namespace bitmill
