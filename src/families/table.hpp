// The table of compiled kernels. It feeds the compiler, the planner, dispatch and the tests, and holds no CUDA.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "device/pipeline/shapes.hpp"
#include "device/w8a8/table.hpp"
#include "format/layout.hpp"

namespace bitmill::kernels {

enum class Activations : uint8_t { f16, bf16 };

// How often a tile's scale changes.
enum class Scaling : uint8_t {
  per_tile,   // groups are whole tiles
  per_32,     // groups are 32 or 64 columns
  any_group,  // groups may end anywhere
  nvfp4,
  mxfp4,
};

// One way to turn packed bytes into products.
struct Decoder {
  Codes codes;
  Scaling scaling;
  Zeros zeros;
  std::optional<Scales> scales = {};  // unless fixed here, the type of float scales is a run-time value

  [[nodiscard]] constexpr bool is_heavy() const { return zeros == Zeros::fractional || scaling == Scaling::any_group; }
  // The compiler works on several such groups at once, and each has sums of its own.
  [[nodiscard]] constexpr bool is_heavy_when_wide() const {
    return is_heavy() || scaling == Scaling::per_32 || scaling == Scaling::mxfp4;
  }
  bool operator==(const Decoder&) const = default;
};

// A weight takes the first line that can decode it. 8-bit codes leave enough idle instruction slots that small
// groups need no line of their own.
inline constexpr std::array kDecoders = {
    Decoder{Codes::int4, Scaling::per_tile, Zeros::none},
    Decoder{Codes::int4, Scaling::per_tile, Zeros::integer},
    Decoder{Codes::int4, Scaling::per_tile, Zeros::fractional},
    Decoder{Codes::int4, Scaling::per_32, Zeros::none, Scales::f16},
    Decoder{Codes::int4, Scaling::per_32, Zeros::none, Scales::bf16},
    Decoder{Codes::int4, Scaling::per_32, Zeros::none},
    Decoder{Codes::int4, Scaling::per_32, Zeros::integer},
    Decoder{Codes::int4, Scaling::per_32, Zeros::fractional},
    Decoder{Codes::int4, Scaling::any_group, Zeros::none},
    Decoder{Codes::int4, Scaling::any_group, Zeros::integer},
    Decoder{Codes::int4, Scaling::any_group, Zeros::fractional},
    Decoder{Codes::int8, Scaling::per_tile, Zeros::none},
    Decoder{Codes::int8, Scaling::per_tile, Zeros::integer},
    Decoder{Codes::int8, Scaling::per_tile, Zeros::fractional},
    Decoder{Codes::int8, Scaling::any_group, Zeros::none},
    Decoder{Codes::int8, Scaling::any_group, Zeros::integer},
    Decoder{Codes::int8, Scaling::any_group, Zeros::fractional},
    Decoder{Codes::e4m3, Scaling::per_tile, Zeros::none},
    Decoder{Codes::e4m3, Scaling::any_group, Zeros::none},
    Decoder{Codes::e2m1, Scaling::nvfp4, Zeros::none, Scales::e4m3},
    Decoder{Codes::e2m1, Scaling::mxfp4, Zeros::none, Scales::e8m0},
};

// The line for FP8 weights whose groups are whole tiles.
constexpr int kFp8Decoder =
    std::ranges::find(kDecoders, Decoder{Codes::e4m3, Scaling::per_tile, Zeros::none}) - kDecoders.begin();

constexpr int kWarpLanes = 32;
constexpr int kTokenTile = 8;  // tokens of one tensor-core instruction

// Stream kernels for more tokens than this are wide. They take the place of the tile kernels, so SM90a has none.
constexpr int kNarrowTokens = 16;

// What one warp of a stream kernel holds in registers.
struct WarpShape {
  int rows, tokens;
  int registers;  // per thread; see register_cap

