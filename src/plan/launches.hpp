// From a plan and a call's tensors to kernel launches.
#pragma once

#include <bitmill/bitmill.h>

#include <optional>

#include "families/launch.hpp"
#include "plan/planner.hpp"

namespace bitmill::plan {

// The grid's z dimension ends here, so more tokens than this take several launches.
constexpr int64_t kMaxTokensPerLaunch = 65535 * int64_t{kernels::kTokenTile};

// Already checked against the problem.
struct Call {
  const std::byte* packed;
  bitmill_matrix x;
  const bitmill_matrix* bias;  // may be null
  bitmill_matrix y;
  void* workspace;
  bool dependent_launch;
};

kernels::WeightParams weight_params(const Layout& layout, const std::byte* packed);

// Covers the tokens from `first_token`, up to the limit above.
kernels::Launch stream_launch(const Problem& problem, const Plan& plan, const Call& call, int64_t first_token);

kernels::Launch tile_launch(const Problem& problem, const Plan& plan, const Call& call);

// Writes the weight's 16-bit copy to the workspace.
kernels::Launch dequantize_launch(const Problem& problem, const Call& call);

// Whether a tensor map can describe a matrix of elements of this size, and that map.
bool has_boxes(const bitmill_matrix& matrix, int64_t element_bytes);
ptx::TensorMap tensor_map(const bitmill_matrix& matrix, int64_t element_bytes, int box_rows);

// A tile kernel's launch, with no argument yet, and its work with the tensors filled in.
kernels::Launch launch_of_parts(const Geometry& geometry);
kernels::TileWork work_with(const Geometry& geometry, const bitmill_matrix& y, const bitmill_matrix* bias);

// What must follow a launch that leaves partial sums in the workspace.
std::optional<kernels::Launch> sum_launch(const Problem& problem, const Call& call, const kernels::Launch& stream,
                                          int64_t first_token);

}  // namespace bitmill::plan
