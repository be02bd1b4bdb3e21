#include "families/wgmma/grouped_kernel.cuh"

namespace bitmill::kernels {
static const bool kGroupedWgmma1 = add_instances<GroupedWgmmaSpec, GroupedWgmmaShare<1, 2>::Instance>();
}  // namespace bitmill::kernels
