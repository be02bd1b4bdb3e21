// Where there are no clusters, split-K leaves its partials in the workspace. This kernel adds them in a
// fixed order, one thread per output.

#include "device/epilogue.cuh"
#include "device/instances.cuh"
#include "families/stream/params.hpp"
#include "families/stream/specs.hpp"

namespace bitmill::kernels {

template <class Number>
BITMILL_KERNEL(kSumPartialsRegisters)
void sum_partials_kernel(const StreamParams p) {
  const uint32_t output = ptx::block_index().x * kSumPartialsThreads + ptx::thread_index().x;
  const uint32_t token = output / p.n;
  const uint32_t row = output % p.n;
  if (token >= p.m) return;
  float total = 0.0F;
  for (uint32_t k_block = 0; k_block < 1U << p.k_blocks_log2; ++k_block) {
    total += ptx::load_global(p.partials + k_block * p.m * p.n + output);
  }
  const Epilogue& epilogue = p.epilogue;
  if (epilogue.bias.data != nullptr) total += ptx::widen<Number>(ptx::load_global(epilogue.bias.at(row)));
  store_element<Number>(epilogue.y, epilogue.y.at(token, row), total);
}

static const bool kSumPartials =
    add_kernels<SumPartialsSpec, sum_partials_kernel<ptx::F16>, sum_partials_kernel<ptx::Bf16>>();

}  // namespace bitmill::kernels
