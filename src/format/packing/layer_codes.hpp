// A checkpoint's codes into patches, by the loop that suits the way in which they lie.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "format/import/fields.hpp"
#include "format/packing/packed.hpp"
#include "format/packing/patch.hpp"
#include "format/storage.hpp"

namespace bitmill::packing {

struct LayerCodes {
  layouts::Fields fields;  // with a row per output, and no addends
  const int32_t* map;      // the weight's, or null if that is not gathered
  uint32_t lift;           // moves narrower symmetric codes up to the middle of the format's

  template <class Worker, class Patch>
  BITMILL_PORTABLE void read(const Worker& worker, const Packed& weight, Patch& patch) const {
    constexpr uint32_t kBits = Patch::kBits, kPerWord = 32 / kBits;
    const bool across = fields.packing == layouts::Packing::across, has_words = fields.words.dtype == BITMILL_I32;
    if (fields.bits == kBits && map == nullptr) {
      if (across) return copy_rows(worker, weight, patch);
      return transpose(worker, weight, patch);
    }
    if (!across) return one_by_one(worker, weight, patch);
    const auto any_parts = [&](uint32_t input, const auto& visit) { fields.for_parts(input, visit); };
    if (!has_words) return by_columns<uint8_t>(worker, weight, patch, any_parts);
    if (fields.bits != kBits) return by_columns<uint32_t>(worker, weight, patch, any_parts);
    // Act-order is common enough for a loop without branches, whose loads do not wait for each other.
    by_columns<uint32_t>(worker, weight, patch, [](uint32_t input, const auto& visit) {
      visit(layouts::Part{input / kPerWord, input % kPerWord * kBits, (1U << kBits) - 1, 0});
    });
  }

 private:
  template <class Worker, class Patch>
  BITMILL_PORTABLE void copy_rows(const Worker& worker, const Packed& weight, Patch& patch) const {
    constexpr int kBits = Patch::kBits;
    const bitmill_matrix& words = fields.words;
    const auto end = static_cast<uint32_t>(words.cols);
    patch.fill_rows(weight.n, [&](uint32_t row) {
      return words.dtype == BITMILL_I32
                 ? load_strip<kBits, uint32_t, Patch::kRuns>(worker, words, row, patch.col * kBits / 32, end)
                 : load_strip<kBits, uint8_t, Patch::kRuns>(worker, words, row, patch.col * kBits / 8, end);
    });
  }

  // For I32 words that each hold several rows of one column.
  template <class Worker, class Patch>
  BITMILL_PORTABLE void transpose(const Worker& worker, const Packed& weight, Patch& patch) const {
    constexpr uint32_t kBits = Patch::kBits, kPerWord = 32 / kBits;
    const auto words_of = [&](uint32_t place, uint32_t col) {
      return load_run<32, uint32_t>(worker, fields.words, place / kPerWord, col, weight.k);
    };
    if constexpr (kBits == 4 && !Patch::kIsPair) {
      // The patch has all eight rows of a word.
      for (uint32_t run = 0, col = patch.col; run < Patch::kRuns && col < weight.k; ++run, col += kRunCols) {
        for (uint32_t first = 0; first < Patch::kRows && patch.first_row + first < weight.n; first += kPerWord) {
          const auto runs = transposed(words_of(patch.first_row + first, col));
          BITMILL_UNROLLED
          for (uint32_t i = 0; i < kPerWord; ++i) patch.strips[first + i][run] = {{runs[fields.place_of(i)]}};
        }
      }
    } else {
      patch.fill_rows(weight.n, [&](uint32_t row) {
        const uint32_t place = fields.place_of(row);
        return strip_of<Patch::kRuns>(patch.col, kRunCols, weight.k, [&](uint32_t col) {
          const Run<32> each = words_of(place, col);
          return Run<kBits>::of([&](uint32_t i) { return each[i] >> place % kPerWord * kBits; });
        });
      });
    }
  }

  // Element j has nibble j of each of the 16 words.
  BITMILL_PORTABLE static std::array<uint64_t, 8> transposed(const Run<32>& each) {
    std::array<uint64_t, 8> runs{};
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < 8; ++i) runs[i] = each[i] | uint64_t{each[i + 8]} << 32;
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < 4; ++i) exchange<16>(runs[i], runs[i + 4]);
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < 4; ++i) exchange<8>(runs[i + (i & 2)], runs[i + (i & 2) + 2]);
    BITMILL_UNROLLED
    for (uint32_t i = 0; i < 8; i += 2) exchange<4>(runs[i], runs[i + 1]);
    return runs;
  }

  template <class Word, class Worker, class Patch, class ForParts>
  BITMILL_PORTABLE void by_columns(const Worker& worker, const Packed& weight, Patch& patch,
                                   const ForParts& for_parts) const {
    constexpr uint32_t kRows = Patch::kRows;
    const bitmill_matrix& words = fields.words;
    const bool is_vector = !Patch::kIsPair && words.row_stride == 1 && patch.first_row + kRows <= weight.n;
    std::array<int64_t, kRows> starts;
    BITMILL_VECTORISED
    for (uint32_t i = 0; i < kRows; ++i) starts[i] = patch.row_below(weight.n, i) * words.row_stride;

    patch.fill_columns([&](uint32_t col, uint32_t shift, auto& halves) {
      const uint32_t input = input_of(worker, weight, col), kept = unless_padding(input);
      for_parts(input & kept, [&](layouts::Part part) {
        part.mask &= kept;
        part.below += shift;
        const Word* from = static_cast<const Word*>(words.data) + part.word * words.col_stride;
        std::array<Word, kRows> column;
        if (is_vector) {
          column = load<decltype(column)>(worker, from + starts[0]);
        } else {
          BITMILL_UNROLLED
          for (uint32_t i = 0; i < kRows; ++i) column[i] = load<Word>(worker, from + starts[i]);
        }
        BITMILL_UNROLLED
        for (uint32_t i = 0; i < kRows; ++i) halves[i] |= part.of(column[i]);
      });
      return (lift & kept) << shift;
    });
  }

  template <class Worker, class Patch>
  BITMILL_PORTABLE void one_by_one(const Worker& worker, const Packed& weight, Patch& patch) const {
    patch.fill_rows(weight.n, [&](uint32_t row) {
      return strip_of<Patch::kRuns>(patch.col, kRunCols, weight.k, [&](uint32_t col) {
        return Run<Patch::kBits>::one_by_one([&](uint32_t i) -> uint32_t {
          const uint32_t input = input_of(worker, weight, col + i);
          return input == static_cast<uint32_t>(kPadding) ? 0 : fields.at(worker, row, input) + lift;
        });
      });
    });
  }

  // The last column stands in for any past it.
  template <class Worker>
  BITMILL_PORTABLE uint32_t input_of(const Worker& worker, const Packed& weight, uint32_t col) const {
    const uint32_t stored = std::min(col, weight.k - 1);
    return map == nullptr ? stored : load<uint32_t>(worker, map + stored);
  }
};

}  // namespace bitmill::packing
