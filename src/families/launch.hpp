// A kernel launch as plain data.
#pragma once

#include <array>
#include <cstdint>
#include <variant>

#include "device/fusion/params.hpp"
#include "device/gather/params.hpp"
#include "device/pipeline/params.hpp"
#include "device/w8a8/params.hpp"
#include "families/cublaslt/dequantize_params.hpp"
#include "families/stream/params.hpp"
#include "families/w8a8_wgmma/params.hpp"

namespace bitmill::kernels {

struct Launch {
  int kernel = 0;  // its index in the table
  std::array<uint32_t, 3> grid{1, 1, 1}, block{1, 1, 1};
  uint32_t cluster_y = 1;  // blocks per cluster, along the grid's y
  uint32_t shared_bytes = 0;
  bool dependent = false;  // may start before the stream's previous kernel has ended
  // All that it may read until then.
  const void* weight = nullptr;
  size_t weight_bytes = 0;
  // The kernel's one argument. Tensor maps go in a member named `maps`.
  std::variant<StreamParams, TileParams, ScaledParams, ScaledTileParams, QuantizeParams, DequantizeParams, GatherParams,
               FusedStreamParams, InvariantStreamParams, NormalizeParams, FinishParams>
      params{};
  bool beside = false;

  // For a launch that needs nothing of the previous one, which is a tile kernel's and so lets it start only once all
  // before has ended. It then works on whichever SMs that one leaves idle. Just its first blocks wait, at their end,
  // so that whatever comes next still follows both. Other kernels than these wait as usual.
  void run_beside_previous() {
    if (auto* stream = std::get_if<StreamParams>(&params)) beside = stream->beside = true;
    if (auto* fused = std::get_if<FusedStreamParams>(&params)) beside = fused->beside = true;
    if (auto* portable = std::get_if<ScaledParams>(&params)) beside = portable->beside = true;
  }
};

// A kernel, with the type of its argument left out.
using Entry = void (*)();

template <class Params>
Entry as_entry(void (*kernel)(Params)) {
  return reinterpret_cast<Entry>(kernel);
}

// The compiled code for a line of the table.
Entry entry(int kernel);
Entry fusion_entry(int line);
Entry invariant_entry(int line);
Entry w8a8_entry(int line);
Entry scaled_tile_entry(int line);

}  // namespace bitmill::kernels
