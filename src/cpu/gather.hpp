// Puts x's columns into the order of a gathered weight's.
#pragma once

#include <bitmill/bitmill.h>

#include <cstdint>
#include <span>

namespace bitmill::cpu {

// `out` is contiguous along its rows, and has x's type and a column for each entry of the map.
void gather(const bitmill_matrix& x, std::span<const int32_t> map, const bitmill_matrix& out);

}  // namespace bitmill::cpu
