// The activation quantizer's launch. It has no schedule: its shape follows from K and the kind of scales.
#pragma once

#include "families/launch.hpp"
#include "format/w8a8.hpp"

namespace bitmill::plan {

kernels::Launch quantize_launch(const QuantizeOperands& operands);

}  // namespace bitmill::plan
