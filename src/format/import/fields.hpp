// Small unsigned integers, several to an element of a matrix, the first in the lowest bits.
#pragma once

#include <bitmill/bitmill.h>

#include <cstdint>

namespace bitmill::layouts {

// Which neighbours share an element.
enum class Packing : uint8_t {
  across,      // those in a row
  down,        // those in a column
  interleaved  // those in a column, each eight in the order 0 2 4 6 1 3 5 7
};

// How fields of 3, 5, 6 or 7 bits fill 32-bit words. For the other widths the three are the same.
enum class Filling : uint8_t {
  stream,  // without gaps, so that a field may straddle two words
  padded,  // as many whole fields as fit in each word
  planes   // of each 32 fields, first the low 4 bits, then the next 2, then the next 1, as far as the width has them
};

// The shortest run of words that holds only whole fields.
struct Unit {
  int words, fields;
};

constexpr Unit unit_of(int word_bits, int bits, Filling filling) {
  if (word_bits % bits == 0 || filling == Filling::padded) return {1, word_bits / bits};
  return {bits, word_bits};
}

struct Fields {
  bitmill_matrix words;  // I32, or for 2, 4 and 8 bits U8, in host memory
  int bits;
  Packing packing;
  Filling filling;
  uint32_t word_addend = 0;  // added to each whole element first
  int addend = 0;            // then added to each field, modulo 2^bits
};

// Writes a field to each element of `out`, which is U8 with contiguous rows. Fields beyond its shape are padding.
void unpack(const Fields& fields, const bitmill_matrix& out);

// So many rows cover whole cache lines of transposed words.
constexpr int64_t kBandRows = 128;

// Unpacks up to kBandRows rows into `out`, on this thread.
void unpack_band(const Fields& fields, int64_t first_row, const bitmill_matrix& out);

}  // namespace bitmill::layouts
