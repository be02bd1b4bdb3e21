// A row-major matrix in host memory.
#pragma once

#include <cstdint>
#include <vector>

namespace bitmill::tests {

template <class T>
struct Grid {
  int64_t rows = 0, cols = 0;
  std::vector<T> cells;

  Grid() = default;
  Grid(int64_t rows, int64_t cols, T value = {}) : rows(rows), cols(cols), cells(rows * cols, value) {}

  T& operator()(int64_t row, int64_t col) { return cells[row * cols + col]; }
  const T& operator()(int64_t row, int64_t col) const { return cells[row * cols + col]; }
  [[nodiscard]] bool empty() const { return cells.empty(); }
};

using Values = Grid<double>;

template <class T = double, class Cell>
Grid<T> make_grid(int64_t rows, int64_t cols, const Cell& cell) {
  Grid<T> grid(rows, cols);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t col = 0; col < cols; ++col) grid(row, col) = static_cast<T>(cell(row, col));
  }
  return grid;
}

template <class T>
Grid<T> row_range(const Grid<T>& grid, int64_t first, int64_t count) {
  return make_grid<T>(count, grid.cols, [&](int64_t row, int64_t col) { return grid(first + row, col); });
}

}  // namespace bitmill::tests
