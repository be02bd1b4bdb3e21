#include "device/instances.cuh"
#include "families/stream/invariant_kernel.cuh"

namespace bitmill::kernels {

template <int Index>
struct InvariantInstance {
  static constexpr bool kWanted = Config<Index>::kInvariant;
  static auto entry() { return ptx::entry_of<invariant_kernel<Config<Index>>>(); }
};

static const bool kInvariantStream = add_instances<StreamSpec, InvariantInstance>();

}  // namespace bitmill::kernels
