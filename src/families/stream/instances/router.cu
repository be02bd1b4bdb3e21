#include "families/stream/router_kernel.cuh"

namespace bitmill::kernels {
static const bool kRouters = add_instances<RouterSpec, RouterInstance>();
}  // namespace bitmill::kernels
