#include "families/wgmma/kernel.cuh"

namespace bitmill::kernels {
static const bool kWgmma1 = add_instances<WgmmaSpec, WgmmaShare<1, 4>::Instance>();
}  // namespace bitmill::kernels
