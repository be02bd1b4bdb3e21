#include "families/stream/grouped_kernel.cuh"

namespace bitmill::kernels {
static const bool kGrouped0 = add_instances<GroupedSpec, GroupedShare<0, 2>::Instance>();
}  // namespace bitmill::kernels
