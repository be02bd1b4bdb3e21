// Rectangles of other weights as a source.
#pragma once

#include <algorithm>
#include <cstdint>

#include "format/packing/packed.hpp"
#include "format/packing/worker.hpp"
#include "format/pieces.hpp"

namespace bitmill::packing {

struct PlacedPiece {
  Packed weight;
  const int32_t* places;  // the stored column of each of its inputs, or null if they follow `first_col`
  uint32_t first_row, row_step, first_col, cols;
  uint32_t start;  // the result's first row that it gives, or along K the first input
};

struct PieceSource {
  const PlacedPiece* pieces;  // read like the rest of the argument, which could not hold any number of them
  uint32_t count;
  Axis axis;
  const int32_t* map;  // the result's, or null if that is not gathered

  static uint32_t grid_lanes(const Packed& /*weight*/) { return 1; }
  [[nodiscard]] bool checks_grids(const Packed& weight) const {
    return axis == Axis::k && weight.format.has_row_factors();
  }
  static bool checks_codes(const Packed& /*weight*/) { return false; }

  // A group's first column is never padding.
  template <class Worker>
  BITMILL_PORTABLE Grid grid(Worker& worker, const Packed& weight, uint32_t row, uint32_t group) const {
    const Spot spot = find(row, input_of(worker, group * weight.group));
    const Packed& from = spot.piece->weight;
    return from.read_grid(worker, spot.row, place_of(worker, *spot.piece, spot.input) / from.group);
  }

  template <class Worker>
  BITMILL_PORTABLE RowFactor factor(Worker& worker, const Packed& /*weight*/, uint32_t row) const {
    const Spot spot = find(row, 0);
    const RowFactor first = spot.piece->weight.read_factor(worker, spot.row);
    for (uint32_t index = 1; axis == Axis::k && index < count; ++index) {
      const PlacedPiece& piece = pieces[index];
      const RowFactor other = piece.weight.read_factor(worker, piece.first_row + row * piece.row_step);
      if (other != first) worker.report({row, Flaw::factors_differ, index});
    }
    return first;
  }

  template <class Worker, class Patch>
  BITMILL_PORTABLE void read(Worker& worker, const Packed& weight, Patch& patch) const {
    constexpr int kBits = Patch::kBits;
    constexpr uint32_t kRuns = Patch::kRuns;
    const uint32_t cols = std::min(kRuns * kRunCols, weight.k - patch.col);
    patch.fill_rows(weight.n, [&](uint32_t row) {
      const Spot first = find(row, patch.col);
      const PlacedPiece& piece = *first.piece;
      const uint32_t place = piece.first_col + first.input;
      if (map == nullptr && piece.places == nullptr && place % kRunCols == 0 && first.input + cols <= piece.cols) {
        return strip_of<kRuns>(place, kRunCols, place + cols, [&](uint32_t col) {
          return piece.weight.template read_run<kBits>(worker, first.row, col);
        });
      }
      return strip_of<kRuns>(patch.col, kRunCols, weight.k, [&](uint32_t col) {
        return this->template gather<kBits>(worker, weight, row, col, first);
      });
    });
  }

 private:
  // A row of a piece's weight, and one of the piece's inputs.
  struct Spot {
    const PlacedPiece* piece;
    uint32_t row, input;
  };

  // `first` is some spot of the row, which lies in one piece unless the join is along K.
  template <int kBits, class Worker>
  BITMILL_PORTABLE Run<kBits> gather(const Worker& worker, const Packed& weight, uint32_t row, uint32_t col,
                                     Spot first) const {
    return Run<kBits>::one_by_one([&](uint32_t i) -> uint32_t {
      const uint32_t input = input_of(worker, std::min(col + i, weight.k - 1));
      if (input == static_cast<uint32_t>(kPadding)) return 0;
      const Spot spot = axis == Axis::k ? find(row, input) : Spot{first.piece, first.row, input};
      return spot.piece->weight.template read_code<kBits>(worker, spot.row, place_of(worker, *spot.piece, spot.input));
    });
  }

  // The last piece that starts no later.
  [[nodiscard]] BITMILL_PORTABLE const PlacedPiece* piece_at(uint32_t position) const {
    const PlacedPiece* piece = pieces;
    for (uint32_t left = count; left > 1; left -= left / 2) {
      if (piece[left / 2].start <= position) piece += left / 2;
    }
    return piece;
  }

  [[nodiscard]] BITMILL_PORTABLE Spot find(uint32_t row, uint32_t input) const {
    const PlacedPiece* piece =
        axis == Axis::alternating ? pieces + row % count : piece_at(axis == Axis::n ? row : input);
    if (axis == Axis::alternating) row /= count;
    if (axis == Axis::n) row -= piece->start;
    return {piece, piece->first_row + row * piece->row_step, axis == Axis::k ? input - piece->start : input};
  }

  template <class Worker>
  BITMILL_PORTABLE uint32_t input_of(const Worker& worker, uint32_t col) const {
    return map == nullptr ? col : load<uint32_t>(worker, map + col);
  }

  template <class Worker>
  BITMILL_PORTABLE static uint32_t place_of(const Worker& worker, const PlacedPiece& piece, uint32_t input) {
    return piece.places == nullptr ? piece.first_col + input : load<uint32_t>(worker, piece.places + input);
  }
};

}  // namespace bitmill::packing
