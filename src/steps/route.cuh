// Chooses a token's experts. A block takes one token, a warp a run of its ids, and a lane every 32nd of those.
//
//   logits --> keys --> ranks in each run --> the finalists --> (the best groups') --> their ranks --> ids, weights
//
// A rank is a count of better keys. That is more work than taking the best one top_k times, but none of it waits.
#pragma once

#include <algorithm>
#include <cmath>

#include "device/epilogue.cuh"
#include "device/pairs.cuh"
#include "steps/expert_params.hpp"
#include "steps/normalize.cuh"

namespace bitmill::kernels {

// How many of a list's keys are above that at `index`, or are equal to it and come first.
BITMILL_DEVICE uint32_t rank_in(ptx::Shared list, uint32_t count, uint32_t index) {
  ptx::Array<uint32_t, 4> keys, ranks = {};
  const uint32_t key = ptx::load_shared<uint32_t>(list + index * sizeof(uint32_t)), own_vector = index / 4;
  ptx::load_shared_x4(keys, list + own_vector * kVectorBytes);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < 3; ++i) ranks[i] = i < index % 4 && keys[i] == key ? 1 : 0;
  BITMILL_NO_UNROLL
  for (uint32_t first = 0; first < count / 4; first += kWarpLanes / 4) {
    BITMILL_UNROLL
    for (uint32_t vector = first; vector < first + kWarpLanes / 4; ++vector) {
      ptx::load_shared_x4(keys, list + vector * kVectorBytes);
      const uint32_t least = vector < own_vector ? key : key + 1;
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 4; ++i) ranks[i] += keys[i] >= least ? 1 : 0;
    }
  }
  return ranks[0] + ranks[1] + ranks[2] + ranks[3];
}

// The whole block calls prepare() and then route().
class TokenRouter {
 public:
  BITMILL_DEVICE TokenRouter(const ChoiceParams& p, uint32_t warp, uint32_t lane)
      : p_(p), plan_(p.plan), warp_(warp), lane_(lane) {}

  // An id's logit is start(id), plus what route() adds.
  template <class Start>
  BITMILL_DEVICE void prepare(const Start& start) const {
    for_each_entry([&](const Entry& entry) {
      const auto [run, index, place, id, exists] = entry;
      const float bias = exists && has_bias() ? ptx::load_global(p_.choice_bias.at(0, id)) : 0;
      if (exists) ptx::store_shared_float(at(0, id), start(id));
      ptx::store_shared_float(at(plan_.keys, place), bias);
    });
    const uint32_t padding = plan_.runs * plan_.kept + lane_;
    if (warp_ == 0 && padding < plan_.finalists) store_shared_count(at(plan_.finalist_keys, padding), kRuledOut);
  }

  // Without a bias the logits give the same order as the scores, and still differ where those have saturated.
  // Renormalizing then also cancels a softmax's sum.
  template <class More>
  BITMILL_DEVICE void route(uint32_t token, const More& more) {
    for_each_entry([&](const Entry& entry) {
      const auto [run, index, place, id, exists] = entry;
      const float whole = exists ? logit(id) + more(id) : 0;
      if (exists) ptx::store_shared_float(at(0, id), whole);
      if (!has_bias()) store_shared_count(at(plan_.keys, place), exists ? key_of(whole) : kRuledOut);
    });
    const bool needs_sum = !p_.rule.sigmoid && (has_bias() || !p_.rule.renormalize);
    if (needs_sum) sum_softmax();
    if (has_bias()) add_scores_to_keys();
    find_finalists();
    if (p_.rule.top_groups < p_.rule.groups) rule_out_groups();
    BITMILL_NO_UNROLL
    for (uint32_t i = warp_ * kWarpLanes + lane_; i < plan_.runs * plan_.kept; i += p_.warps * kWarpLanes) {
      const uint32_t id = word(plan_.finalist_ids, i), rank = rank_in(at(plan_.finalist_keys, 0), plan_.finalists, i);
      if (rank < p_.rule.top_k) store_shared_count(at(plan_.chosen, rank), id);
    }
    ptx::sync_block();
    if (warp_ != 0) return;
    if (!needs_sum) largest_ = logit(word(plan_.chosen, 0));
    store_choice(token);
  }

 private:
  struct Entry {
    uint32_t run, index;  // and within it
    uint32_t place, id;   // among the keys, and among the logits
    bool exists;          // or else is padding
  };

  // Of the thread's share.
  template <class Visit>
  BITMILL_DEVICE void for_each_entry(const Visit& visit) const {
    BITMILL_NO_UNROLL
    for (uint32_t run = warp_; run < plan_.runs; run += p_.warps) {
      uint32_t i = lane_;
      BITMILL_NO_UNROLL
      do {
        const uint32_t id = run * plan_.run_ids + i;
        visit(Entry{run, i, run * plan_.run_pitch + i, id, i < plan_.run_ids && id < p_.known});
      } while ((i += kWarpLanes) < plan_.run_pitch);
    }
  }

