// How the CPU's products cut x into blocks of tokens, and share the panels out among the threads.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "cpu/kernels.hpp"
#include "cpu/tasks.hpp"
#include "format/elements.hpp"

namespace bitmill::cpu {

constexpr int64_t kBlockTokens = 128;  // share one decoding of a panel

// Some consecutive tokens, as [chunk][token]. The kernels then read x from start to end.
template <class Chunk>
struct TokenBlock {
  int64_t first, count;
  Chunk* chunks;
  double* units;  // for each token: what 1 in its chunks stands for
};

// A row of x as floats, with zeros up to a whole chunk.
inline void load_token(const bitmill_matrix& x, int64_t token, std::span<FloatChunk> to) {
  to.back().values.fill(0);
  if (x.cols > 0) load_elements(x, token, 0, {to.front().values.data(), static_cast<size_t>(x.cols)});
}

// The threads take runs of neighbouring panels, whose bytes follow one another. There are a few for each thread, so
// that they end together, and none is so long that an interrupt must wait.
inline int64_t panels_per_task(int64_t count, int64_t products) {
  constexpr int64_t kTasksPerThread = 8, kMostProducts = int64_t{1} << 27;
  const int64_t even = cdiv(count, kTasksPerThread * thread_count());
  return std::max(std::min(even, kMostProducts / products), cdiv(kTaskProducts, products));
}

// The product's convert(values, block, i) writes token i of a block and returns its unit. Its multiply(block, panel)
// writes that part of y.
template <class Product>
void multiply_by_blocks(const Product& product, const bitmill_matrix& x, int64_t n) {
  using Chunk = Product::Chunk;
  const int64_t chunks = std::max<int64_t>(cdiv(x.cols, kChunkCols), 1), pitch = chunks * kChunkCols;
  const int64_t panels = cdiv(n, kPanelRows), slab = std::min(x.rows, cdiv(kSlabValues, pitch));
  const auto memory = std::make_unique_for_overwrite<Chunk[]>(slab * chunks);
  std::vector<double> units(slab);
  for (int64_t first = 0; first < x.rows; first += slab) {
    const int64_t count = std::min(slab, x.rows - first), tokens = cdiv(count, cdiv(count, kBlockTokens));
    const auto block_at = [&](int64_t index) {
      const int64_t start = index * tokens;
      return TokenBlock<Chunk>{first + start, std::min(tokens, count - start), &memory[start * chunks], &units[start]};
    };
    for_each_index(count, cdiv(kTaskValues, pitch), [&](int64_t token) {
      const auto values = std::make_unique_for_overwrite<FloatChunk[]>(chunks);
      load_token(x, first + token, {values.get(), static_cast<size_t>(chunks)});
      units[token] =
          product.convert({values.get(), static_cast<size_t>(chunks)}, block_at(token / tokens), token % tokens);
    });
    const int64_t tasks = cdiv(count, tokens) * panels;
    for_each_index(tasks, panels_per_task(tasks, tokens * kPanelRows * pitch),
                   [&](int64_t index) { product.multiply(block_at(index / panels), index % panels); });
  }
}

// Writes one panel's columns of y, with their bias.
class PanelOutput {
 public:
  // The bias may be null. factor(row) gives what multiplies a row's totals.
  template <class Factor>
  PanelOutput(const bitmill_matrix& y, const bitmill_matrix* bias, int64_t panel, const Factor& factor)
      : y_(y), first_(panel * kPanelRows), rows_(std::min<int64_t>(kPanelRows, y.cols - first_)) {
    for (size_t row = 0; row < rows_; ++row) factors_[row] = factor(first_ + row);
    if (bias != nullptr) load_elements(*bias, 0, first_, std::span(biases_).first(rows_));
  }

  void store(int64_t token, WideTotals& totals, double unit) const {
    for (int row = 0; row < kPanelRows; ++row) totals[row] = totals[row] * unit * factors_[row] + biases_[row];
    store_elements(y_, token, first_, std::span(totals).first(rows_));
  }

 private:
  const bitmill_matrix& y_;
  int64_t first_;
  size_t rows_;
  std::array<float, kPanelRows> factors_{}, biases_{};
};

}  // namespace bitmill::cpu
