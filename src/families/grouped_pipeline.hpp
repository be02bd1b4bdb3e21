// The host's side of the wgmma pipeline on experts, which two families share. Each passes the pipeline that one
// expert's weight would have.
#pragma once

#include "device/pipeline/grouped_params.hpp"
#include "families/pipeline.hpp"

namespace bitmill::families {

void for_each_grouped_schedule(const Problem& problem, const Pipeline& pipeline, Schedule forced, const Weigh& weigh);

bool lay_out_grouped(const Problem& problem, const Pipeline& pipeline, const Schedule& schedule, Geometry& geometry,
                     Checks& checks);

// The result has no tensors yet.
kernels::PipelineWork grouped_work(const Problem& problem, const Pipeline& pipeline, const Candidate& candidate);

kernels::GroupedWork grouped_tensors(const Problem& problem, int width, const Operands& on);

}  // namespace bitmill::families
