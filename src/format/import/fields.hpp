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
    const auto word = [&](uint32_t index) -> uint32_t {
      const uint32_t word_row = across ? row : index, word_col = across ? index : col;
      if (words.dtype != BITMILL_I32) return packing::load<uint8_t>(worker, words, word_row, word_col);
      return packing::load<uint32_t>(worker, words, word_row, word_col) + word_addend;
    };
    return (field_of(word, across ? col : place_of(row)) + addend) & ((1U << bits) - 1);
  }

  // The next two are faster, for fields of kBits with no addends. This one needs them to lie across I32 words.
  template <int kBits, class Worker>
  [[nodiscard]] BITMILL_PORTABLE uint32_t across_at(const Worker& worker, uint32_t row, uint32_t col) const {
    constexpr uint32_t kPerWord = 32 / kBits;
    return packing::load<uint32_t>(worker, words, row, col / kPerWord) >> col % kPerWord * kBits & ((1U << kBits) - 1);
  }

  // Past the end of the row it holds anything.
  template <int kBits, class Worker>
  [[nodiscard]] BITMILL_PORTABLE packing::Run<kBits> run(const Worker& worker, uint32_t row, uint32_t col) const {
    constexpr uint32_t kPerWord = 32 / kBits;
    const auto end = static_cast<uint32_t>(words.cols);
    if (words.dtype != BITMILL_I32) return packing::load_run<kBits, uint8_t>(worker, words, row, col * kBits / 8, end);
    if (packing == Packing::across) return packing::load_run<kBits, uint32_t>(worker, words, row, col / kPerWord, end);
    const uint32_t place = place_of(row);
    const auto each = packing::load_run<32, uint32_t>(worker, words, place / kPerWord, col, end);
    return packing::Run<kBits>::of([&](uint32_t i) { return each[i] >> place % kPerWord * kBits; });
  }

 private:
  // Of a row's field among those of its column.
  [[nodiscard]] constexpr uint32_t place_of(uint32_t row) const {
    return packing == Packing::down ? row : row / 8 * 8 + row % 8 / 2 + row % 2 * 4;
  }

  // From the words word(0) and on, in the lowest bits. The higher ones hold anything.
  template <class Word>
  [[nodiscard]] BITMILL_PORTABLE uint32_t field_of(const Word& word, uint32_t place) const {
    const uint32_t width = bits;
    if (words.dtype != BITMILL_I32) return word(place * width / 8) >> place * width % 8;
    if (filling == Filling::padded) return word(place / (32 / width)) >> place % (32 / width) * width;
    // Every 32 fields fill as many words as one has bits.
    const uint32_t first = place / 32 * width, index = place % 32;
    if (filling == Filling::stream || width == 8) {
      const uint32_t own = first + index * width / 32, shift = index * width % 32;
      return shift + width > 32 ? word(own) >> shift | word(own + 1) << (32 - shift) : word(own) >> shift;
    }
    // The planes that hold a field's lowest b bits take b words.
    const auto plane = [&](uint32_t thickness, uint32_t below) -> uint32_t {
      if ((width & thickness) == 0) return 0;
      const uint32_t start = index * thickness;
      return (word(first + below + start / 32) >> start % 32 & ((1U << thickness) - 1)) << below;
    };
    return plane(4, 0) | plane(2, width & 4) | plane(1, width & 6);
  }
};

}  // namespace bitmill::layouts
