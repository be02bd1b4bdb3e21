// From a candidate to the launch and the argument that all stream kernels share.
#pragma once

#include "families/common.hpp"
#include "families/stream/params.hpp"

namespace bitmill::families::stream {

// Split-K without clusters leaves partials in the scratch.
inline bool leaves_partials(const Problem& problem, const Schedule& schedule) {
  return schedule.k_blocks > 1 && !problem.device->has_clusters();
}

// All of a kernel's argument that no tensor bears on, and then the rest of it.
kernels::StreamParams fixed_params(const Problem& problem, const Candidate& candidate);
kernels::StreamParams with_tensors(kernels::StreamParams params, const Problem& problem, const Operands& on);
kernels::Launch launch_of(kernels::Kernel kernel, const Problem& problem, const Candidate& candidate);

}  // namespace bitmill::families::stream
