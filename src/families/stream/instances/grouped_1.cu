#include "families/stream/grouped_kernel.cuh"

namespace bitmill::kernels {
static const bool kGrouped1 = add_instances<GroupedSpec, GroupedShare<1, 2>::Instance>();
}  // namespace bitmill::kernels
