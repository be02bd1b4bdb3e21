// The router kernel as a step. router_kernel.cuh has a picture.
#pragma once

#include <optional>

#include "families/common.hpp"

namespace bitmill::families::stream {

kernels::Kernel router_kernel_for(int decoder, kernels::Activations activations);

// The problem is the router's product. The step writes the experts' ids and weights and, with a norm, the normalized x
// as its y. There is none where separate launches must do that, or are faster.
std::optional<Step> router_step(const Problem& problem, const RouterRule& rule);

}  // namespace bitmill::families::stream
