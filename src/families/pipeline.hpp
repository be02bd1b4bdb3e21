// The host's side of the persistent wgmma pipeline in device/pipeline/, which several families share.
#pragma once

#include <functional>
#include <span>

#include "device/pipeline/params.hpp"
#include "device/pipeline/shapes.hpp"
#include "families/common.hpp"

namespace bitmill::families {

// All that the output tiles, the ring and the cluster depend on. It holds nothing of a weight's format.
struct Pipeline {
  const Device* device;
  int64_t m, n, k_steps;
  bool feeds_tma;
  std::span<const kernels::WgmmaShape> shapes;
  int token_bytes, panel_bytes;  // in a stage
  int other_bytes = 0;
  int table_bytes = 0;         // of the decoder
  bool swap_ab = false;        // m and n have changed places, and so have a schedule's tokens and rows
  bool is_w8a8 = false;        // only that kernel has multicast and an epilogue buffer
  const char* size_hint = "";  // ends a refusal of tokens or rows

  // Visits the schedules that agree with `forced`. There is at least one, but it may not run.
  void for_each_schedule(const Schedule& forced, Search search,
                         const std::function<void(const Schedule&)>& visit) const;

  bool lay_out(const Schedule& schedule, Geometry& geometry, Checks& checks) const;

  // The schedule must be one that runs.
  [[nodiscard]] kernels::WgmmaShape shape(const Schedule& schedule) const;

  // The result has no tensors yet.
  [[nodiscard]] kernels::PipelineWork work(const Schedule& schedule, const Geometry& geometry) const;
};

kernels::Launch launch_of(kernels::Kernel kernel, const Geometry& geometry, const kernels::PipelineWork& work);

kernels::PipelineWork with_epilogue(kernels::PipelineWork work, const Options& options, const Operands& on);

ptx::TensorMap tensor_map(const bitmill_matrix& matrix, uint32_t tile_rows);

}  // namespace bitmill::families
