#include "format/layout.hpp"

#include "base/error.hpp"
#include "base/integers.hpp"
#include "format/scales.hpp"

namespace bitmill {

Layout make_layout(const Format& format, int64_t n, int64_t k) {
  if (n < 1 || n > kMaxRows) reject("the weight has N = ", n, " rows; N must be from 1 to ", kMaxRows);
  if (k < 1 || k > kMaxCols) reject("the weight has K = ", k, " columns; K must be from 1 to ", kMaxCols);

  Layout layout{.format = format, .n = n, .k = k};
  layout.panels = cdiv(n, kPanelRows);
  layout.k_tiles = cdiv(k, tile_cols(format.codes));
  const int64_t padded_k = layout.k_tiles * tile_cols(format.codes);
  layout.group = format.group == 0 || format.group > padded_k ? padded_k : format.group;
  layout.groups = cdiv(padded_k, layout.group);
  layout.zeros_offset = format.sharing == Sharing::block ? kBlockScaleBytes : kPanelRows * scale_bytes(format.scales);
  layout.scale_block_bytes = layout.zeros_offset + kPanelRows * zero_bits(format) / 8;

  const auto panels = static_cast<size_t>(layout.panels);
  layout.scales_offset = panels * layout.k_tiles * panel_tile_bytes(format.codes);
  layout.row_data_offset = layout.scales_offset + panels * layout.groups * layout.scale_block_bytes;
  const size_t row_bytes = format.has_row_factors() ? sizeof(RowFactor) : (layout.has_ranges() ? sizeof(RowRange) : 0);
  layout.bytes = layout.row_data_offset + panels * kPanelRows * row_bytes;
  return layout;
}

}  // namespace bitmill
