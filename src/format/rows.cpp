#include "format/rows.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/integers.hpp"
#include "base/threads.hpp"
#include "format/ranges.hpp"

namespace bitmill {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint8_t kE2m1Sign = 8;
constexpr uint8_t kInt8Offset = 0x80;

// The columns that one 32-bit word holds of a row, from its first. With wider codes it holds only the first two.
constexpr std::array kWordCols = {0, 1, 8, 9};
constexpr int codes_per_word(Codes codes) { return code_bits(codes) == 4 ? 4 : 2; }

// Calls visit(word, its first column, where the row's codes start in it) for each word that holds part of a row.
template <Codes kCodes, class Byte, class Visit>
void visit_words(const Layout& layout, Byte* packed, int64_t index, Visit visit) {
  constexpr int kBits = code_bits(kCodes), kCols = tile_cols(kCodes), kStep = panel_tile_bytes(kCodes);
  constexpr int kSharedCols = 4 * codes_per_word(kCodes);  // by one word of each of the row's four lanes
  const int start = code_position(kBits, static_cast<int>(index % kTileRows), 0);
  Byte* row = packed + layout.tile_offset(index, 0) + start / 32 * 4;
  for (int64_t tile = 0, tiles = layout.k_tiles; tile < tiles; ++tile) {
#pragma GCC unroll 32  // makes every position a constant
    for (int word = 0; word < 32; ++word) {
      const int col = word / 4 * kSharedCols + word % 4 * 2;
      visit(row + tile * kStep + code_position(kBits, 0, col) / 8, tile * kCols + col, start % 32);
    }
  }
}

template <Codes kCodes>
void write_codes(const Layout& layout, std::byte* packed, int64_t index, Row& row) {
  visit_words<kCodes>(layout, packed, index, [codes = row.codes_of<kCodes>()](std::byte* at, int64_t col, int shift) {
    constexpr int kBits = code_bits(kCodes);
    uint32_t spread = 0;
    for (int i = 0; i < codes_per_word(kCodes); ++i) {
      spread |= uint32_t{codes[col + kWordCols[i]]} << code_position(kBits, 0, kWordCols[i]);
    }
    uint32_t word = 0;
    std::memcpy(&word, at, sizeof(word));
    word |= spread << shift;
    std::memcpy(at, &word, sizeof(word));
  });
}

template <Codes kCodes>
void read_codes(const Layout& layout, const std::byte* packed, int64_t index, Row& row) {
  visit_words<kCodes>(
      layout, packed, index, [codes = row.codes_of<kCodes>()](const std::byte* at, int64_t col, int shift) {
        constexpr int kBits = code_bits(kCodes);
        uint32_t word = 0;
        std::memcpy(&word, at, sizeof(word));
        for (int i = 0; i < codes_per_word(kCodes); ++i) {
          codes[col + kWordCols[i]] = word >> shift >> code_position(kBits, 0, kWordCols[i]) & ((1 << kBits) - 1);
        }
      });
}

// INT8 codes are stored less 128. The same flip leads there and back.
void flip_int8_codes(const Layout& layout, Row& row) {
  if (middle_code(layout.format.codes) != kInt8Offset) return;
  for (uint8_t& code : std::span(row.codes).first(layout.k)) code ^= kInt8Offset;
}

// Slots are 4, 8, 16 or 32 bits wide. Writing relies on the bytes being zero, or holding this value already.
void write_slot(std::byte* slots, int slot, int bits, uint32_t value) {
  for (int byte = 0; byte * 8 < bits; ++byte) {
    slots[slot * bits / 8 + byte] |= static_cast<std::byte>(value >> byte * 8 << slot * bits % 8);
  }
}

uint32_t read_slot(const std::byte* slots, int slot, int bits) {
  uint32_t value = 0;
  for (int byte = 0; byte * 8 < bits; ++byte) value |= static_cast<uint32_t>(slots[slot * bits / 8 + byte]) << byte * 8;
  return bits == 4 ? value >> slot % 2 * 4 & 15 : value;
}

int slot_of(const Layout& layout, int64_t index) {
  return layout.format.sharing == Sharing::block ? 0 : scale_slot(static_cast<int>(index % kPanelRows));
}

constexpr uint32_t kE5m3Offset = (127 - kE5m3Bias) << 3;

// Moves what E5M3 cannot hold, a sign or a zero, into the group's codes.
uint32_t fold_into_e5m3(float scale, std::span<uint8_t> codes) {
  if (scale == 0) {
    std::ranges::fill(codes, 0);
    return 0;
  }
  if (scale < 0) {
    for (uint8_t& code : codes) code ^= kE2m1Sign;
  }
  return (std::bit_cast<uint32_t>(std::abs(scale)) >> 20) - kE5m3Offset;
}

float from_e5m3(uint32_t bits) { return std::bit_cast<float>((bits + kE5m3Offset) << 20); }

// Uses up the row's codes.
void write_row(const Layout& layout, std::byte* packed, int64_t index, Row& row) {
  const Format& format = layout.format;
  const int slot = slot_of(layout, index);
  const int scale_bits = 8 * scale_bytes(format.scales);
  std::byte* scale_block = packed + layout.scale_block_offset(index, 0);
  for (int64_t group = 0; group < std::ssize(row.scales); ++group, scale_block += layout.scale_block_bytes) {
    const float scale = row.scales[group];
    write_slot(scale_block, slot, scale_bits,
               format.scales == Scales::e4m3 ? fold_into_e5m3(scale, group_of(layout, row.codes.data(), group))
                                             : encode_scale(format.scales, scale));
    if (format.zeros == Zeros::none) continue;
    write_slot(scale_block + layout.zeros_offset, slot, zero_bits(format), encode_zero(format, row.zeros[group]));
  }
  flip_int8_codes(layout, row);
  with_codes(format.codes, [&](auto codes) { write_codes<codes.value>(layout, packed, index, row); });
  if (format.has_row_factors()) {
    std::memcpy(packed + layout.row_data_offset + index * sizeof(RowFactor), &row.factor, sizeof(RowFactor));
  } else if (layout.has_ranges()) {
    const RowRange range = range_of(layout, row);
    std::memcpy(packed + layout.row_data_offset + index * sizeof(RowRange), &range, sizeof(RowRange));
  }
}

void clear_panel(const Layout& layout, std::byte* packed, int64_t panel) {
  const std::array<size_t, 4> sections = {0, layout.scales_offset, layout.row_data_offset, layout.bytes};
  for (size_t section = 0; section + 1 < sections.size(); ++section) {
    const size_t bytes = (sections[section + 1] - sections[section]) / layout.panels;
    std::memset(packed + sections[section] + panel * bytes, 0, bytes);
  }
}

}  // namespace

