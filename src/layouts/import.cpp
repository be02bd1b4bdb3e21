#include "layouts/import.hpp"

#include <algorithm>

#include "format/elements.hpp"
#include "format/rows.hpp"

namespace bitmill::layouts {
namespace {

void place_codes(const Layer& layer, const Arrangement& arrangement, const uint8_t* codes, uint8_t* to) {
  const Format& format = layer.format;
  // Symmetric 2-bit codes move up to the middle of the 4-bit ones.
  const int lift = format.zeros == Zeros::none ? middle_code(format.codes) - layer.middle() : 0;
  if (arrangement.storage.gathers()) {
    std::ranges::transform(arrangement.map, to,
                           [=](int32_t input) { return input == kPadding ? 0 : codes[input] + lift; });
  } else {
    std::transform(codes, codes + layer.k, to, [=](uint8_t code) { return code + lift; });
  }
}

}  // namespace

void import_layer(const Layer& layer, const bitmill_tensors& tensors, const Findings& findings, uint8_t* codes,
                  std::byte* packed) {
  const Arrangement& arrangement = findings.arrangement;
  unpack({.words = codes_by_output(layer, *tensors.codes), .bits = layer.bits, .packing = layer.scheme.codes},
         {codes, BITMILL_U8, BITMILL_CPU, layer.n, layer.k, layer.k, 1});

  const Zeros kind = layer.format.zeros;
  const bitmill_matrix scales = scales_by_output(layer, *tensors.scales);
  const bitmill_matrix zeros = kind == Zeros::fractional ? zeros_by_output(layer, *tensors.zeros) : bitmill_matrix{};
  std::vector<int32_t> sources(cdiv(arrangement.storage.layout.k, arrangement.storage.layout.group));
  for (int64_t group = 0; group < std::ssize(sources); ++group) {
    sources[group] = findings.groups[arrangement.first_input(group)];
  }
  write_rows(arrangement.storage.layout, packed, [&](int64_t index, std::span<float> /*scratch*/, Row& row) {
    place_codes(layer, arrangement, &codes[index * layer.k], row.codes.data());
    std::vector<float> values(layer.groups);
    const auto pick = [&](int32_t group) { return values[group]; };
    load_elements(scales, index, 0, values);
    std::ranges::transform(sources, row.scales.begin(), pick);
    if (kind == Zeros::none) return;
    if (kind == Zeros::fractional) load_elements(zeros, index, 0, values);
    if (kind == Zeros::integer) std::copy_n(&findings.zeros[index * layer.groups], layer.groups, values.begin());
    std::ranges::transform(sources, row.zeros.begin(), pick);
  });
  arrangement.storage.write_map(arrangement.map, packed);
}

}  // namespace bitmill::layouts
