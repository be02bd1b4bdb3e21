// The table of compiled kernels. It feeds the compiler, the planner, dispatch and the tests, and holds no CUDA.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "format/layout.hpp"
#include "kernels/tile/shapes.hpp"
#include "kernels/w8a8/table.hpp"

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

constexpr int kWarpLanes = 32;
constexpr int kTokenTile = 8;  // tokens of one tensor-core instruction

// What one warp of a stream kernel holds in registers.
struct WarpShape {
  int rows, tokens;
  int registers;  // per thread; see register_cap
  bool operator==(const WarpShape&) const = default;
};

inline constexpr std::array kWarpShapes = {WarpShape{16, 8, 64}, WarpShape{32, 8, 72}, WarpShape{32, 16, 96}};

enum class Family : uint8_t {
  stream,
  sum_parts,  // adds the partial sums that a K split left in the workspace
  tile,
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
constexpr int kFirstW8a8Kernel = kFirstTileKernel + kTileKernels;  // kernel_at serves those before it
constexpr int kKernelCount = kFirstW8a8Kernel + kW8a8Kernels;

constexpr int stream_kernel_index(int decoder, int shape, Activations activations) {
  return (decoder * static_cast<int>(kWarpShapes.size()) + shape) * 2 + static_cast<int>(activations);
}
constexpr int sum_parts_index(Activations activations) { return kStreamKernels + static_cast<int>(activations); }
constexpr int tile_kernel_index(int decoder, int shape, Activations activations) {
  return kFirstTileKernel + (decoder * static_cast<int>(kTileShapes.size()) + shape) * 2 +
         static_cast<int>(activations);
}
constexpr size_t tile_shape_index(int index) { return (index - kFirstTileKernel) / 2 % kTileShapes.size(); }
constexpr TileShape tile_shape_at(int index) { return kTileShapes[tile_shape_index(index)]; }

constexpr Kernel kernel_at(int index) {
  const auto activations = static_cast<Activations>(index % 2);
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

// The compiler's cap per thread, which bounds the block size and the occupancy. The shapes' own figures are tuned for
// SM90, and other targets or heavy decoders would spill under them. 16 rows keep theirs, to allow 32 warps.
constexpr int register_cap(int index, int code_target) {
  if (index >= kFirstW8a8Kernel) return w8a8_register_cap(index - kFirstW8a8Kernel);
  const Kernel kernel = kernel_at(index);
  const bool needs_more = code_target != 90 || kernel.decoder.is_heavy();
  return needs_more && kernel.shape.rows == kPanelRows ? kernel.shape.registers * 4 / 3 : kernel.shape.registers;
}

// The line of kDecoders that serves a weight.
int decoder_index(const Layout& layout);

// Such as "stream/int4/per-tile/bf16/32x16".
std::string kernel_name(int index);

}  // namespace bitmill::kernels
