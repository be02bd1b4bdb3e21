// The grouped stream kernels, which multiply by experts, and their one argument.
#pragma once

#include <array>

#include "device/pairs.hpp"
#include "families/stream/params.hpp"
#include "families/stream/specs.hpp"

namespace bitmill::kernels {

inline constexpr std::array kGroupedShapes = {WarpShape{32, 8, 72}, WarpShape{32, 16, 96}, WarpShape{32, 32, 168}};

struct GroupedSpec {
  StreamSpec stream;  // whose parts it is made of

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for_each_decoder(Tier::experts, [&](int decoder, Activations activations) {
      for (const WarpShape& shape : kGroupedShapes) add({{decoder, activations, shape, Variant::grouped}});
    });
  }
  bool operator==(const GroupedSpec&) const = default;
};

constexpr uint32_t kFoundTile = 32;  // in the first line of shared memory, between its barriers

// The tile's pairs are listed in the line of shared memory before the x stages.
struct GroupedParams : StreamParams {
  ExpertProduct experts;
  const int32_t* map;  // of a gathered weight, or null
  uint32_t inputs;     // x's columns
  uint32_t panels;     // that a warp multiplies and stores one after another; 0 if its one goes through the reduction
};

}  // namespace bitmill::kernels
