// Compiles the table's tile kernels. Each shape has a source file of its own, so that they build in parallel.
#pragma once

#include <utility>

#include "families/launch.hpp"
#include "families/wgmma/kernel.cuh"

namespace bitmill::kernels {

template <int Shape, int... Lines>
Entry tile_entry(int kernel, std::integer_sequence<int, Lines...> /*all*/) {
  constexpr auto kIndex = [](int line) {
    return tile_kernel_index(line / 2, Shape, static_cast<Activations>(line % 2));
  };
  static const std::array<Entry, sizeof...(Lines)> entries = {as_entry(tile_kernel<TileConfig<kIndex(Lines)>>)...};
  return entries.at((kernel - kFirstTileKernel) / 2 / kTileShapes.size() * 2 + kernel % 2);
}

template <int Shape>
Entry tile_entry(int kernel) {
  return tile_entry<Shape>(kernel, std::make_integer_sequence<int, 2 * kDecoders.size()>{});
}

extern template Entry tile_entry<0>(int);
extern template Entry tile_entry<1>(int);
extern template Entry tile_entry<2>(int);

}  // namespace bitmill::kernels
