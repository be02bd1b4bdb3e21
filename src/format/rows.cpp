#include "format/rows.hpp"

#include <algorithm>
#include <cstring>

#include "format/packing/packed.hpp"
#include "format/packing/worker.hpp"

namespace bitmill {
namespace {

template <int kBits>
[[gnu::flatten]] void read_codes(const packing::Packed weight, uint32_t index, std::span<uint8_t> to) {
  constexpr size_t kCodeBytes = cdiv(kBits, 8);
  constexpr uint32_t kRuns = kBits == 4 ? 8 : 4;  // of a tile, within which every place is a constant
  for (uint32_t tile = 0; tile < weight.padded_k / (kRuns * packing::kRunCols); ++tile) {
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < kRuns; ++i) {
      const uint32_t col = (tile * kRuns + i) * packing::kRunCols;
      const packing::Run<kBits> run = weight.read_run<kBits>(packing::HostWorker{}, index, col);
      if constexpr (kBits == 4) {
        packing::HostWorker::store(&to[col], packing::widened(run));
      } else {
        packing::HostWorker::store(&to[col * kCodeBytes], run);
      }
    }
  }
  std::ranges::fill(to.subspan(weight.k * kCodeBytes), 0);
}

}  // namespace

Row::Row(const Layout& layout)
    : codes(layout.k_tiles * tile_cols(layout.format.codes) * code_bytes(layout.format.codes)),
      scales(cdiv(layout.k, layout.group)),
      zeros(scales.size()) {}

[[gnu::flatten]] void read_row(const Layout& layout, const std::byte* packed, int64_t index, Row& row) {
  const packing::Packed weight(layout, packed);
  const packing::HostWorker worker;
  for (uint32_t group = 0; group < weight.groups; ++group) {
    const packing::Grid grid = weight.read_grid(worker, index, group);
    row.scales[group] = grid.scale;
    row.zeros[group] = grid.zero;
  }
  packing::with_bits(weight.bits, [&](auto bits) { read_codes<bits.value>(weight, index, row.codes); });
  row.factor = weight.read_factor(worker, index);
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
