#include "families/wgmma/kernel.cuh"

namespace bitmill::kernels {
static const bool kWgmma0 = add_instances<WgmmaSpec, WgmmaShare<0, 4>::Instance>();
}  // namespace bitmill::kernels