  // Each warp does all of it.
  BITMILL_DEVICE void sum_softmax() {
    ptx::sync_block();
    uint32_t largest = kRuledOut;
    BITMILL_NO_UNROLL
    for (uint32_t id = lane_; id < p_.known; id += kWarpLanes) largest = std::max(largest, key_of(logit(id)));
    largest_ = value_of(ptx::max_over_lanes(largest));
    float sum = 0;
    BITMILL_NO_UNROLL
    for (uint32_t id = lane_; id < p_.known; id += kWarpLanes) sum += score(id);
    factor_ = 1 / sum_in_warp(sum);
  }

  BITMILL_DEVICE void add_scores_to_keys() const {
    for_each_entry([&](const Entry& entry) {
      const auto [run, index, place, id, exists] = entry;
      const ptx::Shared key = at(plan_.keys, place);
      store_shared_count(key, exists ? key_of(ptx::load_shared_float(key) + score(id)) : kRuledOut);
    });
  }

  BITMILL_DEVICE void find_finalists() const {
    ptx::sync_warp();
    for_each_entry([&](const Entry& entry) {
      const auto [run, index, place, id, exists] = entry;
      const uint32_t key = word(plan_.keys, place),
                     rank = rank_in(at(plan_.keys, place - index), plan_.run_pitch, index);
      if (rank >= plan_.kept) return;
      store_shared_count(at(plan_.finalist_keys, run * plan_.kept + rank), key);
      store_shared_count(at(plan_.finalist_ids, run * plan_.kept + rank), id);
    });
    ptx::sync_block();
  }

  // Lane g of the first warp takes group g, whose finalists are in order.
  BITMILL_DEVICE void rule_out_groups() const {
    if (warp_ == 0) {
      const auto key = [&](uint32_t i) { return word(plan_.finalist_keys, lane_ * plan_.kept + i); };
      const bool exists = lane_ < plan_.runs;
      store_shared_count(at(plan_.keys, lane_),
                         exists ? group_key(std::min(plan_.run_ids, 2U), has_bias(), key) : kRuledOut);
      ptx::sync_warp();
      const bool is_out = exists && rank_in(at(plan_.keys, 0), kWarpLanes, lane_) >= p_.rule.top_groups;
      BITMILL_NO_UNROLL
      for (uint32_t i = 0; i < plan_.kept && is_out; i += 4) {
        ptx::store_shared_x4(at(plan_.finalist_keys, lane_ * plan_.kept + i),
                             {kRuledOut, kRuledOut, kRuledOut, kRuledOut});
      }
    }
    ptx::sync_block();
  }

  BITMILL_DEVICE void store_choice(uint32_t token) const {
    float sum = 0;
    BITMILL_NO_UNROLL
    for (uint32_t j = lane_; j < p_.rule.top_k; j += kWarpLanes) {
      const uint32_t id = word(plan_.chosen, j);
      const float its = score(id);
      ptx::store_global(p_.ids.at(token, j), id);
      ptx::store_shared_float(at(plan_.keys, j), its);
      sum += its;
    }
    // A NaN ranks last, and spoils a softmax all the same.
    for (uint32_t id = lane_; id < p_.known && !p_.rule.sigmoid; id += kWarpLanes)
      sum = std::isnan(logit(id)) ? logit(id) : sum;
    sum = sum_in_warp(sum);
    BITMILL_NO_UNROLL
    for (uint32_t j = lane_; j < p_.rule.top_k; j += kWarpLanes) {
      ptx::store_global(p_.weights.at(token, j), p_.rule.weight(ptx::load_shared_float(at(plan_.keys, j)), sum));
    }
  }

  [[nodiscard]] BITMILL_DEVICE bool has_bias() const { return p_.choice_bias.data != nullptr; }
  [[nodiscard]] BITMILL_DEVICE float score(uint32_t id) const {
    return p_.rule.raw_score(logit(id), largest_) * factor_;
  }
  static BITMILL_DEVICE float logit(uint32_t id) { return ptx::load_shared_float(at(0, id)); }
  static BITMILL_DEVICE uint32_t word(uint32_t list, uint32_t i) { return ptx::load_shared<uint32_t>(at(list, i)); }
  static BITMILL_DEVICE ptx::Shared at(uint32_t list, uint32_t i) {
    return ptx::shared_start() + list + i * sizeof(uint32_t);
  }

  const ChoiceParams& p_;
  const ChoicePlan& plan_;
  uint32_t warp_, lane_;
  float largest_ = 0, factor_ = 1;
};

template <class Params>
BITMILL_KERNEL(kStepRegisters)
void route_kernel(const Params p) {
  const uint32_t token = ptx::block_index().x;
  TokenRouter router(p, ptx::thread_index().y, ptx::thread_index().x);
  wait_between_products(p.m);
  router.prepare([&](uint32_t id) {
    const uint32_t bits = load_element(p.logits, p.logits.at(token, id));
    return p.f16 ? widen_element<ptx::F16>(p.logits, bits) : widen_element<ptx::Bf16>(p.logits, bits);
  });
  router.route(token, [](uint32_t /*id*/) { return 0.0F; });
}

}  // namespace bitmill::kernels
