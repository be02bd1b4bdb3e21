// Whole weights into and out of the packed layout, on the host's threads.
//
// Matrices have passed checked_matrix. The checks below look at no data, so they can run before it is fetched from a
// GPU. The conversions need checked matrices in host memory, and leave `packed` in any state if they reject a value.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>

#include "format/layout.hpp"

namespace bitmill {

void check_dense(const Layout& layout, const bitmill_matrix& dense);
void quantize(const Layout& layout, const bitmill_matrix& dense, std::byte* packed);

// Also runs checked_matrix on each part.
void check_codes(const Layout& layout, const bitmill_codes& parts);
void pack(const Layout& layout, const bitmill_codes& parts, std::byte* packed);

// `out` is F32 [N, K].
void dequantize(const Layout& layout, const std::byte* packed, const bitmill_matrix& out);

}  // namespace bitmill
