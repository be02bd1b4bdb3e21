// Each of several source files compiles a share of the list, so that they build in parallel.
#pragma once

#include "device/instances.cuh"
#include "families/stream/kernel.cuh"

namespace bitmill::kernels {

template <int File, int Files>
struct StreamShare {
  template <int Index>
  struct Instance {
    static constexpr bool kWanted = !Config<Index>::kInvariant && Index % Files == File;
    static auto entry() { return ptx::entry_of<stream_kernel<Config<Index>>>(); }
  };
};

}  // namespace bitmill::kernels
