#include "families/wgmma/kernel.cuh"

namespace bitmill::kernels {
static const bool kWgmma3 = add_instances<WgmmaSpec, WgmmaShare<3, 4>::Instance>();
}  // namespace bitmill::kernels
