// The CPU back end: the same product on the same packed weights.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>

#include "format/layout.hpp"

namespace bitmill::cpu {

// Arguments are already checked, and M is at least 1. `bias` may be null.
void matmul(const Layout& layout, const std::byte* packed, const bitmill_matrix& x, const bitmill_matrix* bias,
            const bitmill_matrix& y);

// The instruction set that products use on this machine.
const char* instruction_set();

}  // namespace bitmill::cpu
