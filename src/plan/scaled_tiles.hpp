// The W8A8 tile kernels: scaled_mm's, as a ScaledFamily, and matmul's for a packed weight.
#pragma once

#include "plan/scaled_problem.hpp"

namespace bitmill::plan {

// Whether the last part's tokens get a box of their own size. The blocks of a pair each load half of a whole one.
inline bool has_short_box(const kernels::TileWork& work, bool turned) { return turned || work.pair == 0; }

Obstacle lay_out_scaled_tiles(const ScaledProblem& problem, const Schedule& schedule, Geometry& geometry);

std::string for_each_scaled_tile_plan(const ScaledProblem& problem, const VisitPlan& visit);
kernels::Launch scaled_tile_launch(const ScaledProblem& problem, const Plan& plan, const ScaledOperands& operands);

// For a problem with FP8 activations.
ScaledProblem as_packed_w8a8(const Problem& problem);

// The same two for any problem of matmul. Of the operands, those of the weight are not read.
std::string for_each_packed_plan(const Problem& problem, const VisitPlan& visit);
kernels::Launch packed_tile_launch(const Problem& problem, const Plan& plan, const std::byte* packed,
                                   const ScaledOperands& operands);

}  // namespace bitmill::plan
