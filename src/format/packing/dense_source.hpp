// Dense values as a source: F16, BF16 or F32 [N, K].
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "format/packing/rounding.hpp"
#include "format/packing/worker.hpp"

namespace bitmill::packing {

// As load_strip.
template <size_t kRuns, class Worker>
BITMILL_PORTABLE std::array<RunValues, kRuns> load_values(const Worker& worker, const bitmill_matrix& dense,
                                                          uint32_t row, uint32_t col, uint32_t end) {
  constexpr uint32_t kCols = kRuns * kRunCols;
  using Values = std::array<RunValues, kRuns>;
  if (dense.dtype == BITMILL_F32)
    return std::bit_cast<Values>(load_strip<32, uint32_t, kRuns>(worker, dense, row, col, end));
  const auto bits =
      std::bit_cast<std::array<uint16_t, kCols>>(load_strip<16, uint16_t, kRuns>(worker, dense, row, col, end));
  std::array<float, kCols> values;
  if (dense.dtype == BITMILL_F16) {
    BITMILL_VECTORISED
    for (uint32_t i = 0; i < kCols; ++i) values[i] = from_f16(bits[i]);
  } else {
    BITMILL_VECTORISED
    for (uint32_t i = 0; i < kCols; ++i) values[i] = from_bf16(bits[i]);
  }
  return std::bit_cast<Values>(values);
}

// Compares floats as integers of their own width, which keeps a NaN at one end, and which the compiler may vectorise.
class Extremes {
 public:
  // Adds the run that load_run would give.
  template <class Worker>
  BITMILL_PORTABLE void add(const Worker& worker, const bitmill_matrix& dense, uint32_t row, uint32_t col,
                            uint32_t end) {
    if (dense.dtype == BITMILL_F32) return add<int32_t>(load_run<32, uint32_t>(worker, dense, row, col, end));
    add<int16_t>(load_run<16, uint16_t>(worker, dense, row, col, end));
  }

  // Of all that the worker's team has added, which had this type.
  template <class Worker>
  [[nodiscard]] BITMILL_PORTABLE Range range(const Worker& worker, bitmill_dtype dtype) const {
    return {value_of(-worker.largest(-int64_t{low_}), dtype), value_of(worker.largest(high_), dtype)};
  }

 private:
  // From a float's bits to its key, or back.
  template <class Key>
  static constexpr Key reorder(Key bits) {
    return static_cast<Key>(bits ^ (bits >> std::numeric_limits<Key>::digits & std::numeric_limits<Key>::max()));
  }

  BITMILL_PORTABLE static float value_of(int64_t key, bitmill_dtype dtype) {
    if (dtype == BITMILL_F32) return std::bit_cast<float>(reorder(static_cast<int32_t>(key)));
    const auto bits = static_cast<uint16_t>(reorder(static_cast<int16_t>(key)));
    return dtype == BITMILL_F16 ? from_f16(bits) : from_bf16(bits);
  }

  template <class Key>
  BITMILL_PORTABLE void add(const Run<8 * sizeof(Key)>& run) {
    const auto bits = std::bit_cast<std::array<Key, kRunCols>>(run);
    Key low = std::numeric_limits<Key>::max(), high = std::numeric_limits<Key>::min();
    BITMILL_VECTORISED
    for (uint32_t i = 0; i < kRunCols; ++i) {
      const Key key = reorder(bits[i]);
      low = std::min(low, key);
      high = std::max(high, key);
    }
    low_ = std::min<int32_t>(low_, low);
    high_ = std::max<int32_t>(high_, high);
  }

  int32_t low_ = std::numeric_limits<int32_t>::max(), high_ = std::numeric_limits<int32_t>::min();
};

BITMILL_PORTABLE bool is_finite(Range range) { return std::isfinite(range.low) && std::isfinite(range.high); }

// An item finds the largest magnitude in a block of 128 by 128, which is infinity if a value is not finite.
struct FindMagnitudes {
  bitmill_matrix values;
  bitmill_matrix out;  // F32 and row-major

  [[nodiscard]] Extent extent() const { return {static_cast<uint32_t>(out.rows), static_cast<uint32_t>(out.cols), 32}; }

  template <class Worker>
  BITMILL_PORTABLE void operator()(Worker& worker, uint32_t band, uint32_t item) const {
    constexpr uint32_t kSide = kBlockSide, kAcross = kSide / kRunCols;
    const auto rows = std::min(uint32_t{kSide}, static_cast<uint32_t>(values.rows) - band * kSide);
    const auto end = static_cast<uint32_t>(values.cols);
    Extremes extremes;
    for (uint32_t run = worker.lane; run < rows * kAcross; run += worker.lanes) {
      const uint32_t col = item * kSide + run % kAcross * kRunCols;
      if (col < end) extremes.add(worker, values, band * kSide + run / kAcross, col, end);
    }
    const Range range = extremes.range(worker, values.dtype);
    float* to = static_cast<float*>(out.data) + band * out.cols + item;
    if (worker.lane == 0) worker.store(to, is_finite(range) ? static_cast<float>(range.magnitude()) : HUGE_VALF);
  }
};

struct DenseSource {
  bitmill_matrix dense;
  // For scales that span rows: the largest magnitude of each block, or of the whole tensor.
  bitmill_matrix magnitudes{};

