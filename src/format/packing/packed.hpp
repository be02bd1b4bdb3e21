// Reads and writes the parts of a packed weight, on the host or in a kernel.
//
// Rows r and r + 8 of a tile share their words of codes and their bytes of zero points. So they are written together,
// as a pair, which goes by its upper row.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/integers.hpp"
#include "format/layout.hpp"
#include "format/packing/fragments.hpp"
#include "format/packing/run.hpp"
#include "format/scales.hpp"

namespace bitmill::packing {

constexpr uint32_t kLowerRow = kTileRows / 2;  // from a pair's upper row
constexpr uint32_t kPanelPairs = kPanelRows / 2;

constexpr uint32_t upper_row(uint32_t panel, uint32_t pair) {
  return panel * kPanelRows + pair / kLowerRow * kTileRows + pair % kLowerRow;
}

// A group's value is (code - zero) * scale.
struct Grid {
  float scale, zero;
};

// Calls visit with the width of a weight's codes as a std::integral_constant.
template <class Visit>
BITMILL_PORTABLE void with_bits(int bits, const Visit& visit) {
  if (bits == 4) return visit(std::integral_constant<int, 4>{});
  if (bits == 8) return visit(std::integral_constant<int, 8>{});
  visit(std::integral_constant<int, 16>{});
}

// A Layout at an address. It also holds what kCodeTypes says, since a kernel cannot read that table.
struct Packed {
  Packed(const Layout& layout, const std::byte* data)
      : format(layout.format),
        bits(code_bits(format.codes)),
        zero_bits(bitmill::zero_bits(format)),
        middle(middle_code(format.codes)),
        largest_code(code_type(format.codes).largest),
        largest(largest_value(format.codes)),
        reach(reach_of(format.codes)),
        has_ranges(layout.has_ranges()),
        n(layout.n),
        k(layout.k),
        panels(layout.panels),
        padded_k(layout.k_tiles * tile_cols(format.codes)),
        group(layout.group),
        groups(cdiv(layout.k, layout.group)),
        padded_groups(layout.groups),
        scale_block_bytes(layout.scale_block_bytes),
        zeros_offset(layout.zeros_offset),
        codes(const_cast<std::byte*>(data)),
        scale_blocks(codes + layout.scales_offset),
        row_data(codes + layout.row_data_offset) {}

  Format format;
  int bits, zero_bits, middle, largest_code;
  double largest, reach;
  bool has_ranges;
  uint32_t n, k, panels, padded_k;
  uint32_t group, groups, padded_groups;
  uint32_t scale_block_bytes, zeros_offset;
  std::byte *codes, *scale_blocks, *row_data;

  [[nodiscard]] constexpr bool has_integers() const { return middle != 0; }

  // ---- Codes, which are unsigned here. `col` starts a run. ----

  // Clears the rows and columns past the weight's edge.
  template <int kBits, size_t kRuns, class Worker>
  BITMILL_PORTABLE void write_strips(const Worker& worker, uint32_t row, uint32_t col,
                                     const Strip<kBits, kRuns>& uppers, const Strip<kBits, kRuns>& lowers) const {
    std::byte* start = codes + row_place<kBits>(row).offset + col_place<kBits>(col).offset;
    const bool is_inside = col + kRuns * kRunCols <= k && row + kLowerRow < n;
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < kRuns; ++i) {
      Run<kBits> upper = uppers[i], lower = lowers[i];
      upper.flip(stored_flip<kBits>());
      lower.flip(stored_flip<kBits>());
      if (!is_inside) {
        const uint32_t first = col + i * kRunCols, cols = first < k ? k - first : 0;
        if (i != 0 && first >= padded_k) return;
        upper.replace_from(row < n ? cols : 0, {});
        lower.replace_from(row + kLowerRow < n ? cols : 0, {});
      }
      const Quad<kBits> quad = to_fragments(upper, lower);
      std::byte* to = start + col_place<kBits>(i * kRunCols).offset;
      BITMILL_UNROLLED
      for (int lane = 0; lane < 4; ++lane) worker.store(to + lane * kLaneBytes, quad[lane]);
    }
  }

