// Puts x's columns into the order of a gathered weight's.
//
//   x --> (shared memory) --> a thread picks 8 columns by the weight's map --> one vector of the copy
//
// A block works on one token, or on a share of it. A warp's picks lie in up to 32 cache lines, which L1 serves one by
// one, so it first stages the whole token in shared memory if it can.
#pragma once

#include "device/ptx/ptx.cuh"
#include "format/storage.hpp"
#include "steps/params.hpp"

namespace bitmill::kernels {

struct alignas(kVectorBytes) FourWords {
  ptx::Array<uint32_t, 4> words;
};

// The inputs of one vector of the copy.
class Picks {
 public:
  BITMILL_DEVICE void load(const GatherParams& p, uint32_t col) {
    if (col >= p.pitch) return;
    halves_[0] = ptx::load_global(reinterpret_cast<const FourWords*>(p.map + col));
    halves_[1] = ptx::load_global(reinterpret_cast<const FourWords*>(p.map + col) + 1);
  }

  // read(input) gives a value's bits.
  template <class Read>
  [[nodiscard]] BITMILL_DEVICE FourWords values(const GatherParams& p, const Read& read) const {
    FourWords vector = {};
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kVectorCols; ++i) {
      const uint32_t input = halves_[i / 4].words[i % 4];
      const uint32_t bits = is_input(input, p.inputs) ? read(input) : 0;
      vector.words[i / 2] |= bits << i % 2 * 16;
    }
    return vector;
  }

 private:
  ptx::Array<FourWords, 2> halves_ = {};
};

// Shared memory has an mbarrier, and the token from the next vector on.
BITMILL_DEVICE ptx::Shared staged_at(uint32_t col) {
  return ptx::shared_start() + kVectorBytes + col * sizeof(uint16_t);
}

BITMILL_DEVICE void stage_token(const GatherParams& p, uint32_t token) {
  for (uint32_t col = ptx::thread_index().x * kVectorCols; col < p.staged_cols; col += p.threads * kVectorCols) {
    ptx::copy_async(staged_at(col), p.x.at(token, 0) + col);
  }
  ptx::mbarrier_arrive_after_copies(ptx::shared_start());
  ptx::mbarrier_wait(ptx::shared_start(), 0);
}

template <int Registers>
BITMILL_KERNEL(Registers)
void gather_kernel(const GatherParams p) {
  const uint32_t token = ptx::block_index().x;
  uint32_t col = (ptx::block_index().y * p.threads + ptx::thread_index().x) * kVectorCols;
  // The map is part of the weight, and comes from DRAM. So it is read some passes ahead, and before the wait.
  ptx::Array<Picks, kPassesAhead> picks;
  BITMILL_UNROLL
  for (uint32_t pass = 0; pass < kPassesAhead; ++pass) picks[pass].load(p, col + pass * p.pass_cols);
  if (p.staged_cols != 0) {
    if (ptx::thread_index().x == 0) ptx::mbarrier_init(ptx::shared_start(), p.threads);
    ptx::sync_block();
  }
  if (p.starts_next_early) ptx::let_next_kernel_start();
  ptx::wait_for_previous_kernel();

  if (p.staged_cols != 0) stage_token(p, token);
  if (!p.starts_next_early) ptx::let_next_kernel_start();
  const auto staged = [](uint32_t input) { return ptx::load_shared<uint16_t>(staged_at(input)); };
  const auto in_place = [&](uint32_t input) { return uint32_t{ptx::load_global(p.x.at(token, input))}; };
  BITMILL_NO_UNROLL
  while (col < p.pitch) {
    BITMILL_UNROLL
    for (Picks& mine : picks) {
      if (col >= p.pitch) break;
      const FourWords vector = p.staged_cols != 0 ? mine.values(p, staged) : mine.values(p, in_place);
      ptx::store_global_x4(p.out + size_t{token} * p.pitch + col, vector.words);
      mine.load(p, col + kPassesAhead * p.pass_cols);
      col += p.pass_cols;
    }
  }
}

}  // namespace bitmill::kernels
