// A team's ring of stages. Its steps are every `teams`-th of K, and all slots but one load while that one is read.
#pragma once

#include <type_traits>

#include "families/w8a8_mma/loader.cuh"

namespace bitmill::kernels {

template <class C>
class StageRing {
 public:
  // Reads no global memory, so it may run before the dependency wait.
  BITMILL_DEVICE StageRing(const W8a8MmaParams& p, const ScaledPlace& place)
      : p_(p),
        w_(weight_loader<C>(p, place)),
        a_(p.a, place.token, place.thread),
        ring_(place.ring),
        barriers_(ptx::shared_start() + place.team * p.slots * kBarrierBytes),
        next_step_(place.team) {
    BITMILL_NO_UNROLL
    for (uint32_t slot = 0; slot < p.slots; ++slot) {
      w_.prefetch(next_step_ + slot * p.teams);
      w_.clear_missing_rows(stage(slot));
      a_.clear_missing_rows(stage(slot));
      if (place.thread == 0) ptx::mbarrier_init(barrier(slot), C::kTeamThreads);
    }
    C::sync_team();
  }

  BITMILL_DEVICE void fill() {
    BITMILL_NO_UNROLL
    for (; free_slot_ + 1 < p_.slots; ++free_slot_) load_next(free_slot_);
  }

  // Refills the stage that was returned last, and returns the next one once it has arrived.
  BITMILL_DEVICE Shared advance() {
    C::sync_team();  // also publishes the bytes that were gathered, which the mbarrier does not count
    load_next(free_slot_);
    free_slot_ = slot_;
    ptx::mbarrier_wait(barrier(slot_), parity_);
    const Shared ready = stage(slot_);
    if (++slot_ == p_.slots) {
      slot_ = 0;
      parity_ ^= 1;
    }
    return ready;
  }

 private:
  [[nodiscard]] BITMILL_DEVICE Shared stage(uint32_t slot) const { return ring_ + slot * C::kStageBytes; }
  [[nodiscard]] BITMILL_DEVICE Shared barrier(uint32_t slot) const { return barriers_ + slot * kBarrierBytes; }

  BITMILL_DEVICE void load_next(uint32_t slot) {
    if (next_step_ >= p_.steps) return;
    w_.load(stage(slot), next_step_, p_.k);
    a_.load(stage(slot), next_step_, p_.k);
    // The address must be opaque, or the instruction may get an immediate offset, which racecheck overlooks.
    ptx::mbarrier_arrive_after_copies(ptx::warp_uniform(barrier(slot)));
    next_step_ += p_.teams;
  }

  const W8a8MmaParams& p_;
  std::conditional_t<C::kPacked, PanelLoader<C>, RowLoader<C, C::kTokens, C::kRows>> w_;
  RowLoader<C, 0, C::kTokens> a_;
  Shared ring_, barriers_;
  uint32_t next_step_;
  uint32_t slot_ = 0, parity_ = 0;
  uint32_t free_slot_ = 0;
};

}  // namespace bitmill::kernels
