// The shapes in which every wgmma kernel is compiled.
#pragma once

#include <array>

namespace bitmill::kernels {

// A wgmma kernel takes up to `tokens` per block, in one of four widths `step` apart. It is launched with `registers`
// per thread, and the warpgroup that loads hands most of its own to those that multiply.
struct WgmmaShape {
  int tokens, step;
  int warpgroups;  // the most that multiply
  int registers, multiplier_registers, loader_registers;

  [[nodiscard]] constexpr int narrowest() const { return tokens - 3 * step; }
  [[nodiscard]] constexpr bool has_width(int width) const {
    return width <= tokens && width >= narrowest() && width % step == 0;
  }
  // A launch bound is the only way to tell the compiler of `registers`. Blocks may be smaller.
  [[nodiscard]] constexpr int bound_threads() const { return 512 / registers * 128; }
  bool operator==(const WgmmaShape&) const = default;
};

inline constexpr std::array kWgmmaShapes = {WgmmaShape{64, 16, 2, 80, 104, 32}, WgmmaShape{128, 16, 3, 128, 160, 32},
                                            WgmmaShape{256, 32, 2, 168, 232, 40}};

}  // namespace bitmill::kernels
