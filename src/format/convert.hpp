// Whole weights into and out of the packed layout, on the host's threads.
//
// Matrices have passed checked_matrix. The checks below look at no data, so they can run before it is fetched from a
// GPU. The conversions need checked matrices in host memory, and leave `packed` in any state if they reject a value.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>

#include "format/storage.hpp"

namespace bitmill {

// `dense` is F16, BF16 or F32 [N, K].
void quantize(const Layout& layout, const bitmill_matrix& dense, std::byte* packed);

// Also runs checked_matrix on each part.
void check_codes(const Storage& storage, const bitmill_codes& parts);
void pack(const Storage& storage, const bitmill_codes& parts, std::byte* packed);

// `out` is F32 [N, K].
void dequantize(const Storage& storage, const std::byte* packed, const bitmill_matrix& out);

// `out` is as in bitmill_weight_unpack.
void check_unpacked(const Storage& storage, const bitmill_codes& out);
void unpack(const Storage& storage, const std::byte* packed, const bitmill_codes& out);

}  // namespace bitmill
