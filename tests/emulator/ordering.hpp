// Whether barriers put an earlier access to shared memory before what the running thread does now.
//
// An order may pass through one mbarrier or the cluster's barrier, with a barrier of the warp on either side. Longer
// chains are valid on the hardware, but count as races here.
#pragma once

#include <algorithm>

#include "emulator/machine.hpp"

namespace bitmill::emulator {

inline Access access_by(uint16_t thread, Time time) {
  return {.time = time, .lanes = 1U << thread % kLanes, .warp = static_cast<uint16_t>(thread / kLanes)};
}

// By barriers of the block, which also make a write visible.
bool is_synced(const Access& access);

// By any barrier. Those between blocks say that memory is free again, but publish only what was fenced.
bool is_before(const Access& access);

// The running thread arrives at a block's mbarrier of this index, or has got past its own block's.
void record_release(const Block& block, uint16_t barrier);
void record_wait(uint16_t barrier);

// The warp has met, so each lane's waits now count for all.
void share_waits_in_warp();

// When the running thread last got past an mbarrier of its block, or a lane that it has met since.
inline Time last_passed(const Mbarrier& barrier) {
  return std::max(barrier.waited[self->number], barrier.warp_waited[self->number / kLanes]);
}

}  // namespace bitmill::emulator
