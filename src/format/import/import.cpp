#include "format/import/import.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/threads.hpp"
#include "format/elements.hpp"
#include "format/rows.hpp"

namespace bitmill::layouts {
namespace {

void place_codes(const Layer& layer, const Arrangement& arrangement, const uint8_t* codes, uint8_t* to) {
  const Format& format = layer.format;
  // Narrower symmetric codes move up to the middle of the format's.
  const int lift = format.zeros == Zeros::none ? middle_code(format.codes) - layer.middle() : 0;
  if (arrangement.storage.gathers()) {
    std::ranges::transform(arrangement.map, to,
                           [=](int32_t input) { return input == kPadding ? 0 : codes[input] + lift; });
  } else {
    std::transform(codes, codes + layer.k, to, [=](uint8_t code) { return code + lift; });
  }
}

}  // namespace

void import_layer(const Layer& layer, const bitmill_tensors& tensors, const Findings& findings, std::byte* packed) {
  const Arrangement& arrangement = findings.arrangement;
  const Layout& layout = arrangement.storage.layout;
  const Zeros kind = layer.format.zeros;
  const bitmill_matrix scales = scales_by_output(layer, *tensors.scales);
  const bitmill_matrix zeros = kind == Zeros::fractional ? zeros_by_output(layer, *tensors.zeros) : bitmill_matrix{};
  std::vector<int32_t> sources(cdiv(layout.k, layout.group));
  for (int64_t group = 0; group < std::ssize(sources); ++group) {
    sources[group] = findings.groups[arrangement.first_input(group)];
  }
  const auto place_groups = [&](int64_t index, Row& row) {
    std::vector<float> values(layer.groups);
    const auto pick = [&](int32_t group) { return values[group]; };
    load_elements(scales, index, 0, values);
    std::ranges::transform(sources, row.scales.begin(), pick);
    if (kind == Zeros::none) return;
    if (kind == Zeros::fractional) load_elements(zeros, index, 0, values);
    if (kind == Zeros::integer) std::copy_n(&findings.zeros[index * layer.groups], layer.groups, values.begin());
    std::ranges::transform(sources, row.zeros.begin(), pick);
  };

  // By bands, since a whole layer's codes would need fresh pages, which cost more than unpacking.
  const int64_t band_panels = std::clamp<int64_t>(layout.panels / thread_count(), 1, kBandRows / kPanelRows);
  const Fields fields{.words = codes_by_output(layer, *tensors.codes),
                      .bits = layer.bits,
                      .packing = layer.scheme.codes,
                      .filling = layer.scheme.filling};
  write_bands(layout, packed, band_panels, [&](int64_t first, int64_t rows) {
    std::vector<uint8_t> codes(rows * layer.k);
    unpack_band(fields, first, {codes.data(), BITMILL_U8, BITMILL_CPU, rows, layer.k, layer.k, 1});
    return [&, first, codes = std::move(codes)](int64_t index, std::span<float> /*scratch*/, Row& row) {
      place_codes(layer, arrangement, &codes[(index - first) * layer.k], row.codes.data());
      place_groups(index, row);
    };
  });
  arrangement.storage.write_map(arrangement.map, packed);
}

}  // namespace bitmill::layouts
