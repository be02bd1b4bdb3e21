// Some lines of the kernel table: the kernels on FP8 activations. Most need no weight, so a GPU loads them all
// at once. In the portable ones, the kind of scales and the output type are run-time values.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "device/pipeline/shapes.hpp"

namespace bitmill::kernels {

// What one block of the portable scaled_mm kernel computes. Its team of warps shares one ring of stages. Where a team
// is a single warp, the block has several along K.
struct ScaledShape {
  int rows, tokens;
  int row_warps, token_warps;  // of a team
  int registers;               // the compiler's cap per thread

  [[nodiscard]] constexpr int team_warps() const { return row_warps * token_warps; }
};

inline constexpr std::array kScaledShapes = {
    ScaledShape{16, 8, 1, 1, 80},     ScaledShape{32, 8, 1, 1, 96},   ScaledShape{16, 16, 1, 1, 96},
    ScaledShape{32, 16, 1, 1, 128},   ScaledShape{32, 32, 1, 1, 168}, ScaledShape{64, 64, 2, 2, 168},
    ScaledShape{128, 128, 2, 4, 255},
};

// A line counts from the first of these kernels: the shapes above, the quantizers, then the tile kernels.
constexpr int kQuantizeF16Line = kScaledShapes.size();
constexpr int kQuantizeBf16Line = kQuantizeF16Line + 1;
constexpr int kFirstScaledTileLine = kQuantizeBf16Line + 1;

// When the tensor cores' sums are added into FP32.
enum class Summing : uint8_t {
  rows,    // every 128 of K, with scales per token and output at the end
  fast,    // never, with the same scales
  blocks,  // every 128 of K, with that block's scales, in a kernel that is turned
  groups,  // the same in one that is not, whose widths follow M more closely
};

// Kernels that differ only in their shape, one of a range of kTileShapes, and in their output type.
struct ScaledTileKind {
  Summing summing;
  bool packed;  // the weight is a packed one, and a has its columns in that layout's order
  int first_shape, shapes;
};

// Few tokens gain nothing from FP8 tensor cores, so packed weights have no narrow kernels.
inline constexpr std::array kScaledTileKinds = {
    ScaledTileKind{Summing::rows, false, 0, 3},   ScaledTileKind{Summing::fast, false, 0, 3},
    ScaledTileKind{Summing::blocks, false, 0, 3}, ScaledTileKind{Summing::groups, false, 0, 2},
    ScaledTileKind{Summing::rows, true, 1, 2},    ScaledTileKind{Summing::fast, true, 2, 1},
    ScaledTileKind{Summing::groups, true, 1, 2},
};

struct ScaledTile {
  TileShape shape;
  Summing summing;
  bool packed, f16_output;
};

// `shape` counts from the kind's first.
constexpr int scaled_tile_line(size_t kind, int shape, bool f16_output) {
  for (size_t before = 0; before < kind; ++before) shape += kScaledTileKinds[before].shapes;
  return kFirstScaledTileLine + shape * 2 + (f16_output ? 1 : 0);
}
constexpr ScaledTile scaled_tile_at(int line) {
  size_t kind = 0;
  while (line >= scaled_tile_line(kind + 1, 0, false)) ++kind;
  const int number = line - scaled_tile_line(kind, 0, false);
  const ScaledTileKind& found = kScaledTileKinds[kind];
  return {kTileShapes[found.first_shape + number / 2], found.summing, found.packed, number % 2 == 1};
}

constexpr int kW8a8Kernels = scaled_tile_line(kScaledTileKinds.size(), 0, false);
constexpr int kScaledTileKernels = kW8a8Kernels - kFirstScaledTileLine;

constexpr int kQuantizeRegisters = 64;

constexpr int w8a8_register_cap(int line) {
  if (line >= kFirstScaledTileLine) return scaled_tile_at(line).shape.registers;
  return line < kQuantizeF16Line ? kScaledShapes[line].registers : kQuantizeRegisters;
}

// Such as "portable/w8a8/32x16".
inline std::string w8a8_kernel_name(int line) {
  if (line >= kFirstScaledTileLine) {
    constexpr std::array kSummings = {"/rows", "/rows-fast", "/blocks", "/groups"};
    const ScaledTile tile = scaled_tile_at(line);
    return std::string(tile.packed ? "tile/packed-w8a8" : "tile/w8a8") + kSummings[static_cast<int>(tile.summing)] +
           (tile.f16_output ? "/fp16/16x" : "/bf16/16x") + std::to_string(tile.shape.tokens);
  }
  if (line >= kQuantizeF16Line) return line == kQuantizeF16Line ? "quantize/fp16" : "quantize/bf16";
  const ScaledShape& shape = kScaledShapes[line];
  return "portable/w8a8/" + std::to_string(shape.rows) + "x" + std::to_string(shape.tokens);
}

}  // namespace bitmill::kernels
