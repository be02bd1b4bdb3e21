#include "families/stream/instances/share.cuh"

namespace bitmill::kernels {
static const bool kStream0 = add_instances<StreamSpec, StreamShare<0, 4>::Instance>();
}  // namespace bitmill::kernels
