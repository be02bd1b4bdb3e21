#include "device/instances.cuh"
#include "families/w8a8_wgmma/kernel.cuh"

namespace bitmill::kernels {

template <int Index>
struct W8a8WgmmaInstance {
  static constexpr bool kWanted = true;
  static auto entry() { return ptx::entry_of<w8a8_wgmma_kernel<W8a8WgmmaConfig<Index>>>(); }
};

static const bool kW8a8Wgmma = add_instances<W8a8WgmmaSpec, W8a8WgmmaInstance>();

}  // namespace bitmill::kernels
