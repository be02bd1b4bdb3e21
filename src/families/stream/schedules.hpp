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

// Of a ring, for a warp that multiplies this many rows at a time.
uint32_t slot_bytes(const Layout& layout, int rows);
// From one token of an x stage to the next, as x_offset expects it.
uint32_t x_pitch(const Problem& problem, uint32_t tiles);

// In the experts' down product, a warp that has all of K needs no reduction, and can take several panels in turn.
inline bool stores_directly(const Problem& problem, const Schedule& schedule) {
  return problem.has_experts() && !problem.experts.is_up && schedule.k_split == 1 && schedule.k_blocks == 1;
}
inline int panels_of(const Schedule& schedule) { return cdiv(schedule.warp_rows, kPanelRows); }

}  // namespace bitmill::families::stream
