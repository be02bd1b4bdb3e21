// What the families' host code shares: values to try, occupancy, the kernels' views of tensors, and launching.
#pragma once

#include <span>

#include "families/launch.hpp"
#include "families/table.hpp"
#include "plan/family.hpp"

namespace bitmill::families {

using namespace plan;  // NOLINT(google-build-using-namespace): a family is written in the planner's terms

// Above this many tokens, wider kernels always beat the narrow stream kernels.
constexpr int64_t kMostForNarrowShapes = 128;

// Split-K over blocks only pays while there are few outputs, so more partials than this are never of use.
constexpr size_t kMaxPartialsBytes = size_t{8} << 20;

constexpr std::array kDtypes = {kernels::Activations::f16, kernels::Activations::bf16};

constexpr kernels::Activations activations_of(bitmill_dtype dtype) {
  return dtype == BITMILL_F16 ? kernels::Activations::f16 : kernels::Activations::bf16;
}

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

// A check. `keys` are those that would lower the need.
inline bool lacks_shared_memory(Checks& checks, const Device& device, uint32_t bytes, const char* keys) {
  return checks.fail(bytes > static_cast<uint32_t>(device.shared_per_block), "it needs ", bytes,
                     " bytes of shared memory, and a block can have ", device.shared_per_block, "; lower ", keys);
}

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

// Whether a TMA tensor map can describe a matrix of elements of this size.
bool suits_tma(const bitmill_matrix& matrix, int64_t element_bytes);

kernels::WeightParams weight_params(const Layout& layout, const std::byte* packed);
kernels::ScaleUse scale_use(const Problem& problem);

// Without a norm among the options, it has no gamma.
kernels::Norm norm_of(const Options& options, const Operands& on);
kernels::Finish finish_of(const Options& options, const Operands& on);

// Launches with the operands' stream, PDL and overlap.
void start(kernels::Launch& launch, const Operands& on);

// make(operands) gives the launch.
template <class Make>
Launcher launcher(const Make& make) {
  return [make](const Operands& on) {
    kernels::Launch launch = make(on);
    start(launch, on);
    return true;
  };
}

}  // namespace bitmill::families
