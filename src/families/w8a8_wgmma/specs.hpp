// The W8A8 wgmma kernels, and their one argument.
#pragma once

#include "device/pipeline/params.hpp"
#include "device/pipeline/shapes.hpp"
#include "device/specs.hpp"

namespace bitmill::kernels {

// When the tensor cores' accumulators are promoted to FP32.
enum class Summing : uint8_t {
  rows,    // every 128 of K, with scales per token and output at the end
  fast,    // never, with the same scales
  blocks,  // every 128 of K, with that block's scales, in a kernel with swap_ab
  groups,  // the same in one without, whose widths follow M more closely
};

struct W8a8WgmmaSpec {
  Summing summing;
  bool packed;  // the weight is a packed one, and a has its columns in that layout's order
  WgmmaShape shape;
  Activations output;

  // Few tokens gain nothing from FP8 tensor cores, so packed weights have no narrow kernels.
  [[nodiscard]] constexpr bool exists() const {
    const bool is_widest = shape == kWgmmaShapes.back();
    if (!packed) return summing != Summing::groups || !is_widest;
    return summing != Summing::blocks && (summing == Summing::fast ? is_widest : shape != kWgmmaShapes.front());
  }
  template <class Add>
  static constexpr void for_each(const Add& add) {
    for (int kind = 0; kind < 8; ++kind) {
      for (const WgmmaShape& shape : kWgmmaShapes) {
        for (const Activations output : kActivations) {
          const W8a8WgmmaSpec spec{static_cast<Summing>(kind % 4), kind >= 4, shape, output};
          if (spec.exists()) add(spec);
        }
      }
    }
  }
  bool operator==(const W8a8WgmmaSpec&) const = default;
};

// A stage holds a TMA tile of PipelineWork's tokens, as many bytes for each of its rows, and scales: a's, then the
// weight's.
constexpr uint32_t stage_scale_bytes(bool packed) { return packed ? 2048 : 1024; }
constexpr uint32_t weight_scales_offset(bool packed) { return packed ? 1024 : 768; }

struct W8a8WgmmaParams {
  // These describe the tokens, the rows, and a's last TMA tile. With multicast, a tile of tokens is half as tall.
  ptx::Array<ptx::TensorMap, 3> maps;
  // Filling a TMA tile's missing rows with zeros takes longer than reading them would. So a's last TMA tile may be cut
  // to this many, and the accumulators of the tokens past M then come from stale bytes.
  uint32_t short_tile;
  PipelineWork work;
  Strided<const float> w_scales, a_scales;
  WeightParams weight;  // a packed one, in place of the second map and w_scales
};

}  // namespace bitmill::kernels
