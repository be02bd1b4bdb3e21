// Small unsigned integers, several to an element of a matrix, the first in the lowest bits.
#pragma once

#include <bitmill/bitmill.h>

#include <cstdint>

#include "format/packing/run.hpp"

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

// Those bits of a field that one word holds.
struct Part {
  uint32_t word, shift, mask;
  uint32_t below;  // how many of the field's bits are lower

  [[nodiscard]] constexpr uint32_t of(uint32_t bits) const { return (bits >> shift & mask) << below; }
};

struct Fields {
  bitmill_matrix words;  // I32, or for 2, 4 and 8 bits U8
  int bits;
  Packing packing;
  Filling filling;
  uint32_t word_addend = 0;  // added to each whole I32 element first
  uint32_t addend = 0;       // then added to each field, modulo 2^bits

  template <class Worker>
  [[nodiscard]] BITMILL_PORTABLE uint32_t at(const Worker& worker, uint32_t row, uint32_t col) const {
    const bool across = packing == Packing::across;
    uint32_t field = 0;
    for_parts(across ? col : place_of(row), [&](Part part) {
      const uint32_t word_row = across ? row : part.word, word_col = across ? part.word : col;
      field |=
          part.of(words.dtype == BITMILL_I32 ? packing::load<uint32_t>(worker, words, word_row, word_col) + word_addend
                                             : packing::load<uint8_t>(worker, words, word_row, word_col));
    });
    return (field + addend) & ((1U << bits) - 1);
  }

  // Of a row's field among those of its column.
  [[nodiscard]] constexpr uint32_t place_of(uint32_t row) const {
    return packing == Packing::down ? row : row / 8 * 8 + row % 8 / 2 + row % 2 * 4;
  }

  // Calls visit with each Part of the field at this place among its neighbours.
  template <class Visit>
  BITMILL_PORTABLE void for_parts(uint32_t place, const Visit& visit) const {
    const uint32_t width = bits, mask = (1U << width) - 1;
    if (words.dtype != BITMILL_I32) return visit(Part{place * width / 8, place * width % 8, mask, 0});
    if (filling == Filling::padded) return visit(Part{place / (32 / width), place % (32 / width) * width, mask, 0});
    // Every 32 fields fill as many words as one has bits.
    const uint32_t first = place / 32 * width, index = place % 32;
    if (filling == Filling::stream || width == 8) {
      const uint32_t own = first + index * width / 32, shift = index * width % 32;
      visit(Part{own, shift, mask, 0});
      if (shift + width > 32) visit(Part{own + 1, 0, mask >> (32 - shift), 32 - shift});
      return;
    }
    BITMILL_ROLLED
    for (uint32_t thickness = 4, below = 0; thickness != 0; below += width & thickness, thickness /= 2) {
      // The planes that hold a field's lowest b bits take b words.
      const uint32_t start = index * thickness;
      if ((width & thickness) != 0) visit(Part{first + below + start / 32, start % 32, (1U << thickness) - 1, below});
    }
  }
};

}  // namespace bitmill::layouts
