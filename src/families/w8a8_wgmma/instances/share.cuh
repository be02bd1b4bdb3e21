// Each of two source files compiles a share of the list, so that they build in parallel.
#pragma once

#include "device/instances.cuh"
#include "families/w8a8_wgmma/kernel.cuh"

namespace bitmill::kernels {

template <int File>
struct W8a8WgmmaShare {
  template <int Index>
  struct Instance {
    static constexpr bool kWanted = Index % 2 == File;
    static auto entry() { return ptx::entry_of<w8a8_wgmma_kernel<W8a8WgmmaConfig<Index>>>(); }
  };
};

}  // namespace bitmill::kernels
