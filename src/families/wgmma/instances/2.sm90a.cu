#include "families/wgmma/kernel.cuh"

namespace bitmill::kernels {
static const bool kWgmma2 = add_instances<WgmmaSpec, WgmmaShare<2, 4>::Instance>();
}  // namespace bitmill::kernels
