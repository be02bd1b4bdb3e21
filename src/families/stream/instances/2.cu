#include "families/stream/instances/share.cuh"

namespace bitmill::kernels {
static const bool kStream2 = add_instances<StreamSpec, StreamShare<2, 4>::Instance>();
}  // namespace bitmill::kernels
