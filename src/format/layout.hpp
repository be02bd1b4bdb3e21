// The packed layout: the same bytes serve every M, on the CPU and on every GPU.
//
//   codes         [panel][k-step][upper or lower 16 rows]  weight tiles in tensor-core fragment order
//   scale blocks  [panel][group]                           the panel's scales, then its zero points
//   row data      [row]                                    a RowFactor for NVFP4, a RowRange, or nothing
//
// A panel is 32 rows. A weight tile is 16 rows by 128 columns of 4-bit codes, or by 64 of wider ones. K keeps its
// natural order, so the activations need no shuffle. Rows and columns past the weight's edge are all zero bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "format/format.hpp"

namespace bitmill {

// Exported graphs keep packed bytes under this number, so raise it with any change to what they mean.
constexpr int32_t kPackingVersion = 1;

constexpr int kTileRows = 16;
constexpr int kPanelRows = 32;
constexpr int kSlabBytes = 512;    // of a weight tile: 16 for each lane of a warp
constexpr int kFragmentCols = 16;  // K of one tensor-core instruction
constexpr int64_t kMaxRows = int64_t{1} << 30;
constexpr int64_t kMaxCols = int64_t{1} << 24;

constexpr int tile_cols(Codes codes) { return code_bits(codes) == 4 ? 128 : 64; }
constexpr int tile_bytes(Codes codes) { return kTileRows * tile_cols(codes) * code_bits(codes) / 8; }
constexpr int panel_tile_bytes(Codes codes) { return kPanelRows / kTileRows * tile_bytes(codes); }

// Where the code of (row, col) starts in its tile, in bits.
//
// A tile is two or four slabs, in which each of a warp's 32 lanes owns four 32-bit words. Lane 4g + t holds rows
// g and g + 8, columns 2t and 2t + 1 of every eight. Those two columns lie 16 bits apart, so that one mask extracts
// them as a pair of 16-bit numbers. INT4 codes are unsigned; INT8 codes are stored as code - 128.
constexpr int code_position(int bits, int row, int col) {
  const int lane = row % 8 * 4 + col % 8 / 2;
  const int pair = col / 8 * 2 + row / 8;  // in the order in which the lane's fragments use them
  const int pairs_per_word = 16 / bits;
  const int word = pair / pairs_per_word;
  return (word / 4 * 128 + lane * 4 + word % 4) * 32 + col % 2 * 16 + pair % pairs_per_word * bits;
}

// Which of a scale block's 32 scales, or zero points, belongs to a row of the panel. A lane's two rows are neighbours.
// Integer zero points are unsigned and as wide as the codes, the even slot in the low nibble.
constexpr int scale_slot(int row) { return row / kTileRows * kTileRows + row % 8 * 2 + row % kTileRows / 8; }

// "fp8-block" has one scale in each scale block, in slot 0, padded to the size of one asynchronous copy.
constexpr int kBlockScaleBytes = 16;

// NVFP4's E4M3 scales are stored as unsigned, always normal E5M3: byte 8e + m is (1 + m/8) * 2^(e - this bias).
// A kernel then decodes one with a single multiply-add. A scale's sign moves into its codes, and a zero scale clears
// them.
constexpr int kE5m3Bias = 22;

// An NVFP4 row's global scale. Products use `multiplier`; a given divisor is kept so that dequantizing is exact.
struct RowFactor {
  float multiplier;
  float divisor;  // 0 if the scale was given as a multiplier

  bool operator==(const RowFactor&) const = default;
};
static_assert(sizeof(RowFactor) == 8);

// See ranges.hpp.
struct RowRange {
  // For F16, the row's scales are first multiplied by 2^(lift - 127), which takes its largest weight to the top of
  // that type's range. BF16 has no need of that.
  uint8_t lift;
  uint8_t fits;  // a bit for each type in which no scaled weight overflows, or loses bits to underflow
};
static_assert(sizeof(RowRange) == 2);
constexpr uint8_t kFitsF16 = 1;
constexpr uint8_t kFitsBf16 = 2;

struct Layout {
  Format format;
  int64_t n = 0, k = 0;
  int64_t panels = 0;
  int64_t k_tiles = 0;
  int64_t group = 0;   // columns per scale block; never more than the padded K
  int64_t groups = 0;  // scale blocks per panel, covering the padded K
  int scale_block_bytes = 0;
  int zeros_offset = 0;  // within a scale block
  size_t scales_offset = 0, row_data_offset = 0, bytes = 0;

  // Other weights' scales can always be applied exactly: a row's only one to its sums, and NVFP4's by the decoder.
  [[nodiscard]] bool has_ranges() const {
    return !format.has_row_factors() && (groups > 1 || format.zeros == Zeros::fractional);
  }

  // `row` and `col` are any element of the tile, or of the scale block's panel and group.
  [[nodiscard]] size_t tile_offset(int64_t row, int64_t col) const {
    const int64_t tile = row / kPanelRows * k_tiles + col / tile_cols(format.codes);
    return static_cast<size_t>(tile * 2 + row % kPanelRows / kTileRows) * tile_bytes(format.codes);
  }
  [[nodiscard]] size_t scale_block_offset(int64_t row, int64_t col) const {
    return scales_offset + static_cast<size_t>(row / kPanelRows * groups + col / group) * scale_block_bytes;
  }
  bool operator==(const Layout&) const = default;
};

// Rejects sizes beyond the limits.
Layout make_layout(const Format& format, int64_t n, int64_t k);

}  // namespace bitmill