  static uint32_t grid_lanes(const Packed& weight) {
    return weight.format.sharing == Sharing::row ? lanes_for(weight.group / kRunCols) : 1;
  }
  static bool checks_grids(const Packed& /*weight*/) { return true; }
  static bool checks_codes(const Packed& /*weight*/) { return false; }

  template <class Worker>
  BITMILL_PORTABLE Grid grid(Worker& worker, const Packed& weight, uint32_t row, uint32_t group) const {
    const Range range = range_of(worker, weight, row, group);
    const float multiplier = factor(worker, weight, row).multiplier;
    if (!is_finite(range) || !std::isfinite(multiplier)) {
      worker.report({row, Flaw::dense_not_finite, group});
      return {};
    }
    const Grid chosen = choose_grid(weight, range, multiplier);
    if (std::isfinite(chosen.scale)) return chosen;
    worker.report({row, Flaw::scale_overflows, group, range.magnitude()});
    return {};
  }

  template <class Worker>
  BITMILL_PORTABLE RowFactor factor(Worker& worker, const Packed& weight, uint32_t /*row*/) const {
    const float multiplier =
        weight.format.has_row_factors() ? nvfp4_multiplier(load<float>(worker, magnitudes.data)) : 1;
    return {.multiplier = multiplier, .divisor = 0};
  }

  template <class Worker, class Patch>
  BITMILL_PORTABLE void read(Worker& worker, const Packed& weight, Patch& patch) const {
    patch.fill_rows(weight.n,
                    [&](uint32_t row) { return strip<Patch::kBits, Patch::kRuns>(worker, weight, row, patch.col); });
  }

 private:
  template <int kBits, size_t kRuns, class Worker>
  BITMILL_PORTABLE Strip<kBits, kRuns> strip(Worker& worker, const Packed& weight, uint32_t row, uint32_t col) const {
    const auto values = load_values<kRuns>(worker, dense, row, col, weight.k);
    const float multiplier = weight.read_factor(worker, row).multiplier;
    const uint32_t cols = std::min(uint32_t{kRuns * kRunCols}, weight.k - col);
    Strip<kBits, kRuns> runs;
    BITMILL_ROLLED
    for (uint32_t group = col / weight.group, first = 0; first < cols; ++group) {
      // A dense weight has one group. Saying so spares a kernel the registers for a loop.
      const uint32_t end = kBits == 16 ? cols : std::min((group + 1) * weight.group - col, cols);
      // A group rounds whole runs. It then gives back the part of its first that belongs to the group before.
      const uint32_t first_run = kRuns == 1 ? 0 : first / kRunCols, end_run = kRuns == 1 ? 1 : cdiv(end, kRunCols);
      const Grid grid = weight.read_grid(worker, row, group);
      Run<kBits> earlier = runs[first_run];
      if (grid.scale == 0 || weight.is_cleared(grid)) {
        Run<kBits> zeros;
        zeros.flip(static_cast<uint32_t>(grid.zero));
        for (uint32_t i = first_run; i < end_run; ++i) runs[i] = zeros;
      } else {
        with_rounding<kBits>(weight.format, grid, multiplier, [&](const auto& round) {
          for (uint32_t i = first_run; i < end_run; ++i) runs[i] = round_each<kBits>(values[i], round);
        });
      }
      if (first % kRunCols != 0) {
        earlier.replace_from(first % kRunCols, runs[first_run]);
        runs[first_run] = earlier;
      }
      first = end;
    }
    return runs;
  }

  template <class Worker>
  BITMILL_PORTABLE Range range_of(Worker& worker, const Packed& weight, uint32_t row, uint32_t group) const {
    if (weight.format.sharing != Sharing::row) {
      return {0,
              load<float>(worker, magnitudes, weight.format.sharing == Sharing::block ? row / kBlockSide : 0, group)};
    }
    const uint32_t first = group * weight.group, end = std::min(first + weight.group, weight.k);
    Extremes extremes;
    for (uint32_t col = first + worker.lane * kRunCols; col < end; col += worker.lanes * kRunCols) {
      extremes.add(worker, dense, row, col, end);
    }
    return extremes.range(worker, dense.dtype);
  }
};

}  // namespace bitmill::packing
