// Where there are no clusters, blocks that share K leave their sums in the workspace. This kernel adds them in a
// fixed order, one thread per output.
#pragma once

#include "families/stream/config.cuh"

namespace bitmill::kernels {

template <class C>
BITMILL_KERNEL(C::kRegisters)
void sum_parts_kernel(const StreamParams p) {
  using Number = typename C::Number;
  const uint32_t output = ptx::block_index().x * kSumPartsThreads + ptx::thread_index().x;
  const uint32_t token = output / p.n;
  const uint32_t row = output % p.n;
  if (token >= p.m) return;
  float total = 0.0F;
  for (uint32_t k_block = 0; k_block < 1U << p.k_blocks_log2; ++k_block) {
    total += ptx::load_global(p.parts + k_block * p.m * p.n + output);
  }
  if (p.bias != nullptr) total += ptx::widen<Number>(ptx::load_global(p.bias + row * p.bias_stride));
  ptx::store_global(reinterpret_cast<uint16_t*>(p.y + token * p.y_row_bytes + row * p.y_col_bytes),
                    ptx::narrow<Number>(total));
}

}  // namespace bitmill::kernels
