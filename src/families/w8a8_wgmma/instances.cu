#include <utility>

#include "families/launch.hpp"
#include "families/w8a8_wgmma/kernel.cuh"

namespace bitmill::kernels {
namespace {

template <int... Numbers>
std::array<Entry, kScaledTileKernels> list_entries(std::integer_sequence<int, Numbers...> /*all*/) {
  return {as_entry(scaled_tile_kernel<ScaledTileConfig<kFirstScaledTileLine + Numbers>>)...};
}

}  // namespace

Entry scaled_tile_entry(int line) {
  static const auto entries = list_entries(std::make_integer_sequence<int, kScaledTileKernels>{});
  return entries.at(line - kFirstScaledTileLine);
}

}  // namespace bitmill::kernels
