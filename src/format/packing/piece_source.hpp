// Rectangles of other weights as a source.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "format/packing/packed.hpp"
#include "format/packing/patch.hpp"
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
    if constexpr (!Patch::kIsPair) {  // two rows would not repay the registers
      if (count == 1 && !is_in_step(*pieces, 0)) return gather_columns(worker, weight, patch);
    }
    const uint32_t cols = std::min(kRuns * kRunCols, weight.k - patch.col);
    patch.fill_rows(weight.n, [&](uint32_t row) {
      const Spot first = find(row, patch.col);
      const PlacedPiece& piece = *first.piece;
      const uint32_t place = piece.first_col + first.input;
      if (is_in_step(piece, first.input) && first.input + cols <= piece.cols) {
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

  // Whether the piece's runs from this input on are whole runs of the result.
  [[nodiscard]] BITMILL_PORTABLE bool is_in_step(const PlacedPiece& piece, uint32_t input) const {
    return map == nullptr && piece.places == nullptr && (piece.first_col + input) % kRunCols == 0;
  }

  // For a single piece.
  template <class Worker, class Patch>
  BITMILL_PORTABLE void gather_columns(const Worker& worker, const Packed& weight, Patch& patch) const {
    constexpr int kBits = Patch::kBits;
    const PlacedPiece piece = *pieces;
    std::array<Packed::Place, Patch::kRows> rows;
    for (uint32_t i = 0; i < Patch::kRows; ++i) {
      rows[i] = piece.weight.row_place<kBits>(piece.first_row + patch.row_below(weight.n, i) * piece.row_step);
    }
    patch.fill_columns([&](uint32_t col, uint32_t shift, auto& halves) {
      const uint32_t input = input_of(worker, std::min(col, weight.k - 1)), kept = unless_padding(input);
      const Packed::Place place = Packed::col_place<kBits>(place_of(worker, piece, input & kept));
      for (uint32_t i = 0; i < Patch::kRows; ++i) {
        halves[i] |= (piece.weight.read_code<kBits>(worker, rows[i], place) & kept) << shift;
      }
      return 0U;
    });
  }

  // `first` is some spot of the row, which lies in one piece unless the join is along K.
  template <int kBits, class Worker>
  BITMILL_PORTABLE Run<kBits> gather(const Worker& worker, const Packed& weight, uint32_t row, uint32_t col,
                                     Spot first) const {
    return Run<kBits>::one_by_one([&](uint32_t i) -> uint32_t {
      const uint32_t input = input_of(worker, std::min(col + i, weight.k - 1));
      if (input == static_cast<uint32_t>(kPadding)) return 0;
      const Spot spot = axis == Axis::k ? find(row, input) : Spot{first.piece, first.row, input};
      const Packed& from = spot.piece->weight;
      return from.read_code<kBits>(worker, from.row_place<kBits>(spot.row),
                                   Packed::col_place<kBits>(place_of(worker, *spot.piece, spot.input)));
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
