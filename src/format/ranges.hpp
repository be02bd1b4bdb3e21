// Whether a weight's scales may be multiplied into its codes in a 16-bit type, as the wgmma kernels would like to.
//
// The answer depends on the values, and a refill must not change which kernel runs. So it is stored with the weight,
// and the kernel reads it.
#pragma once

#include "format/rows.hpp"

namespace bitmill {

// Rows that multiply together, and so must get the same answer.
constexpr int kRangeRows = 64;

// For one row on its own.
RowRange range_of(const Layout& layout, const Row& row);

// Leaves in each row's `fits` only what holds for all its kRangeRows.
void share_ranges(const Layout& layout, std::byte* packed);

}  // namespace bitmill
