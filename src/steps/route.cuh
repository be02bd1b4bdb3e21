// Chooses a token's experts. A warp takes one token, and a lane every 32nd of its ids.
//
//   logits --> scores --> keys --> (the best groups) --> the best key, top_k times --> ids
//                '-------------------------------------------------------------------> weights
//
// With few tokens a launch costs more than the work, so other blocks of this one normalize x for the experts.
#pragma once

#include <algorithm>

#include "device/pairs.cuh"
#include "steps/expert_params.hpp"
#include "steps/normalize.cuh"

namespace bitmill::kernels {

// Of the lanes with the highest key, the lowest number. The whole warp calls together.
BITMILL_DEVICE uint32_t best_over_lanes(uint32_t key, uint32_t number) {
  return ~ptx::max_over_lanes(key == ptx::max_over_lanes(key) ? ~number : 0);
}

// The whole warp calls every function together.
class TokenRouter {
 public:
  BITMILL_DEVICE TokenRouter(const RouteParams& p, uint32_t token)
      : p_(p), token_(token), lane_(ptx::thread_index().x) {}

  // Without a bias the logits give the same order as the scores, and still differ where those have saturated.
  BITMILL_DEVICE void score() const {
    uint32_t largest = kRuledOut;
    for (uint32_t id = lane_; id < p_.known; id += kWarpLanes) {
      const float logit = ptx::load_global(p_.logits.at(token_, id));
      ptx::store_shared_float(score_at(id), logit);
      ptx::store_shared_float(key_at(id), has_bias() ? ptx::load_global(p_.choice_bias.at(0, id)) : logit);
      largest = std::max(largest, key_of(logit));
    }
    largest = ptx::max_over_lanes(largest);
    float sum = 0;
    for (uint32_t id = lane_; id < p_.known; id += kWarpLanes) {
      const float raw = p_.rule.raw_score(ptx::load_shared_float(score_at(id)), value_of(largest));
      ptx::store_shared_float(score_at(id), raw);
      sum += raw;
    }
    const float factor = p_.rule.sigmoid ? 1 : 1 / sum_in_warp(sum);
    for (uint32_t id = lane_; id < p_.known; id += kWarpLanes) {
      const float score = ptx::load_shared_float(score_at(id)) * factor;
      ptx::store_shared_float(score_at(id), score);
      store_shared_count(key_at(id), key_of(ptx::load_shared_float(key_at(id)) + (has_bias() ? score : 0)));
    }
    ptx::sync_warp();
  }

  // Lane g takes group g.
  BITMILL_DEVICE void rule_out_groups() const {
    const uint32_t size = p_.known / p_.rule.groups;
    const bool has_group = lane_ < p_.rule.groups;
    uint32_t left = kRuledOut;
    if (has_group) left = group_key(size, has_bias(), [&](uint32_t i) { return key(lane_ * size + i); });
    uint32_t kept = 0;
    BITMILL_NO_UNROLL
    for (uint32_t i = 0; i < p_.rule.top_groups; ++i) {
      const uint32_t best = best_over_lanes(left, lane_);
      kept |= 1U << best;
      if (lane_ == best) left = kRuledOut;
    }
    ptx::sync_warp();
    for (uint32_t id = lane_; id < p_.known; id += kWarpLanes) {
      if ((kept >> id / size & 1) == 0) store_shared_count(key_at(id), kRuledOut);
    }
  }

  BITMILL_DEVICE void choose() const {
    float sum = 0;
    BITMILL_NO_UNROLL
    for (uint32_t j = 0; j < p_.rule.top_k; ++j) {
      uint32_t highest = kRuledOut, own = 0;
      for (uint32_t id = lane_; id < p_.known; id += kWarpLanes) {
        const uint32_t its = key(id);
        own = its > highest ? id : own;
        highest = std::max(highest, its);
      }
      const uint32_t best = best_over_lanes(highest, own);
      if (lane_ == best % kWarpLanes) store_shared_count(key_at(best), kRuledOut);
      if (lane_ == j % kWarpLanes) store_shared_count(chosen_at(j), best);
      sum += ptx::load_shared_float(score_at(best));
    }
    BITMILL_NO_UNROLL
    for (uint32_t j = lane_; j < p_.rule.top_k; j += kWarpLanes) {
      const uint32_t id = ptx::load_shared<uint32_t>(chosen_at(j));
      ptx::store_global(p_.ids.at(token_, j), id);
      ptx::store_global(p_.weights.at(token_, j), p_.rule.weight(ptx::load_shared_float(score_at(id)), sum));
    }
  }

 private:
  [[nodiscard]] BITMILL_DEVICE bool has_bias() const { return p_.choice_bias.data != nullptr; }
  [[nodiscard]] BITMILL_DEVICE uint32_t key(uint32_t id) const { return ptx::load_shared<uint32_t>(key_at(id)); }

  static BITMILL_DEVICE ptx::Shared chosen_at(uint32_t j) { return ptx::shared_start() + j * sizeof(uint32_t); }
  static BITMILL_DEVICE ptx::Shared key_at(uint32_t id) { return chosen_at(kMostTopK + id); }
  [[nodiscard]] BITMILL_DEVICE ptx::Shared score_at(uint32_t id) const { return key_at(p_.known + id); }

  const RouteParams& p_;
  uint32_t token_, lane_;
};

template <class Number>
BITMILL_KERNEL(kStepRegisters)
void route_kernel(const RouteParams p) {
  if (ptx::block_index().y == 1) return normalize_token<Number>(p.normalize);
  if (ptx::thread_index().x >= kWarpLanes) return;
  wait_between_products(p.normalize.m);
  const TokenRouter router(p, ptx::block_index().x);
  router.score();
  if (p.rule.top_groups < p.rule.groups) router.rule_out_groups();
  router.choose();
}

}  // namespace bitmill::kernels
