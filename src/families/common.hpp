// What the families' host code shares: values to try, occupancy, the kernels' views of tensors, and launching.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/integers.hpp"
#include "cuda/gpu.hpp"
#include "device/byte_weights.hpp"
#include "device/decoders.hpp"
#include "device/weight_params.hpp"
#include "plan/family.hpp"

namespace bitmill::families {

using namespace plan;  // NOLINT(google-build-using-namespace): a family is written in the planner's terms

// Above this many tokens, wider kernels always beat the narrow stream kernels.
constexpr int64_t kMostForNarrowShapes = 128;

constexpr kernels::Activations activations_of(bitmill_dtype dtype) {
  return dtype == BITMILL_F16 ? kernels::Activations::f16 : kernels::Activations::bf16;
}

constexpr const char* name_of(kernels::Activations type) { return type == kernels::Activations::f16 ? "fp16" : "bf16"; }

// Such as "int4+zeros/per-tile/bf16".
std::string decoder_name(int decoder, kernels::Activations activations);

constexpr uint32_t narrow(int64_t value) { return static_cast<uint32_t>(value); }

// The values to try for one key of a schedule.
inline std::span<const int> choices(const int& forced, std::span<const int> usual) {
  return forced == kFree ? usual : std::span(&forced, 1);
}

constexpr int kReservedSharedPerBlock = 1024;  // by the driver

// How many blocks with this much shared memory fit an SM.
inline int blocks_in_shared_memory(const Device& device, uint32_t bytes) {
  return device.shared_per_sm / static_cast<int>(round_up(bytes, kernels::kSharedLine) + kReservedSharedPerBlock);
}

// Fails a check if a block cannot have that much. `keys` are those that would lower the need.
inline bool lacks_shared_memory(Checks& checks, const Device& device, uint32_t bytes, const char* keys) {
  return checks.fail(bytes > static_cast<uint32_t>(device.shared_per_block), "it needs ", bytes,
                     " bytes of shared memory, and a block can have ", device.shared_per_block, "; lower ", keys);
}

// Fails a check if the GPU has no cluster of that size.
inline bool lacks_cluster(Checks& checks, const Device& device, int blocks) {
  return checks.fail(device.has_clusters() && blocks > device.max_cluster, "a cluster would have ", blocks,
                     " blocks, and this GPU allows ", device.max_cluster, "; lower k_blocks");
}

// The problem's second factor as 8-bit tensor cores take it, if they can.
std::optional<kernels::ByteWeights> byte_weights_of(const Problem& problem);

// Fails a check if a packed weight cannot meet the problem's x on 8-bit tensor cores.
bool lacks_byte_route(Checks& checks, const Problem& problem);

// The stride of a dimension of one element may be anything, and must not overflow in a kernel.
template <class T>
kernels::Strided<T> strided(const bitmill_matrix& matrix) {
  const bool empty = matrix.rows == 0 || matrix.cols == 0;
  return {static_cast<T*>(matrix.data), !empty && matrix.rows > 1 ? matrix.row_stride : 0,
          matrix.cols > 1 ? matrix.col_stride : 0};
}

template <class T>
kernels::Rows<T> rows_along_k(const bitmill_matrix& matrix) {
  constexpr int64_t kVectorElements = kernels::kVectorBytes / sizeof(T);
  const kernels::Strided<T> view = strided<T>(matrix);
  const bool aligned = view.col_stride == 1 && view.row_stride % kVectorElements == 0 &&
                       reinterpret_cast<uintptr_t>(view.data) % kernels::kVectorBytes == 0;
  return {view, narrow(matrix.rows), narrow(aligned ? matrix.cols / kVectorElements * kVectorElements : 0)};
}

kernels::Matrix matrix_of(const bitmill_matrix& matrix);

// Whether a TMA tensor map can describe it.
bool suits_tma(const bitmill_matrix& matrix);

kernels::WeightParams weight_params(const Layout& layout, const Operands& on);
kernels::ScaleUse scale_use(const Problem& problem);

kernels::ZeroPoints zero_points_of(const Operands& on);

// These two include only the fusions that the options name.
kernels::Norm norm_of(const Options& options, const Operands& on);
kernels::Epilogue epilogue_of(const Options& options, const Operands& on);

// A step that launches a kernel. make(operands) gives its argument, with any tensor maps in a member named `maps`.
template <class Make>
Step step_of(kernels::Launch launch, const Make& make) {
  return {std::move(launch), [make](const kernels::Launch& its_launch, const Operands& on) {
            auto params = make(on);
            kernels::Arguments arguments{
                .params = &params, .pdl = on.pdl, .weight = on.packed, .settled = on.settled, .overlaps = on.overlaps};
            if constexpr (requires { params.maps; }) arguments.maps = params.maps;
            gpu::launch(on.device(), its_launch, arguments, on.stream);
            return true;
          }};
}

}  // namespace bitmill::families
