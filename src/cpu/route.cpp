// A router's choice on the CPU.
#include <algorithm>
#include <numeric>
#include <vector>

#include "base/matrix.hpp"
#include "cpu/cpu.hpp"
#include "cpu/tasks.hpp"
#include "format/elements.hpp"

namespace bitmill::cpu {
namespace {

// The places of the `count` highest keys, best first. Of equals the lower place wins.
std::vector<uint32_t> best_places(const std::vector<uint32_t>& keys, uint32_t count) {
  std::vector<uint32_t> places(keys.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::partial_sort(places, places.begin() + count, {}, [&](uint32_t at) { return std::pair(~keys[at], at); });
  places.resize(count);
  return places;
}

void rule_out_groups(std::vector<uint32_t>& keys, const RouterRule& rule, bool has_bias) {
  const auto size = static_cast<uint32_t>(keys.size() / rule.groups);
  std::vector<uint32_t> groups(rule.groups), kept(keys.size(), kRuledOut);
  for (uint32_t group = 0; group < rule.groups; ++group) {
    groups[group] = group_key(size, has_bias, [&](uint32_t i) { return keys[group * size + i]; });
  }
  for (const uint32_t group : best_places(groups, rule.top_groups)) {
    std::copy_n(&keys[group * size], size, &kept[group * size]);
  }
  keys = std::move(kept);
}

}  // namespace

void route(const RouterRule& rule, const bitmill_matrix& logits, const bitmill_matrix& choice_bias,
           const bitmill_matrix& ids, const bitmill_matrix& weights) {
  const bool has_bias = choice_bias.data != nullptr;
  for_each_index(logits.rows, cdiv(kTaskValues, logits.cols), [&](int64_t token) {
    const std::span<const float> row(element<float>(logits, token, 0), logits.cols);
    const float largest = std::ranges::max(row, {}, key_of);
    std::vector<float> scores(row.size());
    std::ranges::transform(row, scores.begin(), [&](float logit) { return rule.raw_score(logit, largest); });
    const float factor = rule.sigmoid ? 1 : static_cast<float>(1 / std::reduce(scores.begin(), scores.end(), 0.0));
    std::vector<uint32_t> keys(row.size());
    for (int64_t id = 0; id < logits.cols; ++id) {
      scores[id] *= factor;
      keys[id] = key_of(has_bias ? scores[id] + *element<float>(choice_bias, 0, id) : row[id]);
    }
    rule_out_groups(keys, rule, has_bias);
    const std::vector<uint32_t> chosen = best_places(keys, rule.top_k);
    float sum = 0;
    for (const uint32_t id : chosen) sum += scores[id];
    for (uint32_t j = 0; j < rule.top_k; ++j) {
      *element<uint32_t>(ids, token, j) = chosen[j];
      *element<float>(weights, token, j) = rule.weight(scores[chosen[j]], sum);
    }
  });
}

}  // namespace bitmill::cpu
