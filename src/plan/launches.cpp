#include "plan/launches.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/integers.hpp"
#include "plan/cublaslt_plans.hpp"
#include "plan/tile_geometry.hpp"

namespace bitmill::plan {
namespace {

uint32_t narrow(int64_t value) { return static_cast<uint32_t>(value); }

void describe_float_scales(kernels::WeightParams& weight, const Format& format) {
  // Byte picks, lowest byte last. Pick 4 is a zero byte.
  constexpr uint32_t kWholeWord = 0x3210;
  constexpr uint32_t kLowHalf = 0x1044;
  constexpr uint32_t kHighHalf = 0x3244;
  const bool wide = format.scales == Scales::f32;
  const bool per_row = format.sharing != Sharing::block;
  weight.lane_bytes = per_row ? 2 * scale_bytes(format.scales) : 0;
  weight.next_row_bytes = per_row && wide ? sizeof(float) : 0;
  weight.upper_picks = wide ? kWholeWord : kLowHalf;
  weight.lower_picks = !wide && per_row ? kHighHalf : weight.upper_picks;
  weight.f16_scales = format.scales == Scales::f16 ? 1 : 0;
}

uint32_t aligned_cols(const bitmill_matrix& x) {
  using kernels::kVectorCols;
  const bool aligned = x.col_stride == 1 && reinterpret_cast<uintptr_t>(x.data) % kernels::kVectorBytes == 0 &&
                       (x.rows == 1 || x.row_stride % kVectorCols == 0);
  return aligned ? narrow(x.cols / kVectorCols * kVectorCols) : 0;
}

// The stride of a dimension of one element may be anything, and must not overflow when it is turned into bytes.
int64_t stride_bytes(int64_t stride, int64_t count) { return count > 1 ? stride * int64_t{sizeof(uint16_t)} : 0; }

void set_output(kernels::StreamParams& params, const Call& call, int64_t first_token) {
  params.y_row_bytes = stride_bytes(call.y.row_stride, call.y.rows);
  params.y_col_bytes = stride_bytes(call.y.col_stride, call.y.cols);
  params.y = static_cast<std::byte*>(call.y.data) + first_token * params.y_row_bytes;
  params.y_part_bytes = 0;
  params.vector_cols = aligned_cols(call.y);
  if (call.bias == nullptr) return;
  params.bias = static_cast<const uint16_t*>(call.bias->data);
  params.bias_stride = call.bias->col_stride;
}

void set_output_to_workspace(kernels::StreamParams& params, const Call& call) {
  params.y = static_cast<std::byte*>(call.workspace);
  params.y_col_bytes = sizeof(float);
  params.y_row_bytes = params.n * params.y_col_bytes;
  params.y_part_bytes = narrow(params.m * params.y_row_bytes);
  params.vector_cols = params.y_row_bytes % kernels::kVectorBytes == 0 ? params.n - params.n % kernels::kVectorCols : 0;
}

kernels::ScaleUse scale_use(const Problem& problem) {
  if (!problem.layout.has_ranges()) return kernels::ScaleUse::on_sums;
  const Scales scales = problem.layout.format.scales;
  const bool too_long =
      scales == Scales::f32 || (scales == Scales::f16 && problem.activations != kernels::Activations::f16);
  return too_long ? kernels::ScaleUse::two_terms : kernels::ScaleUse::one_term;
}

}  // namespace

kernels::WeightParams weight_params(const Layout& layout, const std::byte* packed) {
  kernels::WeightParams weight{};
  weight.codes = packed;
  weight.entries = packed + layout.entries_offset;
  weight.k = narrow(layout.k);
  weight.k_tiles = narrow(layout.k_tiles);
  weight.panel_entry_bytes = narrow(layout.groups * layout.entry_bytes);
  weight.group_shift = std::bit_width(narrow(layout.group - 1)) - 1;
  weight.group_multiplier = narrow(cdiv(int64_t{1} << (32 + weight.group_shift), layout.group));
  weight.entry_bytes = layout.entry_bytes;
  weight.tile_entry_bytes = most_entries_per_tile(layout) * layout.entry_bytes;
  weight.zeros_offset = layout.zeros_offset;
  weight.quarter_bytes = weight.group_of(32) * layout.entry_bytes;
  describe_float_scales(weight, layout.format);
  return weight;
}

kernels::Launch stream_launch(const Problem& problem, const Plan& plan, const Call& call, int64_t first_token) {
  const Layout& layout = problem.layout;
  const Schedule& schedule = plan.schedule;
  const Geometry& geometry = plan.geometry;
  const int64_t tokens = std::min(problem.m - first_token, kMaxTokensPerLaunch);

  kernels::Launch launch;
  launch.kernel = geometry.kernel;
  launch.grid = {narrow(geometry.row_blocks), narrow(schedule.k_blocks), narrow(cdiv(tokens, schedule.tokens))};
  if (kernels::interleaves_tokens(schedule.warp_rows, layout.format.zeros, tokens)) {
    launch.grid[0] *= std::exchange(launch.grid[2], 1);
  }
  launch.block = {kernels::kWarpLanes, narrow(schedule.k_split), narrow(geometry.row_warps)};
  launch.cluster_y = problem.device->has_clusters() ? schedule.k_blocks : 1;
  launch.shared_bytes = geometry.shared_bytes;
  launch.dependent = call.dependent_launch && problem.device->has_dependent_launch();
  launch.weight = call.packed;
  launch.weight_bytes = layout.bytes;

  auto& params = launch.params.emplace<kernels::StreamParams>();
  params.m = narrow(tokens);
  params.n = narrow(layout.n);
  params.group = narrow(layout.group);
  params.weight = weight_params(layout, call.packed);
  params.factors = reinterpret_cast<const RowFactor*>(call.packed + layout.row_data_offset);
  params.k_warps = schedule.k_split;
  params.row_warps = geometry.row_warps;
  params.k_blocks_log2 = std::countr_zero(launch.grid[1]);
  params.cluster_log2 = std::countr_zero(launch.cluster_y);
  params.window_tiles = geometry.window_steps * schedule.k_split;
  params.shared = geometry.shared;
  params.x = static_cast<const uint16_t*>(call.x.data) + first_token * call.x.row_stride;
  params.x_row_stride = call.x.row_stride;
  params.x_col_stride = call.x.col_stride;
  params.aligned_cols = aligned_cols(call.x);
  if (geometry.workspace_bytes > 0) {
    set_output_to_workspace(params, call);
  } else {
    set_output(params, call, first_token);
  }
  if (problem.streams_as_tiles()) {
    launch.params = kernels::InvariantStreamParams{params, kernels::KSplit::of(layout.k_tiles, schedule.k_blocks),
                                                   scale_use(problem)};
  }
  return launch;
}

bool has_boxes(const bitmill_matrix& matrix, int64_t element_bytes) {
  constexpr int64_t kMaxStride = int64_t{1} << 38;
  const bool has_pitch = matrix.row_stride >= matrix.cols && matrix.row_stride < kMaxStride &&
                         matrix.row_stride * element_bytes % kernels::kVectorBytes == 0;
  return matrix.col_stride == 1 && reinterpret_cast<uintptr_t>(matrix.data) % kernels::kVectorBytes == 0 &&
         (matrix.rows == 1 || has_pitch);
}

ptx::TensorMap tensor_map(const bitmill_matrix& matrix, int64_t element_bytes, int box_rows) {
  const auto row_bytes = static_cast<uint64_t>(matrix.cols * element_bytes);
  return {.data = matrix.data,
          .rows = static_cast<uint64_t>(matrix.rows),
          .row_bytes = row_bytes,
          .pitch = matrix.rows > 1 ? matrix.row_stride * element_bytes : round_up(row_bytes, kernels::kVectorBytes),
          .box_rows = narrow(box_rows)};
}

kernels::Launch launch_of_parts(const Geometry& geometry) {
  kernels::Launch launch;
  launch.kernel = geometry.kernel;
  launch.cluster_y = geometry.work.split.blocks << geometry.work.pair;
  launch.grid = {geometry.work.clusters, launch.cluster_y, 1};
  launch.block = {kernels::kWarpLanes, narrow(geometry.threads / kernels::kWarpLanes), 1};
  launch.shared_bytes = geometry.shared_bytes;
  return launch;
}

kernels::TileWork work_with(const Geometry& geometry, const bitmill_matrix& y, const bitmill_matrix* bias) {
  kernels::TileWork work = geometry.work;
  work.y = static_cast<std::byte*>(y.data);
  work.y_row_bytes = stride_bytes(y.row_stride, y.rows);
  work.y_col_bytes = stride_bytes(y.col_stride, y.cols);
  work.vector_cols = aligned_cols(y);
  if (work.vector_cols != y.cols) work.image_pitch = 0;  // its one warp stores only whole vectors
  work.bias = bias != nullptr ? static_cast<const uint16_t*>(bias->data) : nullptr;
  work.bias_stride = bias != nullptr ? bias->col_stride : 0;
  work.bias_pair_stride = y.cols > 2 ? 2 * work.bias_stride : 0;
  return work;
}

kernels::Launch tile_launch(const Problem& problem, const Plan& plan, const Call& call) {
  const Layout& layout = problem.layout;
  kernels::Launch launch = launch_of_parts(plan.geometry);
  launch.dependent = call.dependent_launch;
  launch.weight = call.packed;
  launch.weight_bytes = layout.bytes;

  auto& params = launch.params.emplace<kernels::TileParams>();
  params.maps[0] = tensor_map(call.x, sizeof(uint16_t), plan.schedule.tokens);
  params.work = work_with(plan.geometry, call.y, call.bias);
  params.weight = weight_params(layout, call.packed);
  params.codes_offset = plan.schedule.tokens * tile_demand(problem).token_bytes;
  params.entries_offset = params.codes_offset + plan.schedule.rows / kPanelRows * kernels::kPanelTileBytes;
  params.scale_use = scale_use(problem);
  params.group = narrow(layout.group);
  params.row_data = call.packed + layout.row_data_offset;
  return launch;
}

kernels::Launch dequantize_launch(const Problem& problem, const Call& call) {
  const Layout& layout = problem.layout;
  const kernels::DequantizeParams params{
      .weight = weight_params(layout, call.packed),
      .format = layout.format,
      .factors = reinterpret_cast<const RowFactor*>(call.packed + layout.row_data_offset),
      .n = narrow(layout.n),
      .group = narrow(layout.group),
      .col_blocks = narrow(cdiv(layout.k, kernels::kDequantizeCols)),
      .f16 = problem.activations == kernels::Activations::f16,
      .out = static_cast<uint16_t*>(call.workspace),
      .pitch = narrow(dense_copy_pitch(layout))};
  return {.kernel = kernels::kDequantizeKernel,
          .grid = {narrow(cdiv(layout.n, kTileRows) * params.col_blocks), 1, 1},
          .block = {kernels::kDequantizeCols / kernels::kVectorCols, kTileRows, 1},
          .params = params};
}

std::optional<kernels::Launch> sum_launch(const Problem& problem, const Call& call, const kernels::Launch& stream,
                                          int64_t first_token) {
  const auto* given = std::get_if<kernels::StreamParams>(&stream.params);
  if (given == nullptr || given->y_part_bytes == 0) return std::nullopt;
  kernels::StreamParams params = *given;
  kernels::Launch launch;
  launch.kernel = kernels::sum_parts_index(problem.activations);
  launch.grid[0] = cdiv(params.m * params.n, kernels::kSumPartsThreads);
  launch.block[0] = kernels::kSumPartsThreads;
  params.parts = static_cast<const float*>(call.workspace);
  set_output(params, call, first_token);
  launch.params = params;
  return launch;
}

}  // namespace bitmill::plan
