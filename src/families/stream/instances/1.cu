#include "families/stream/instances/share.cuh"

namespace bitmill::kernels {
static const bool kStream1 = add_instances<StreamSpec, StreamShare<1, 4>::Instance>();
}  // namespace bitmill::kernels
