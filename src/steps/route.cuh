// Chooses a token's experts. A warp takes one token, and a lane every 32nd of its ids.
//
//   logits --> keys --> (the best groups) --> the best key, top_k times --> ids --> their scores --> weights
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

// It works at the start of shared memory, where its caller puts the logits and any choice bias.
class TokenRouter {
 public:
  BITMILL_DEVICE TokenRouter(const ChoiceParams& p, uint32_t lane) : p_(p), lane_(lane) {}

  static BITMILL_DEVICE ptx::Shared logit_at(uint32_t id) { return chosen_at(kMostTopK + id); }

  BITMILL_DEVICE void load_choice_bias(uint32_t id) const {
    if (has_bias()) ptx::store_shared_float(key_at(id), ptx::load_global(p_.choice_bias.at(0, id)));
  }

  // The whole warp calls together.
  BITMILL_DEVICE void route(uint32_t token) {
    make_keys();
    if (p_.rule.top_groups < p_.rule.groups) rule_out_groups();
    choose();
    float sum = 0;
    BITMILL_NO_UNROLL
    for (uint32_t j = lane_; j < p_.rule.top_k; j += kWarpLanes) sum += score(chosen(j));
    sum = sum_in_warp(sum);
    BITMILL_NO_UNROLL
    for (uint32_t j = lane_; j < p_.rule.top_k; j += kWarpLanes) {
      ptx::store_global(p_.ids.at(token, j), chosen(j));
      ptx::store_global(p_.weights.at(token, j), p_.rule.weight(score(chosen(j)), sum));
    }
  }

 private:
  struct Entry {
    uint32_t key = kRuledOut, id = 0;
  };

  // Without a bias the logits give the same order as the scores, and still differ where those have saturated.
  // Renormalizing then also cancels a softmax's sum.
  BITMILL_DEVICE void make_keys() {
    uint32_t largest = kRuledOut;
    for (uint32_t id = lane_; id < p_.known; id += kWarpLanes) {
      const uint32_t key = key_of(ptx::load_shared_float(logit_at(id)));
      if (!has_bias()) store_shared_count(key_at(id), key);
      largest = std::max(largest, key);
    }
    largest_ = value_of(ptx::max_over_lanes(largest));
    if (!p_.rule.sigmoid && (has_bias() || !p_.rule.renormalize)) {
      float sum = 0;
      for (uint32_t id = lane_; id < p_.known; id += kWarpLanes) sum += score(id);
      factor_ = 1 / sum_in_warp(sum);
    }
    for (uint32_t id = lane_; id < p_.known && has_bias(); id += kWarpLanes) {
      store_shared_count(key_at(id), key_of(ptx::load_shared_float(key_at(id)) + score(id)));
    }
  }

  // Lane g takes group g, and starts at its g-th id, so that the lanes read different banks.
  BITMILL_DEVICE void rule_out_groups() const {
    const uint32_t size = p_.known / p_.rule.groups, turn = lane_ % size;
    uint32_t left = kRuledOut;
    ptx::sync_warp();
    if (lane_ < p_.rule.groups) {
      left = group_key(size, has_bias(),
                       [&](uint32_t i) { return key(lane_ * size + std::min(turn + i, turn + i - size)); });
    }
    BITMILL_NO_UNROLL
    for (uint32_t i = 0; i < p_.rule.top_groups; ++i) {
      if (lane_ == best_over_lanes(left, lane_)) left = kRuledOut;
    }
    for (uint32_t i = 0; i < size && left != kRuledOut; ++i) {
      store_shared_count(key_at(lane_ * size + std::min(turn + i, turn + i - size)), kRuledOut);
    }
    ptx::sync_warp();
  }

  // A lane holds its best two, and reads its keys again only when both have been chosen.
  BITMILL_DEVICE void choose() const {
    Entry first, second;
    bool reads = true;
    BITMILL_NO_UNROLL
    for (uint32_t j = 0; j < p_.rule.top_k; ++j) {
      for (uint32_t id = lane_; id < p_.known && reads; id += kWarpLanes) {
        const Entry its{key(id), id};
        second = its.key > first.key ? first : its.key > second.key ? its : second;
        first = its.key > first.key ? its : first;
      }
      const bool has_best = best_over_lanes(first.key, first.id) % kWarpLanes == lane_;
      if (has_best) {
        store_shared_count(key_at(first.id), kRuledOut);
        store_shared_count(chosen_at(j), first.id);
        first = second;
        second = {};
      }
      reads = has_best && first.key == kRuledOut;
    }
    ptx::sync_warp();
  }

  [[nodiscard]] BITMILL_DEVICE float score(uint32_t id) const {
    return p_.rule.raw_score(ptx::load_shared_float(logit_at(id)), largest_) * factor_;
  }
  [[nodiscard]] BITMILL_DEVICE bool has_bias() const { return p_.choice_bias.data != nullptr; }
  [[nodiscard]] BITMILL_DEVICE uint32_t key(uint32_t id) const { return ptx::load_shared<uint32_t>(key_at(id)); }
  static BITMILL_DEVICE uint32_t chosen(uint32_t j) { return ptx::load_shared<uint32_t>(chosen_at(j)); }

  static BITMILL_DEVICE ptx::Shared chosen_at(uint32_t j) { return ptx::shared_start() + j * sizeof(uint32_t); }
  [[nodiscard]] BITMILL_DEVICE ptx::Shared key_at(uint32_t id) const { return logit_at(padded_ids(p_.known) + id); }

  const ChoiceParams& p_;
  uint32_t lane_;
  float largest_ = 0, factor_ = 1;
};

template <class Params>
BITMILL_KERNEL(kStepRegisters)
void route_kernel(const Params p) {
  const uint32_t token = ptx::block_index().x, lane = ptx::thread_index().x;
  TokenRouter router(p, lane);
  wait_between_products(p.m);
  for (uint32_t id = lane; id < p.known; id += kWarpLanes) {
    ptx::store_shared_float(TokenRouter::logit_at(id), ptx::load_global(p.logits.at(token, id)));
    router.load_choice_bias(id);
  }
  router.route(token);
}

}  // namespace bitmill::kernels