Row::Row(const Layout& layout)
    : codes(layout.k_tiles * tile_cols(layout.format.codes) * code_bytes(layout.format.codes)),
      scales(cdiv(layout.k, layout.group), 1),
      zeros(scales.size(), static_cast<float>(middle_code(layout.format.codes))) {}

void write_rows(const Layout& layout, std::byte* packed, const FillRow& fill) {
  write_bands(layout, packed, 1, [&](int64_t /*first_row*/, int64_t /*rows*/) { return std::cref(fill); });
}

void write_bands(const Layout& layout, std::byte* packed, int64_t band_panels,
                 const std::function<FillRow(int64_t first_row, int64_t rows)>& start_band) {
  const int64_t band_rows = band_panels * kPanelRows;
  parallel_for(cdiv(layout.n, band_rows), [&](int64_t band) {
    const int64_t first = band * band_rows, end = std::min(first + band_rows, layout.n);
    const FillRow fill = start_band(first, end - first);
    Row row(layout);
    std::vector<float> scratch(layout.k);
    for (int64_t index = first; index < end; ++index) {
      if (index % kPanelRows == 0) clear_panel(layout, packed, index / kPanelRows);
      fill(index, scratch, row);
      write_row(layout, packed, index, row);
    }
  });
  if (layout.has_ranges()) share_ranges(layout, packed);
}

void read_row(const Layout& layout, const std::byte* packed, int64_t index, Row& row) {
  const Format& format = layout.format;
  const int slot = slot_of(layout, index);
  const int scale_bits = 8 * scale_bytes(format.scales);
  const std::byte* scale_block = packed + layout.scale_block_offset(index, 0);
  for (size_t group = 0; group < row.scales.size(); ++group, scale_block += layout.scale_block_bytes) {
    const uint32_t scale = read_slot(scale_block, slot, scale_bits);
    row.scales[group] = format.scales == Scales::e4m3 ? from_e5m3(scale) : decode_scale(format.scales, scale);
    if (format.zeros == Zeros::none) continue;
    const uint32_t zero = read_slot(scale_block + layout.zeros_offset, slot, zero_bits(format));
    row.zeros[group] = format.zeros == Zeros::integer ? static_cast<float>(zero) : decode_scale(format.scales, zero);
  }
  with_codes(format.codes, [&](auto codes) { read_codes<codes.value>(layout, packed, index, row); });
  flip_int8_codes(layout, row);
  row.factor = read_factor(layout, packed, index);
}

void decode_codes(Codes codes, Row& row, std::span<float> values) {
  with_codes(codes, [&](auto known) {
    const auto* bits = row.codes_of<known.value>();
    for (size_t col = 0; col < values.size(); ++col) values[col] = code_value<known.value>(bits[col]);
  });
}

RowFactor read_factor(const Layout& layout, const std::byte* packed, int64_t index) {
  RowFactor factor{.multiplier = 1, .divisor = 0};
  if (layout.format.has_row_factors()) {
    std::memcpy(&factor, packed + layout.row_data_offset + index * sizeof(RowFactor), sizeof(RowFactor));
  }
  return factor;
}

}  // namespace bitmill
