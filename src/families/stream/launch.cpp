#include "families/stream/launch.hpp"

#include <bit>
#include <utility>

#include "families/stream/schedules.hpp"

namespace bitmill::families::stream {

kernels::StreamParams fixed_params(const Problem& problem, const Candidate& candidate) {
  const Schedule& schedule = candidate.schedule;
  kernels::StreamParams params{};
  params.m = narrow(problem.m);
  params.n = narrow(problem.layout().n);
  params.group = narrow(problem.layout().group);
  params.k_warps = schedule.k_split;
  params.row_warps = schedule.rows / schedule.warp_rows;
  params.k_blocks_log2 = std::countr_zero(narrow(schedule.k_blocks));
  params.cluster_log2 = problem.device->has_clusters() ? params.k_blocks_log2 : 0;
  params.x_stage_tiles = candidate.geometry.x_steps * schedule.k_split;
  params.shared = lay_out_shared(problem, schedule, candidate.geometry).plan;
  params.partial_rows = leaves_partials(problem, schedule) ? params.m : 0;
  return params;
}

kernels::StreamParams with_tensors(kernels::StreamParams params, const Problem& problem, const Operands& on) {
  const kernels::Rows<const uint16_t> x = rows_along_k<const uint16_t>(on.x);
  params.overlaps = on.overlaps;
  params.weight = weight_params(problem.layout(), on);
  params.factors = reinterpret_cast<const RowFactor*>(on.packed.data() + problem.layout().row_data_offset);
  params.x = x.data;
  params.x_row_stride = x.row_stride;
  params.x_col_stride = x.col_stride;
  params.aligned_cols = x.aligned_cols;
  params.epilogue = epilogue_of(problem.options, on);
  if (params.partial_rows != 0) {
    params.epilogue = {};
    params.epilogue.y =
        matrix_of({on.workspace, BITMILL_F32, on.device(), on.y.rows << params.k_blocks_log2, on.y.cols, on.y.cols, 1});
  }
  return params;
}

kernels::Launch launch_of(kernels::Kernel kernel, const Problem& problem, const Candidate& candidate) {
  const Schedule& schedule = candidate.schedule;
  const Geometry& geometry = candidate.geometry;
  return {.kernel = std::move(kernel),
          .grid = {narrow(geometry.row_blocks), narrow(schedule.k_blocks), narrow(geometry.token_blocks)},
          .block = {kernels::kWarpLanes, narrow(schedule.k_split), narrow(schedule.rows / schedule.warp_rows)},
          .cluster_y = narrow(problem.device->has_clusters() ? schedule.k_blocks : 1),
          .shared_bytes = geometry.shared_bytes};
}

}  // namespace bitmill::families::stream
