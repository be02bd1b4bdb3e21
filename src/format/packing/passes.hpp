// The passes that write a weight's codes and scales, from any source.
//
// A source has grid(worker, weight, row, group), factor(worker, weight, row) and read(worker, weight, patch).
// Each reports to the worker what it cannot take, and is asked only about what lies inside the weight. The source also
// says how many lanes should share a grid, and whether its grids or its codes can have faults at all.
#pragma once

#include <algorithm>
#include <cstdint>

#include "format/packing/packed.hpp"
#include "format/packing/patch.hpp"
#include "format/packing/worker.hpp"

namespace bitmill::packing {

// An item is one group of a pair of rows. The first group's also writes their factors.
template <class Source>
struct WriteScales {
  Packed weight;
  Source source;

  [[nodiscard]] Extent extent() const {
    return {weight.panels, weight.padded_groups * kPanelPairs, source.grid_lanes(weight)};
  }

  template <class Worker>
  BITMILL_PORTABLE void operator()(Worker& worker, uint32_t panel, uint32_t item) const {
    const uint32_t first_row = upper_row(panel, item % kPanelPairs), group = item / kPanelPairs;
    Grid upper{}, lower{};
    BITMILL_ROLLED
    for (uint32_t row = first_row; row <= first_row + kLowerRow; row += kLowerRow) {
      // Padding repeats the work of the weight's edge, so that a warp stays together.
      const Grid grid = source.grid(worker, weight, std::min(row, weight.n - 1), std::min(group, weight.groups - 1));
      upper = lower;
      lower = row < weight.n && group < weight.groups ? grid : Grid{};
      if (group == 0 && worker.lane == 0 && weight.format.has_row_factors()) {
        weight.write_factor(worker, row, row < weight.n ? source.factor(worker, weight, row) : RowFactor{});
      }
    }
    if (worker.lane == 0) weight.write_grids(worker, first_row, group, upper, lower);
  }
};

// An item is a patch. Its panel's scales have been written, so a source may read them.
template <class Source, uint32_t kRows = kLanePatch.rows, uint32_t kRuns = kLanePatch.runs>
struct WriteCodes {
  Packed weight;
  Source source;

  [[nodiscard]] Extent extent() const { return {weight.panels, cdiv(weight.padded_k, kCols) * kDown}; }

  template <class Worker>
  BITMILL_PORTABLE void operator()(Worker& worker, uint32_t panel, uint32_t item) const {
    const uint32_t first_row = upper_row(panel, item / kAcross % kDown);
    const uint32_t col = (item / (kAcross * kDown) * kAcross + item % kAcross) * kCols;
    with_bits(weight.bits, [&](auto bits) {
      Patch<decltype(bits)::value, kRows, kRuns> patch{first_row, col};
      if (first_row < weight.n && col < weight.k) source.read(worker, weight, patch);
      patch.write(worker, weight);
    });
  }

 private:
  static constexpr uint32_t kCols = kRuns * kRunCols, kDown = kPanelRows / kRows;
  // A warp takes four runs of eight pairs. It then writes whole slabs, and reads whole sectors of the source whether
  // that lies by rows or by columns.
  static constexpr uint32_t kAcross = kRuns == 1 ? 4 : 1;
};

}  // namespace bitmill::packing
