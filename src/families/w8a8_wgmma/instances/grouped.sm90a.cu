#include "device/instances.cuh"
#include "families/w8a8_wgmma/grouped_kernel.cuh"

namespace bitmill::kernels {

template <int Index>
struct GroupedW8a8Instance {
  static constexpr bool kWanted = true;
  static auto entry() { return ptx::entry_of<grouped_w8a8_kernel<GroupedW8a8Config<Index>>>(); }
};

static const bool kGroupedW8a8 = add_instances<GroupedW8a8Spec, GroupedW8a8Instance>();

}  // namespace bitmill::kernels
