#include "layouts/fields.hpp"

#include <algorithm>
#include <array>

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
  const Word* from = static_cast<const Word*>(words.data) + first_row * words.row_stride + first_col * words.col_stride;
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

template <class Word, int kBits>
void unpack_tiles(const Fields& fields, int64_t first_row, const bitmill_matrix& out) {
  constexpr int kPerWord = 8 * sizeof(Word) / kBits;
  const auto field = [addend = fields.addend](Word word, int64_t index) {
    return static_cast<uint8_t>(((word >> index * kBits) + addend) & ((1 << kBits) - 1));
  };
  const bool across = fields.packing == Packing::across;
  const int64_t rows_per_word = across ? 1 : kPerWord;
  const int64_t cols_per_word = across ? kPerWord : 1;
  const int64_t rows = out.rows;
  std::array<Word, kBandRows * kTileWords> tile{};
  for (int64_t first_col = 0; first_col < out.cols; first_col += kTileWords * cols_per_word) {
    const int64_t cols = std::min(kTileWords * cols_per_word, out.cols - first_col);
    gather(fields, first_row / rows_per_word, cdiv(rows, rows_per_word), first_col / cols_per_word,
           cdiv(cols, cols_per_word), tile.data());
    for (int64_t row = 0; row < rows; ++row) {
      uint8_t* to = static_cast<uint8_t*>(out.data) + row * out.row_stride + first_col;
      const Word* from = &tile[row / rows_per_word * kTileWords];
      if (across) {
        for (int64_t word = 0; word < cols / kPerWord; ++word) {
          for (int i = 0; i < kPerWord; ++i) to[word * kPerWord + i] = field(from[word], i);
        }
        for (int64_t col = cols - cols % kPerWord; col < cols; ++col) {
          to[col] = field(from[col / kPerWord], col % kPerWord);
        }
      } else {
        const int64_t place = row % kPerWord;
        const int64_t index = fields.packing == Packing::down ? place : place / 2 + place % 2 * kPerWord / 2;
        for (int64_t col = 0; col < cols; ++col) to[col] = field(from[col], index);
      }
    }
  }
}

template <class Word>
auto* unpacker(int bits) {
  if (bits == 2) return unpack_tiles<Word, 2>;
  return bits == 4 ? unpack_tiles<Word, 4> : unpack_tiles<Word, 8>;
}

}  // namespace

void unpack_band(const Fields& fields, int64_t first_row, const bitmill_matrix& out) {
  auto* const run =
      fields.words.dtype == BITMILL_I32 ? unpacker<uint32_t>(fields.bits) : unpacker<uint8_t>(fields.bits);
  run(fields, first_row, out);
}

void unpack(const Fields& fields, const bitmill_matrix& out) {
  parallel_for(cdiv(out.rows, kBandRows), [&](int64_t band) {
    const int64_t first = band * kBandRows;
    unpack_band(fields, first, some_rows(out, first, std::min(kBandRows, out.rows - first)));
  });
}

}  // namespace bitmill::layouts
