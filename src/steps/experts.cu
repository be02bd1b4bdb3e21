#include "device/instances.cuh"
#include "steps/combine.cuh"
#include "steps/route.cuh"
#include "steps/sort.cuh"

namespace bitmill::kernels {
static const bool kExpertSteps =
    add_kernels<Single<RouteParams>, route_kernel<RouteParams>>() &&
    add_kernels<Single<SortParams>, sort_kernel<SortParams>>() &&
    add_kernels<PerType<CombineParams>, combine_kernel<ptx::F16>, combine_kernel<ptx::Bf16>>();
}  // namespace bitmill::kernels