  template <int kBits, class Worker>
  [[nodiscard]] BITMILL_PORTABLE Run<kBits> read_run(const Worker& worker, uint32_t row, uint32_t col) const {
    const std::byte* from =
        codes + row_place<kBits>(row & ~kLowerRow).offset + col_place<kBits>(col / kRunCols * kRunCols).offset;
    Quad<kBits> quad{};
    BITMILL_UNROLLED
    for (int lane = 0; lane < 4; ++lane) quad[lane] = load<LaneWords<kBits>>(worker, from + lane * kLaneBytes);
    Run<kBits> run = from_fragments<kBits>(quad, (row & kLowerRow) != 0);
    run.flip(stored_flip<kBits>());
    return run;
  }

  // A code's place is the sum of its row's and its column's, so a loop over either need not find the other again.
  struct Place {
    size_t offset;  // of a 32-bit word
    uint32_t shift;
  };

  template <int kBits>
  [[nodiscard]] BITMILL_PORTABLE Place row_place(uint32_t row) const {
    constexpr uint32_t kCols = tile_cols(kAsWide<kBits>), kBytes = tile_bytes(kAsWide<kBits>);
    const size_t tile = size_t{row / kPanelRows} * (padded_k / kCols) * 2 + row / kTileRows % 2;
    const uint32_t position = code_position(kBits, static_cast<int>(row % kTileRows), 0);
    return {tile * kBytes + position / 32 * sizeof(uint32_t), position % 32};
  }

  template <int kBits>
  BITMILL_PORTABLE static Place col_place(uint32_t col) {
    constexpr uint32_t kCols = tile_cols(kAsWide<kBits>), kBytes = panel_tile_bytes(kAsWide<kBits>);
    const uint32_t position = code_position(kBits, 0, static_cast<int>(col % kCols));
    return {size_t{col / kCols} * kBytes + position / 32 * sizeof(uint32_t), position % 32};
  }

  template <int kBits, class Worker>
  [[nodiscard]] BITMILL_PORTABLE uint32_t read_code(const Worker& worker, Place row, Place col) const {
    const auto word = load<uint32_t>(worker, codes + col.offset + row.offset);
    return (word >> (row.shift + col.shift) & Run<kBits>::kMask) ^ stored_flip<kBits>();
  }

  // ---- Scales and zero points ----

  // A grid of zeros is stored as zero bytes, as padding must be.
  template <class Worker>
  BITMILL_PORTABLE void write_grids(const Worker& worker, uint32_t row, uint32_t index, Grid upper, Grid lower) const {
    if (format.is_dense()) return;
    std::byte* block = scale_block(row, index);
    const uint32_t slot = scale_slot(static_cast<int>(row % kPanelRows));
    const uint32_t scale_bits = 8 * scale_bytes(format.scales);
    if (format.sharing != Sharing::block) {
      write_slots(worker, block, slot, scale_bits, stored_scale(upper.scale), stored_scale(lower.scale));
    } else if (slot * scale_bits < 8 * kBlockScaleBytes) {
      write_slots(worker, block, slot, scale_bits, slot == 0 ? stored_scale(upper.scale) : 0, 0);
    }
    if (format.zeros == Zeros::none) return;
    write_slots(worker, block + zeros_offset, slot, zero_bits, encode_zero(format, upper.zero),
                encode_zero(format, lower.zero));
  }

  // Without zero points, the grid has the format's fixed one.
  template <class Worker>
  [[nodiscard]] BITMILL_PORTABLE Grid read_grid(const Worker& worker, uint32_t row, uint32_t index) const {
    Grid grid{1, static_cast<float>(middle)};
    if (format.is_dense()) return grid;
    const std::byte* block = scale_block(row, index);
    const uint32_t slot = format.sharing == Sharing::block ? 0 : scale_slot(static_cast<int>(row % kPanelRows));
    const uint32_t scale = read_slot(worker, block, slot, 8 * scale_bytes(format.scales));
    grid.scale = format.scales == Scales::e4m3 ? from_e5m3(scale) : decode_scale(format.scales, scale);
    if (format.zeros == Zeros::none) return grid;
    const uint32_t zero = read_slot(worker, block + zeros_offset, slot, zero_bits);
    grid.zero = format.zeros == Zeros::integer ? static_cast<float>(zero) : decode_scale(format.scales, zero);
    return grid;
  }

