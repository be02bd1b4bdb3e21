#include "families/stream/instances/share.cuh"

namespace bitmill::kernels {
static const bool kStream3 = add_instances<StreamSpec, StreamShare<3, 4>::Instance>();
}  // namespace bitmill::kernels
