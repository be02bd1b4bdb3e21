// The codes that one item moves from a source into a weight.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "format/packing/packed.hpp"
#include "format/packing/run.hpp"
#include "format/storage.hpp"

namespace bitmill::packing {

struct PatchShape {
  uint32_t rows, runs;
};

// A lane takes the least that fills whole words, so that it stays in registers.
constexpr PatchShape kLanePatch{.rows = 2, .runs = 1};
// A thread takes enough that a source decides little for each code, and has loops to vectorise in either direction.
constexpr PatchShape kThreadPatch{.rows = kPanelRows, .runs = 8};

// A mask that clears what a map's entry gives if that is padding. With no branch, loads need not wait for each other.
constexpr uint32_t unless_padding(uint32_t entry) { return entry == static_cast<uint32_t>(kPadding) ? 0 : ~0U; }

// It starts inside the weight, and may hold anything past that one's edges.
template <int kWidth, uint32_t kRowCount, uint32_t kRunCount>
struct Patch {
  static constexpr int kBits = kWidth;
  static constexpr uint32_t kRows = kRowCount, kRuns = kRunCount;
  static constexpr bool kIsPair = kRows == 2;
  static constexpr uint32_t kRowStep = kIsPair ? kLowerRow : 1;

  uint32_t first_row, col;
  std::array<Strip<kBits, kRuns>, kRows> strips{};

  // Takes read(row) for each row below `n`.
  template <class Read>
  BITMILL_PORTABLE void fill_rows(uint32_t n, const Read& read) {
    BITMILL_ROLLED
    for (uint32_t i = 0; i < kRows; ++i) {
      if constexpr (kIsPair) strips[0] = strips[1];  // registers have no index, so the rows move through them
      if (const uint32_t row = first_row + i * kRowStep; row < n) strips[kIsPair ? 1 : i] = read(row);
    }
  }

  // For a source in which a column lies at the same bits of every row, so that it need be found only once.
  // add(col, shift, halves) puts row i's code into halves[i] from that bit on, and returns what to add to every row's.
  template <class Add>
  BITMILL_PORTABLE void fill_columns(const Add& add) {
    constexpr uint32_t kPerHalf = 32 / kBits, kRunHalves = kRunCols / kPerHalf;
    BITMILL_VECTORISED
    for (uint32_t half = 0; half < kRuns * kRunHalves; ++half) {
      std::array<uint32_t, kRows> halves{};  // of a 64-bit word of each row
      uint32_t common = 0;
      BITMILL_VECTORISED
      for (uint32_t i = 0; i < kPerHalf; ++i) common += add(col + half * kPerHalf + i, i * kBits, halves);
      BITMILL_UNROLLED
      for (uint32_t i = 0; i < kRows; ++i) {
        strips[i][half / kRunHalves].words[half % kRunHalves / 2] |= uint64_t{halves[i] + common} << half % 2 * 32;
      }
    }
  }

  // Row i, or the last of `n` if that is earlier.
  [[nodiscard]] BITMILL_PORTABLE uint32_t row_below(uint32_t n, uint32_t i) const {
    return std::min(first_row + i * kRowStep, n - 1);
  }

  template <class Worker>
  BITMILL_PORTABLE void write(const Worker& worker, const Packed& weight) const {
    BITMILL_VECTORISED
    for (uint32_t pair = 0; pair < kRows / 2; ++pair) {
      const uint32_t upper = upper_row(0, pair);
      weight.write_strips(worker, first_row + upper, col, strips[upper], strips[upper + kLowerRow / kRowStep]);
    }
  }
};

}  // namespace bitmill::packing
