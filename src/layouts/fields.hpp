// Small unsigned integers, several to an element of a matrix, the first in the lowest bits.
#pragma once

#include <bitmill/bitmill.h>

#include <cstdint>

namespace bitmill::layouts {

// Which neighbours share an element.
enum class Packing : uint8_t {
  across,      // those in a row
  down,        // those in a column
  interleaved  // those in a column, in the order 0 2 4 6 1 3 5 7
};

struct Fields {
  bitmill_matrix words;  // I32, U8 or I8, in host memory
  int bits;
  Packing packing;
  uint32_t word_addend = 0;  // added to each whole element first
  int addend = 0;            // then added to each field, modulo 2^bits
};

// Writes a field to each element of `out`, which is U8 with contiguous rows. Fields beyond its shape are padding.
void unpack(const Fields& fields, const bitmill_matrix& out);

// So many rows cover whole cache lines of transposed words.
constexpr int64_t kBandRows = 128;

// Unpacks up to kBandRows rows into `out`, on this thread. `first_row` must be the first of its word.
void unpack_band(const Fields& fields, int64_t first_row, const bitmill_matrix& out);

}  // namespace bitmill::layouts
