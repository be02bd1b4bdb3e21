#include <utility>

#include "device/w8a8/quantize_kernel.cuh"
#include "families/launch.hpp"
#include "families/w8a8_mma/kernel.cuh"

namespace bitmill::kernels {
namespace {

template <int... Lines>
std::array<Entry, kFirstScaledTileLine> list_entries(std::integer_sequence<int, Lines...> /*shapes*/) {
  return {as_entry(portable_scaled_kernel<ScaledConfig<Lines>>)..., as_entry(quantize_kernel<ptx::F16>),
          as_entry(quantize_kernel<ptx::Bf16>)};
}

}  // namespace

Entry w8a8_entry(int line) {
  if (line >= kFirstScaledTileLine) return scaled_tile_entry(line);
  static const auto entries = list_entries(std::make_integer_sequence<int, kScaledShapes.size()>{});
  return entries.at(line);
}

}  // namespace bitmill::kernels
