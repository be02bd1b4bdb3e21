// The stream family's kernels.
#pragma once

#include <algorithm>
#include <array>

#include "device/decoders.hpp"
#include "device/tensors.hpp"

namespace bitmill::kernels {

// Kernels for more tokens than this are wide. They take the place of the wgmma kernels, so SM90a has none.
constexpr int kNarrowTokens = 16;

// What one warp holds in registers.
struct WarpShape {
  int rows, tokens;
  int registers;  // per thread, before StreamSpec::registers adds to them

  [[nodiscard]] constexpr bool is_wide() const { return tokens > kNarrowTokens; }
  bool operator==(const WarpShape&) const = default;
};

inline constexpr std::array kWarpShapes = {WarpShape{16, 8, 64}, WarpShape{32, 8, 72}, WarpShape{32, 16, 96},
                                           WarpShape{32, 32, 168}, WarpShape{32, 64, 255}};
// For 16 tokens, an invariant kernel would be no faster than the wgmma kernel whose bits it gives.
inline constexpr std::array kInvariantShapes = {WarpShape{16, 8, 72}};

enum class Variant : uint8_t {
  plain,
  fused,  // a kernel of its own, so that a plain product pays nothing for fusions, in registers or instructions
  invariant,
  grouped,
};

struct StreamSpec {
  int decoder;
  Activations activations;
  WarpShape shape;
  Variant variant;

  // Whether code with or without wgmma has this kernel. Fusing saves a launch, which counts only in a short call, and
  // heavy decoders have no registers left for it.
  [[nodiscard]] constexpr bool exists(bool has_wgmma) const {
    if (variant == Variant::invariant) return has_wgmma;
    if (variant == Variant::fused) return !shape.is_wide() && !kDecoders[decoder].is_heavy();
    const bool too_many_registers = kDecoders[decoder].is_heavy_when_wide() && shape == kWarpShapes.back();
    return !shape.is_wide() || (!has_wgmma && !too_many_registers);
  }

  // The compiler's cap per thread, which bounds the block size and the occupancy. The narrow shapes' figures are tuned
  // for SM90, and other targets or heavy decoders would spill under them. 16 rows keep theirs where they can, to allow
  // 32 warps.
  [[nodiscard]] constexpr int registers(int code_target) const {
    constexpr int kHeavyInvariant = 128;  // an SM has few of their warps anyway
    const Decoder& its = kDecoders[decoder];
    if (variant == Variant::invariant) {
      return its.is_heavy() ? kHeavyInvariant : shape.registers + (its.scaling == Scaling::per_32 ? 8 : 0);
    }
    if (shape.rows < kPanelRows) return shape.registers + (code_target != 90 && its.zeros == Zeros::fractional ? 8 : 0);
    if (variant == Variant::grouped) {
      const bool sums_by_32 =
          its.scaling == Scaling::per_32 || (its.scaling == Scaling::mxfp4 && activations == Activations::f16);
      const bool has_many_sums = sums_by_32 && shape.tokens > kTokenTile;
      if (its.is_heavy() || (has_many_sums && code_target != 90)) {
        return std::min(shape.registers * 5 / 3, kWarpShapes.back().registers);
      }
      return code_target != 90 || has_many_sums ? shape.registers * 4 / 3 : shape.registers;
    }
    // The other decoders stay within 64 unasked. A call then shares each SM evenly with the next.
    if (code_target == 90 && its.codes == Codes::e2m1 && shape == kWarpShapes[1]) return kWarpShapes[0].registers;
    const bool needs_more = shape.is_wide() ? its.is_heavy_when_wide() : code_target != 90 || its.is_heavy();
    return needs_more ? std::min(shape.registers * 4 / 3, kWarpShapes.back().registers) : shape.registers;
  }

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for_each_decoder(Tier::dense, [&](int decoder, Activations activations) {
      for (const Variant variant : {Variant::plain, Variant::fused}) {
        for (const WarpShape& shape : kWarpShapes) {
          const StreamSpec spec{decoder, activations, shape, variant};
          if (spec.exists(false)) add(spec);
        }
      }
      for (const WarpShape& shape : kInvariantShapes) add({decoder, activations, shape, Variant::invariant});
    });
  }
  bool operator==(const StreamSpec&) const = default;
};

// The kernel that adds up what split-K left in the workspace, where there are no clusters.
using SumPartialsSpec = PerType<struct SumPartials>;
constexpr int kSumPartialsRegisters = 64;

}  // namespace bitmill::kernels
