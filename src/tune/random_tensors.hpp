// scaled_mm's tensors for timing and checking: their shapes, and values that are the same on every device.
#pragma once

#include <bitmill/bitmill.h>

#include "format/layout.hpp"

namespace bitmill::tune {

void fill_codes(int device, std::byte* data, size_t count, void* stream);
void fill_scales(int device, std::byte* data, size_t count, void* stream);

// Both are column-major, as cuBLASLt needs them, and have no data.
bitmill_matrix scales_of_b(const Layout& layout, int device);
bitmill_matrix scales_of_a(const bitmill_matrix& scale_b, int64_t m);

}  // namespace bitmill::tune
