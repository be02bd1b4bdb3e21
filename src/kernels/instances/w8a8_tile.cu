#include <utility>

#include "kernels/launch.hpp"
#include "kernels/w8a8/tile_kernel.cuh"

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
