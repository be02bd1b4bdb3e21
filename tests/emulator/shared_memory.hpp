// Shared memory that knows who last wrote and read each part of it. Every access is made by the running thread, and
// faults if it is misaligned, out of bounds, or not ordered by a barrier after an access that it conflicts with.
#pragma once

#include "emulator/machine.hpp"

namespace bitmill::emulator {

// Not 0, and no better aligned than promised.
constexpr Shared kSharedStart = 1024 + 128;

inline int64_t offset_of(Shared address) { return int64_t{address} - kSharedStart; }

// Gives a block its memory. Reading any of it is a fault until that part has been written.
void poison_shared(Block& block, uint32_t bytes);

void write_shared(Shared to, const void* from, uint32_t bytes);

// The warp, as one, has been reading 32 bytes of each of some rows of a box from `since` until now. `to` gets them.
constexpr uint32_t kSliceBytes = 32;
void read_box_slice(void* to, Shared first, uint32_t rows, Time since);

// Where the 128-byte swizzle puts the byte that would lie at this address.
constexpr Shared swizzled(Shared address) { return address ^ (address / ptx::kTmaRowBytes % 8 * 16); }

// A copy lands in the block of the thread that waits for it, announced by that block's mbarrier of this index.
void begin_copy(Block& block, const Copy& copy, const void* from);
void land_copy(const Copy& copy, uint16_t barrier);

// An mbarrier's bytes hold its index into Block::mbarriers. One that is used from outside the block's threads, by a
// bulk copy or another block, must have been fenced.
void place_mbarrier(Shared address, uint16_t index);
uint16_t find_mbarrier(Block& block, Shared address);
void check_fenced(const Block& block, Shared mbarrier);

}  // namespace bitmill::emulator
