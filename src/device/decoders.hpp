// The ways to turn packed bytes into products. The families on packed weights are compiled for each of them.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "device/specs.hpp"
#include "format/layout.hpp"

namespace bitmill::kernels {

// How often a tile's scale changes.
enum class Scaling : uint8_t {
  per_tile,   // groups are whole tiles
  per_32,     // groups are 32 or 64 columns
  any_group,  // groups may end anywhere
  nvfp4,
  mxfp4,
  none,
};

// Each decoder costs compile time, so some families go without those that only make a format faster. A family of one
// tier also has the decoders of those before it.
enum class Tier : uint8_t { experts, dense, dense_wgmma };

// One way to turn packed bytes into products.
struct Decoder {
  Codes codes;
  Scaling scaling;
  Zeros zeros;
  std::optional<Scales> scales = {};  // unless fixed here, the type of float scales is a run-time value
  Tier tier = Tier::experts;

  [[nodiscard]] constexpr bool is_heavy() const { return zeros == Zeros::fractional || scaling == Scaling::any_group; }
  // The compiler works on several such groups at once, and each has accumulators of its own.
  [[nodiscard]] constexpr bool is_heavy_when_wide() const {
    return is_heavy() || scaling == Scaling::per_32 || scaling == Scaling::mxfp4;
  }
  // Dense weights go to the tensor cores as they are, so x must have their type.
  [[nodiscard]] constexpr bool takes(Activations activations) const {
    return scaling != Scaling::none || (code_type(codes).dtype == BITMILL_F16) == (activations == Activations::f16);
  }
  [[nodiscard]] constexpr bool decodes(const Layout& layout) const {
    const Format& format = layout.format;
    if (codes != format.codes || zeros != format.zeros || scales.value_or(format.scales) != format.scales) return false;
    if (tier == Tier::dense_wgmma && layout.groups == 1) return false;  // such a scale goes onto the accumulators
    if (scaling == Scaling::per_32) return layout.group == 32 || layout.group == tile_cols(codes) / 2;
    return scaling != Scaling::per_tile || layout.group % tile_cols(codes) == 0;
  }
  bool operator==(const Decoder&) const = default;
};

inline constexpr std::array kDecoders = {
    Decoder{Codes::int4, Scaling::per_tile, Zeros::none},
    Decoder{Codes::int4, Scaling::per_tile, Zeros::integer},
    Decoder{Codes::int4, Scaling::per_tile, Zeros::fractional, {}, Tier::dense},
    Decoder{Codes::int4, Scaling::per_32, Zeros::none, Scales::f16},
    Decoder{Codes::int4, Scaling::per_32, Zeros::none, Scales::bf16},
    Decoder{Codes::int4, Scaling::per_32, Zeros::none},
    Decoder{Codes::int4, Scaling::per_32, Zeros::integer},
    Decoder{Codes::int4, Scaling::per_32, Zeros::fractional, {}, Tier::dense},
    Decoder{Codes::int4, Scaling::any_group, Zeros::none},
    Decoder{Codes::int4, Scaling::any_group, Zeros::integer},
    Decoder{Codes::int4, Scaling::any_group, Zeros::fractional},
    Decoder{Codes::int8, Scaling::per_tile, Zeros::none},
    Decoder{Codes::int8, Scaling::per_tile, Zeros::integer},
    Decoder{Codes::int8, Scaling::per_tile, Zeros::fractional, {}, Tier::dense},
    Decoder{Codes::int8, Scaling::per_32, Zeros::none},
    Decoder{Codes::int8, Scaling::any_group, Zeros::none},
    Decoder{Codes::int8, Scaling::any_group, Zeros::integer},
    Decoder{Codes::int8, Scaling::any_group, Zeros::fractional},
    Decoder{Codes::e4m3, Scaling::per_tile, Zeros::none},
    Decoder{Codes::e4m3, Scaling::any_group, Zeros::none},
    Decoder{Codes::e2m1, Scaling::nvfp4, Zeros::none, Scales::e4m3},
    Decoder{Codes::e2m1, Scaling::mxfp4, Zeros::none, Scales::e8m0},
    Decoder{Codes::bf16, Scaling::none, Zeros::none},
    Decoder{Codes::f16, Scaling::none, Zeros::none},
    Decoder{Codes::int4, Scaling::per_tile, Zeros::none, Scales::f16, Tier::dense_wgmma},
    Decoder{Codes::int4, Scaling::per_tile, Zeros::none, Scales::bf16, Tier::dense_wgmma},
    Decoder{Codes::int4, Scaling::per_tile, Zeros::integer, Scales::f16, Tier::dense_wgmma},
    Decoder{Codes::int4, Scaling::per_tile, Zeros::integer, Scales::bf16, Tier::dense_wgmma},
    Decoder{Codes::int4, Scaling::per_32, Zeros::integer, Scales::f16, Tier::dense_wgmma},
    Decoder{Codes::int4, Scaling::per_32, Zeros::integer, Scales::bf16, Tier::dense_wgmma},
    Decoder{Codes::e4m3, Scaling::per_tile, Zeros::none, Scales::f32, Tier::dense_wgmma},
    Decoder{Codes::e4m3, Scaling::per_32, Zeros::none, {}, Tier::dense_wgmma},
    Decoder{Codes::int8, Scaling::per_32, Zeros::integer, {}, Tier::dense_wgmma},
};

// The index in kDecoders of a weight's decoder: the first of the highest tier that has one. Every format has one.
constexpr int decoder_of(const Layout& layout, Tier tier = Tier::dense) {
  const auto rank = [&](const Decoder& it) {
    return it.tier <= tier && it.decodes(layout) ? static_cast<int>(it.tier) : -1;
  };
  return static_cast<int>(std::ranges::max_element(kDecoders, {}, rank) - kDecoders.begin());
}

// Calls add(decoder, activations) for each pair that has kernels.
template <class Add>
constexpr void for_each_decoder(Tier tier, const Add& add) {
  for (size_t index = 0; index < kDecoders.size(); ++index) {
    for (const Activations activations : kActivations) {
      if (kDecoders[index].tier <= tier && kDecoders[index].takes(activations))
        add(static_cast<int>(index), activations);
    }
  }
}

}  // namespace bitmill::kernels
