#include "families/w8a8_wgmma/instances/share.cuh"

namespace bitmill::kernels {
static const bool kW8a8Wgmma1 = add_instances<W8a8WgmmaSpec, W8a8WgmmaShare<1>::Instance>();
}  // namespace bitmill::kernels
