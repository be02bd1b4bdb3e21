#include "device/instances.cuh"
#include "families/attention/kernel.cuh"

namespace bitmill::kernels {

template <int Index>
struct AttentionInstance {
  static constexpr bool kWanted = true;
  static auto entry() { return ptx::entry_of<attention_kernel<AttentionConfig<Index>>>(); }
};
static const bool kAttention = add_instances<AttentionSpec, AttentionInstance>();

}  // namespace bitmill::kernels
