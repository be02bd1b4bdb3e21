// Which schedules of the stream kernels are worth weighing, and what one comes to.
#pragma once

#include "families/common.hpp"
#include "families/stream/params.hpp"
#include "families/stream/specs.hpp"

namespace bitmill::families::stream {

// On Hopper, invariant calls have stream kernels of their own, which sum in the wgmma kernel's order.
inline bool sums_as_wgmma(const Problem& problem) {
  return problem.options.invariant && problem.device->has_wgmma && !problem.has_experts();
}

// The kernel with no fusions for a schedule that was weighed.
kernels::StreamSpec spec_of(const Problem& problem, const Schedule& schedule);

void for_each_schedule(const Problem& problem, Search search, Checks& checks, const Weigh& weigh);
bool lay_out(const Problem& problem, const Schedule& schedule, Geometry& geometry, Checks& checks);
size_t most_scratch(const Problem& problem);

struct SharedMemory {
  kernels::SharedPlan plan;
  uint32_t bytes;  // that the kernel uses; `resident` makes it ask for more
};

SharedMemory lay_out_shared(const Problem& problem, const Schedule& schedule, const Geometry& geometry);

}  // namespace bitmill::families::stream
