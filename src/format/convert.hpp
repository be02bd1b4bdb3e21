// Whole weights into and out of the packed layout.
//
// Matrices have passed checked_matrix. The checks below look at no data, so that may be anywhere. A conversion into the
// layout needs checked matrices where its packer is, and one out of it needs them in host memory.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>

#include "format/storage.hpp"

namespace bitmill {

namespace packing {
class Packer;
}

// `dense` is F16, BF16 or F32 [N, K].
void quantize(packing::Packer& packer, const Layout& layout, const bitmill_matrix& dense, std::byte* packed);

// Also runs checked_matrix on each part.
void check_codes(const Storage& storage, const bitmill_codes& parts);
// The columns are in host memory.
void pack(packing::Packer& packer, const Storage& storage, const bitmill_codes& parts, std::byte* packed);

// `out` is F32 [N, K].
void dequantize(const Storage& storage, const std::byte* packed, const bitmill_matrix& out);

// `out` is as in bitmill_weight_unpack.
void check_unpacked(const Storage& storage, const bitmill_codes& out);
void unpack(const Storage& storage, const std::byte* packed, const bitmill_codes& out);

}  // namespace bitmill
