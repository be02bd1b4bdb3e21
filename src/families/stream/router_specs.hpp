// The router kernels, which take few tokens from x to their experts, and their one argument.
#pragma once

#include "families/stream/params.hpp"
#include "families/stream/specs.hpp"
#include "steps/expert_params.hpp"

namespace bitmill::kernels {

constexpr WarpShape kRouterShape{kTileRows, kTokenTile, 96};
constexpr int kMostRouterWarps = 16;

struct RouterSpec {
  StreamSpec stream;  // whose parts it is made of

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for_each_decoder([&](int decoder, Activations activations) {
      add({{decoder, activations, kRouterShape, Variant::plain}});
    });
  }
  bool operator==(const RouterSpec&) const = default;
};

// The stream kernel's shared memory follows that of the choice. Its partials are a float for each row and warp along K.
struct RouterParams : StreamParams {
  NormalizeParams normalize;
  ChoiceParams choice;
  uint32_t blocks;  // of a cluster
};

}  // namespace bitmill::kernels
