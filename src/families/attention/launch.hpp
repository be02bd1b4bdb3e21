// Attention on a GPU. Its lengths stay on the device, so there is no problem for the planner to price.
#pragma once

#include "format/attention.hpp"

namespace bitmill::families::attention {

void launch(const AttentionCall& call);

}  // namespace bitmill::families::attention
