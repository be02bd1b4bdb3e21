#include "families/wgmma/grouped_kernel.cuh"

namespace bitmill::kernels {
static const bool kGroupedWgmma0 = add_instances<GroupedWgmmaSpec, GroupedWgmmaShare<0, 2>::Instance>();
}  // namespace bitmill::kernels
