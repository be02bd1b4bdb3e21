// All that a plan depends on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "families/table.hpp"
#include "format/layout.hpp"
#include "plan/device.hpp"
#include "plan/schedule.hpp"

namespace bitmill::plan {

constexpr int64_t kMaxTokens = (int64_t{1} << 31) - 1;

constexpr kernels::Activations activations_of(bitmill_dtype dtype) {
  return dtype == BITMILL_F16 ? kernels::Activations::f16 : kernels::Activations::bf16;
}

enum class Cublaslt : uint8_t {
  if_forced,
  weighed,  // the caller has turned its routes on
  unfit,    // it cannot take the call's tensors
};

struct Problem {
  Layout layout;
  int64_t m = 1;  // at least 1
  kernels::Activations activations = kernels::Activations::bf16;
  const Device* device = nullptr;
  size_t workspace_bytes = 0;  // what the caller offers
  Schedule forced;
  bool x_has_boxes = true;  // its rows are 16-byte aligned and contiguous, as the tile kernels need them
  Cublaslt cublaslt = Cublaslt::if_forced;
  std::optional<kernels::Summing> fp8{};  // with FP8 activations, how FP8 tensor cores would sum
  bool invariant = false;                 // see invariance.hpp
  bool wants_one_launch = false;          // partial sums in the workspace would turn its one fused launch into four

  // Whether its stream kernels are those with the tile kernel's sums.
  [[nodiscard]] bool streams_as_tiles() const { return invariant && device->has_warpgroups; }
  [[nodiscard]] std::span<const kernels::WarpShape> warp_shapes() const {
    return streams_as_tiles() ? std::span<const kernels::WarpShape>(kernels::kInvariantShapes) : kernels::kWarpShapes;
  }

  bool operator==(const Problem&) const = default;
};

}  // namespace bitmill::plan