  [[nodiscard]] constexpr bool is_wide() const { return tokens > kNarrowTokens; }
  bool operator==(const WarpShape&) const = default;
};

inline constexpr std::array kWarpShapes = {WarpShape{16, 8, 64}, WarpShape{32, 8, 72}, WarpShape{32, 16, 96},
                                           WarpShape{32, 32, 168}, WarpShape{32, 64, 255}};

// The stream kernels that have a tile kernel's sums come in these. For 16 tokens, they would be no faster than it.
inline constexpr std::array kInvariantShapes = {WarpShape{16, 8, 72}};

enum class Family : uint8_t {
  stream,
  sum_parts,  // adds the partial sums that a K split left in the workspace
  tile,
  invariant_stream,
};

struct Kernel {
  Family family;
  Activations activations;
  Decoder decoder;  // not for sum_parts
  WarpShape shape;
};

constexpr int kStreamKernels = static_cast<int>(kDecoders.size() * kWarpShapes.size()) * 2;
constexpr int kFirstTileKernel = kStreamKernels + 2;
constexpr int kTileKernels = static_cast<int>(kDecoders.size() * kTileShapes.size()) * 2;
constexpr int kFirstInvariantKernel = kFirstTileKernel + kTileKernels;
constexpr int kInvariantKernels = static_cast<int>(kDecoders.size() * kInvariantShapes.size()) * 2;
constexpr int kFirstW8a8Kernel = kFirstInvariantKernel + kInvariantKernels;  // kernel_at serves those before it
constexpr int kDequantizeKernel = kFirstW8a8Kernel + kW8a8Kernels;
constexpr int kGatherKernel = kDequantizeKernel + 1;
constexpr int kFirstFusionKernel = kGatherKernel + 1;  // normalize, finish, then the fused stream kernels
constexpr int kFirstFusedKernel = kFirstFusionKernel + 4;

constexpr int stream_kernel_index(int decoder, int shape, Activations activations) {
  return (decoder * static_cast<int>(kWarpShapes.size()) + shape) * 2 + static_cast<int>(activations);
}
constexpr int sum_parts_index(Activations activations) { return kStreamKernels + static_cast<int>(activations); }
constexpr int tile_kernel_index(int decoder, int shape, Activations activations) {
  return kFirstTileKernel + (decoder * static_cast<int>(kTileShapes.size()) + shape) * 2 +
         static_cast<int>(activations);
}
constexpr int invariant_kernel_index(int decoder, int shape, Activations activations) {
  return kFirstInvariantKernel + (decoder * static_cast<int>(kInvariantShapes.size()) + shape) * 2 +
         static_cast<int>(activations);
}
constexpr int normalize_index(Activations activations) { return kFirstFusionKernel + static_cast<int>(activations); }
constexpr int finish_index(Activations activations) { return normalize_index(activations) + 2; }
constexpr size_t tile_shape_index(int index) { return (index - kFirstTileKernel) / 2 % kTileShapes.size(); }
constexpr TileShape tile_shape_at(int index) { return kTileShapes[tile_shape_index(index)]; }

constexpr Kernel kernel_at(int index) {
  const auto activations = static_cast<Activations>(index % 2);
  if (index >= kFirstInvariantKernel) {
    const size_t line = (index - kFirstInvariantKernel) / 2;
    return {Family::invariant_stream, activations, kDecoders[line / kInvariantShapes.size()],
            kInvariantShapes[line % kInvariantShapes.size()]};
  }
  if (index >= kFirstTileKernel) {
    const TileShape shape = tile_shape_at(index);
    return {Family::tile,
            activations,
            kDecoders[(index - kFirstTileKernel) / 2 / kTileShapes.size()],
            {kTileRows, shape.tokens, shape.registers}};
  }
  if (index >= kStreamKernels) return {Family::sum_parts, activations, {}, kWarpShapes[0]};
  const size_t line = index / 2;
  return {Family::stream, activations, kDecoders[line / kWarpShapes.size()], kWarpShapes[line % kWarpShapes.size()]};
}

// Fusing saves a launch, which counts only in a short call. Heavy decoders have no registers left for it.
constexpr bool is_fusable(int stream_kernel) {
  const Kernel kernel = kernel_at(stream_kernel);
  return !kernel.shape.is_wide() && !kernel.decoder.is_heavy();
}

constexpr int count_fusable() {
  int count = 0;
  for (int index = 0; index < kStreamKernels; ++index) count += is_fusable(index) ? 1 : 0;
  return count;
}

// The stream kernels that are compiled a second time, with fusions.
inline constexpr auto kFusableKernels = [] {
  std::array<int, count_fusable()> indices{};
  for (int index = 0, line = 0; index < kStreamKernels; ++index) {
    if (is_fusable(index)) indices[line++] = index;
  }
  return indices;
}();
constexpr int kKernelCount = kFirstFusedKernel + static_cast<int>(kFusableKernels.size());

// Of a stream kernel that is fusable.
constexpr int fused_index(int stream_kernel) {
  return kFirstFusedKernel +
         static_cast<int>(std::ranges::lower_bound(kFusableKernels, stream_kernel) - kFusableKernels.begin());
}

// Whether code with or without warpgroups has this kernel. In other code it is empty.
constexpr bool has_kernel(int index, bool has_warpgroups) {
  if (index >= kDequantizeKernel) return true;
  if (index >= kFirstW8a8Kernel) return has_warpgroups || index < kFirstW8a8Kernel + kFirstScaledTileLine;
  const Kernel kernel = kernel_at(index);
  if (kernel.family == Family::tile || kernel.family == Family::invariant_stream) return has_warpgroups;
  const bool too_many_registers = kernel.decoder.is_heavy_when_wide() && kernel.shape == kWarpShapes.back();
  return !kernel.shape.is_wide() || (!has_warpgroups && !too_many_registers);
}

constexpr int kDequantizeRegisters = 48;
constexpr int kGatherRegisters = 64;
constexpr int kHeavyInvariantRegisters = 128;  // an SM has few of their warps anyway
constexpr int kFusionRegisters = 64;           // of the kernels that only normalize or finish

// The compiler's cap per thread, which bounds the block size and the occupancy. The narrow shapes' figures are tuned
// for SM90, and other targets or heavy decoders would spill under them. 16 rows keep theirs, to allow 32 warps.
constexpr int register_cap(int index, int code_target) {
  if (index >= kFirstFusedKernel) index = kFusableKernels[index - kFirstFusedKernel];  // so the same schedules run
  if (index >= kFirstFusionKernel) return kFusionRegisters;
  if (index == kDequantizeKernel) return kDequantizeRegisters;
  if (index == kGatherKernel) return kGatherRegisters;
  if (index >= kFirstW8a8Kernel) return w8a8_register_cap(index - kFirstW8a8Kernel);
  const Kernel kernel = kernel_at(index);
  if (kernel.family == Family::invariant_stream) {
    if (kernel.decoder.is_heavy()) return kHeavyInvariantRegisters;
    return kernel.shape.registers + (kernel.decoder.scaling == Scaling::per_32 ? 8 : 0);
  }
  const bool needs_more =
      kernel.shape.is_wide() ? kernel.decoder.is_heavy_when_wide() : code_target != 90 || kernel.decoder.is_heavy();
  const bool gets_more = needs_more && kernel.shape.rows == kPanelRows;
  return gets_more ? std::min(kernel.shape.registers * 4 / 3, kWarpShapes.back().registers) : kernel.shape.registers;
}

// The line of kDecoders that serves a weight.
int decoder_index(const Layout& layout);

// Such as "stream/int4/per-tile/bf16/32x16".
std::string kernel_name(int index);

}  // namespace bitmill::kernels
