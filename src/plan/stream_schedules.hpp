// Which schedules of the stream kernels are worth weighing.
#pragma once

#include "plan/problem.hpp"

namespace bitmill::plan {

// Those that agree with the forced one. Any may have an obstacle.
void for_each_stream_schedule(const Problem& problem, const VisitSchedule& visit);

// Whether it visits none where the caller forces nothing.
bool has_only_tile_plans(const Problem& problem);

}  // namespace bitmill::plan
