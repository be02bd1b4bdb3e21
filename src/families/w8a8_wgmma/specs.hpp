// The W8A8 wgmma kernels, and their one argument.
#pragma once

#include "device/byte_weights.hpp"
#include "device/pipeline/params.hpp"
#include "device/pipeline/shapes.hpp"
#include "device/specs.hpp"

namespace bitmill::kernels {

// When the tensor cores' accumulators are promoted to FP32.
enum class Summing : uint8_t {
  rows,      // every 128 of K, with any scale that the weight has for those. The tokens' scales come at the end
  fast,      // never, with scales per token and output. Integers stay exact
  blocks,    // every 128 of K, with both factors' scales for those, in a kernel with swap_ab
  groups,    // the same in one without, whose widths follow M more closely
  rescaled,  // never. They change their unit where the weight changes its scale
};

struct W8a8WgmmaSpec {
  Summing summing;
  ByteWeights weights;  // if they are packed, a has its columns in that layout's order
  WgmmaShape shape;

  [[nodiscard]] constexpr bool exists() const {
    const bool is_widest = shape == kWgmmaShapes.back();
    if (summing == Summing::rescaled) {  // INT4 gains nothing from it
      return is_widest && weights.is_packed() && !weights.integers && weights.source != ByteSource::int4;
    }
    if (weights.has_nibbles()) return summing == Summing::rows;
    if (weights.integers && !weights.is_packed()) return summing == Summing::fast;
    // The narrowest shape is bound by memory, and has too few registers to turn all its integers into floats at once.
    if (weights.integers) return summing == Summing::rows || (summing == Summing::fast && shape != kWgmmaShapes[0]);
    if (!weights.is_packed()) return summing != Summing::groups || !is_widest;
    return summing != Summing::blocks && (summing != Summing::fast || is_widest);
  }
  template <class Add>
  static constexpr void for_each(const Add& add) {
    for (const ByteWeights& weights : kByteWeights) {
      for (const Summing summing :
           {Summing::rows, Summing::fast, Summing::blocks, Summing::groups, Summing::rescaled}) {
        for (const WgmmaShape& shape : kWgmmaShapes) {
          const W8a8WgmmaSpec spec{summing, weights, shape};
          if (spec.exists()) add(spec);
        }
      }
    }
  }
  bool operator==(const W8a8WgmmaSpec&) const = default;
};

// From this K on, a sum of INT8 products could overflow 32 bits.
constexpr int64_t kIntegerSumCols = int64_t{1} << 17;

// A stage holds a TMA tile of PipelineWork's tokens, the rows' codes, these bytes of scales, and a packed weight's
// scale blocks. An unpacked weight's block scales share those bytes with a's.
constexpr uint32_t kStageScaleBytes = 1024, kBlockScalesOffset = 768;

struct W8a8WgmmaParams {
  // These describe the tokens, the rows, and a's last TMA tile. With multicast, a tile of tokens is half as tall.
  ptx::Array<ptx::TensorMap, 3> maps;
  // Filling a TMA tile's missing rows with zeros takes longer than reading them would. So a's last TMA tile may be cut
  // to this many, and the accumulators of the tokens past M then come from stale bytes.
  uint32_t short_tile;
  uint32_t rows_offset, scales_offset;  // within a stage
  PipelineWork work;
  Strided<const float> w_scales, a_scales;
  ZeroPoints zeros;
  WeightParams weight;  // a packed one, in place of the second map and w_scales
  ByteParams bytes;
};

}  // namespace bitmill::kernels
