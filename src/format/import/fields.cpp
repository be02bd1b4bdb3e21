#include "format/import/fields.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "base/threads.hpp"

namespace bitmill::layouts {
namespace {

// A band goes by tiles, since the words are often a transpose.
constexpr int64_t kTileWords = 64;

// Copies the words of some rows of one tile next to each other, reading memory in the order in which it lies.
template <class Word>
void gather(const Fields& fields, int64_t first_row, int64_t rows, int64_t first_col, int64_t cols, Word* tile) {
  const bitmill_matrix& words = fields.words;
  const Word* from = element<Word>(words, first_row, first_col);
  const auto move = [=, down = words.row_stride, across = words.col_stride, addend = fields.word_addend](int64_t row,
                                                                                                         int64_t col) {
    tile[row * kTileWords + col] = static_cast<Word>(from[row * down + col * across] + addend);
  };
  if (words.col_stride <= words.row_stride) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t col = 0; col < cols; ++col) move(row, col);
    }
  } else {
    for (int64_t col = 0; col < cols; ++col) {
      for (int64_t row = 0; row < rows; ++row) move(row, col);
    }
  }
}

// A field of the unit whose words lie `stride` apart, in the lowest bits. The higher ones hold anything.
template <int kBits, Filling kFilling, class Word>
uint32_t field_of(const Word* unit, int64_t stride, int index) {
  if constexpr (unit_of(8 * sizeof(Word), kBits, kFilling).words == 1) {
    return *unit >> index * kBits;
  } else if constexpr (kFilling == Filling::stream) {
    const int shift = index * kBits % 32;
    const Word* word = unit + index * kBits / 32 * stride;
    return shift + kBits > 32 ? word[0] >> shift | word[stride] << (32 - shift) : word[0] >> shift;
  } else {
    // The planes that hold a field's lowest b bits take b words.
    const auto plane = [=](int width, int below) -> uint32_t {
      if ((kBits & width) == 0) return 0;
      return (unit[(below + index * width / 32) * stride] >> index * width % 32 & ((1U << width) - 1)) << below;
    };
    return plane(4, 0) | plane(2, kBits & 4) | plane(1, kBits & 6);
  }
}

template <class Word, int kBits, Filling kFilling>
class Unpacker {
 public:
  static void run(const Fields& fields, int64_t first_row, const bitmill_matrix& out) {
    (fields.packing == Packing::across ? along_rows : along_columns)(fields, first_row, out);
  }

 private:
  static constexpr Unit kUnit = unit_of(8 * sizeof(Word), kBits, kFilling);
  using Tile = std::array<Word, kBandRows * kTileWords>;

  static uint8_t field(const Word* unit, int64_t stride, int index, int addend) {
    return static_cast<uint8_t>((field_of<kBits, kFilling>(unit, stride, index) + addend) & ((1U << kBits) - 1));
  }

  // Unrolled, so that every shift is a constant. The copy tells the compiler that `to` cannot change the words.
  template <int... kIndices>
  [[gnu::flatten]] static void whole_unit(const Word* from, int addend, uint8_t* to,
                                          std::integer_sequence<int, kIndices...> /*all*/) {
    std::array<Word, kUnit.words> unit{};
    std::copy_n(from, kUnit.words, unit.begin());
    ((to[kIndices] = field(unit.data(), 1, kIndices, addend)), ...);
  }

  static void along_rows(const Fields& fields, int64_t first_row, const bitmill_matrix& out) {
    constexpr int64_t kTileCols = kTileWords / kUnit.words * kUnit.fields;
    const int addend = fields.addend;
    Tile tile{};
    for (int64_t first_col = 0; first_col < out.cols; first_col += kTileCols) {
      const int64_t cols = std::min(kTileCols, out.cols - first_col);
      const int64_t first_word = first_col / kUnit.fields * kUnit.words;
      const int64_t words = std::min(cdiv(cols, kUnit.fields) * kUnit.words, fields.words.cols - first_word);
      gather(fields, first_row, out.rows, first_word, words, tile.data());
      for (int64_t row = 0; row < out.rows; ++row) {
        uint8_t* to = static_cast<uint8_t*>(out.data) + row * out.row_stride + first_col;
        const Word* from = &tile[row * kTileWords];
        for (int64_t unit = 0; unit < cols / kUnit.fields; ++unit, from += kUnit.words, to += kUnit.fields) {
          whole_unit(from, addend, to, std::make_integer_sequence<int, kUnit.fields>());
        }
        for (int index = 0; index < cols % kUnit.fields; ++index) to[index] = field(from, 1, index, addend);
      }
    }
  }

  static void along_columns(const Fields& fields, int64_t first_row, const bitmill_matrix& out) {
    const int addend = fields.addend;
    const int64_t first_word = first_row / kUnit.fields * kUnit.words;
    const int64_t end_word = std::min(cdiv(first_row + out.rows, kUnit.fields) * kUnit.words, fields.words.rows);
    Tile tile{};
    for (int64_t first_col = 0; first_col < out.cols; first_col += kTileWords) {
      const int64_t cols = std::min(kTileWords, out.cols - first_col);
      gather(fields, first_word, end_word - first_word, first_col, cols, tile.data());
      for (int64_t row = first_row; row < first_row + out.rows; ++row) {
        const int64_t place = fields.packing == Packing::down ? row : row / 8 * 8 + row % 8 / 2 + row % 2 * 4;
        const auto index = static_cast<int>(place % kUnit.fields);
        const Word* from = &tile[(place / kUnit.fields * kUnit.words - first_word) * kTileWords];
        uint8_t* to = static_cast<uint8_t*>(out.data) + (row - first_row) * out.row_stride + first_col;
        for (int64_t col = 0; col < cols; ++col) to[col] = field(from + col, kTileWords, index, addend);
      }
    }
  }
};

template <int kBits = 2>
auto* unpacker(const Fields& fields) {
  if constexpr (kBits < 8) {
    if (fields.bits != kBits) return unpacker<kBits + 1>(fields);
  }
  if constexpr (8 % kBits == 0) {
    if (fields.words.dtype != BITMILL_I32) return Unpacker<uint8_t, kBits, Filling::stream>::run;
  } else {
    if (fields.filling == Filling::padded) return Unpacker<uint32_t, kBits, Filling::padded>::run;
    if (fields.filling == Filling::planes) return Unpacker<uint32_t, kBits, Filling::planes>::run;
  }
  return Unpacker<uint32_t, kBits, Filling::stream>::run;
}

}  // namespace

void unpack_band(const Fields& fields, int64_t first_row, const bitmill_matrix& out) {
  unpacker(fields)(fields, first_row, out);
}

void unpack(const Fields& fields, const bitmill_matrix& out) {
  parallel_for(cdiv(out.rows, kBandRows), [&](int64_t band) {
    const int64_t first = band * kBandRows;
    unpack_band(fields, first, some_rows(out, first, std::min(kBandRows, out.rows - first)));
  });
}

}  // namespace bitmill::layouts