  // Whether an NVFP4 scale was written as 0, which reads back as a tiny one.
  [[nodiscard]] BITMILL_PORTABLE bool is_cleared(Grid grid) const {
    return format.scales == Scales::e4m3 && grid.scale == from_e5m3(0);
  }

  // ---- Row data ----

  template <class Worker>
  BITMILL_PORTABLE void write_factor(const Worker& worker, uint32_t row, RowFactor factor) const {
    worker.store(row_data + row * sizeof(RowFactor), std::bit_cast<uint64_t>(factor));
  }

  template <class Worker>
  [[nodiscard]] BITMILL_PORTABLE RowFactor read_factor(const Worker& worker, uint32_t row) const {
    if (!format.has_row_factors()) return {.multiplier = 1, .divisor = 0};
    return std::bit_cast<RowFactor>(load<uint64_t>(worker, row_data + row * sizeof(RowFactor)));
  }

  [[nodiscard]] BITMILL_PORTABLE std::byte* range_at(uint32_t row) const { return row_data + row * sizeof(RowRange); }

 private:
  static constexpr int kLaneBytes = kSlabBytes / 32;
  static constexpr uint32_t kE5m3Offset = (127 - kE5m3Bias) << 3;

  // Tiles depend only on the width of their codes.
  template <int kBits>
  static constexpr Codes kAsWide = kBits == 4 ? Codes::int4 : (kBits == 8 ? Codes::int8 : Codes::bf16);

  // INT8 codes are stored less 128. The same flip leads there and back.
  template <int kBits>
  [[nodiscard]] constexpr uint32_t stored_flip() const {
    return kBits == 8 && format.codes == Codes::int8 ? 0x80 : 0;
  }

  [[nodiscard]] BITMILL_PORTABLE std::byte* scale_block(uint32_t row, uint32_t index) const {
    return scale_blocks + (size_t{row / kPanelRows} * padded_groups + index) * scale_block_bytes;
  }

  BITMILL_PORTABLE static float from_e5m3(uint32_t byte) { return std::bit_cast<float>((byte + kE5m3Offset) << 20); }

  // E5M3 has no sign and no zero. The source has moved those into the codes.
  [[nodiscard]] BITMILL_PORTABLE uint32_t stored_scale(float scale) const {
    if (format.scales != Scales::e4m3) return encode_scale(format.scales, scale);
    return scale == 0 ? 0 : (std::bit_cast<uint32_t>(std::abs(scale)) >> 20) - kE5m3Offset;
  }

  // An even slot and the next. Slots are 4, 8, 16 or 32 bits wide.
  template <class Worker>
  BITMILL_PORTABLE static void write_slots(const Worker& worker, std::byte* slots, uint32_t slot, uint32_t width,
                                           uint32_t first, uint32_t second) {
    std::byte* to = slots + slot * width / 8;
    const uint64_t both = first | uint64_t{second} << width;
    if (width == 4) return worker.store(to, static_cast<uint8_t>(both));
    if (width == 8) return worker.store(to, static_cast<uint16_t>(both));
    if (width == 16) return worker.store(to, static_cast<uint32_t>(both));
    worker.store(to, both);
  }

  template <class Worker>
  BITMILL_PORTABLE static uint32_t read_slot(const Worker& worker, const std::byte* slots, uint32_t slot,
                                             uint32_t width) {
    const uint32_t start = slot * width;
    return load<uint32_t>(worker, slots + start / 32 * sizeof(uint32_t)) >> start % 32 & ~0U >> (32 - width);
  }
};

}  // namespace bitmill::packing
