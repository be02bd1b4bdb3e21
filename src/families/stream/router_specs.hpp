// The router kernels, which take few tokens from x to their experts, and their one argument.
#pragma once

#include "families/stream/params.hpp"
#include "families/stream/specs.hpp"
#include "steps/expert_params.hpp"

namespace bitmill::kernels {

constexpr WarpShape kRouterShape{kPanelRows, kTokenTile, 80};
constexpr uint32_t kMostRouterPanels = 16, kMostRouterBlocks = 16;

// Checkpoints seldom quantize a router. With another decoder, its product is a launch of its own.
constexpr bool has_router_kernel(int decoder) {
  const Decoder& its = kDecoders[decoder];
  return its.scaling == Scaling::none || (its.scaling == Scaling::per_tile && its.zeros == Zeros::none);
}

struct RouterSpec {
  StreamSpec stream;  // whose parts it is made of

  template <class Add>
  static constexpr void for_each(const Add& add) {
    for_each_decoder(Tier::dense, [&](int decoder, Activations activations) {
      if (has_router_kernel(decoder)) add({{decoder, activations, kRouterShape, Variant::plain}});
    });
  }
  bool operator==(const RouterSpec&) const = default;
};

// The stream kernel's shared memory follows that of the choice. Its second x stage holds gamma, and its partials are
// each block's share of one token's logits.
struct RouterParams : StreamParams {
  KSplit split;
  uint32_t tokens;   // of a cluster
  uint32_t squares;  // where each block's share of each token's lies
  Matrix unnormalized, normalized;
  Norm norm;
  ChoiceParams choice;
};

}  // namespace bitmill::kernels
