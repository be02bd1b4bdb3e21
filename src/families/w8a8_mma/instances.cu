#include "device/instances.cuh"
#include "families/w8a8_mma/kernel.cuh"

namespace bitmill::kernels {

template <int Index>
struct W8a8MmaInstance {
  static constexpr bool kWanted = true;
  static auto entry() { return ptx::entry_of<w8a8_mma_kernel<W8a8MmaConfig<Index>>>(); }
};

static const bool kW8a8Mma = add_instances<W8a8MmaSpec, W8a8MmaInstance>();

}  // namespace bitmill::kernels
