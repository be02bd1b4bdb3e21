// What the CPU's vector kernels take. kernels.cpp compiles them for each instruction set.
//
// The unit of work is one panel of the weight times a block of tokens. A kernel sums x times (code - zero) over an
// interval of columns that share a scale, and adds the scaled sum to an FP32 total. The kernels for one token and for
// many add in the same order, so a token's bits do not depend on the others.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "format/layout.hpp"

namespace bitmill::cpu {

constexpr int kChunkCols = 128;  // of x and of the weight, which stay in the L1 cache together
constexpr int kPieceCols = 16;   // the shortest interval

// A byte of 4-bit codes has two rows that are eight apart, so a panel is 16 such pairs. Totals come as the upper rows
// of all the pairs, and then the lower rows.
constexpr int kRowPairs = kPanelRows / 2;
constexpr int place_of_row(int row) { return row % kTileRows / 8 * kRowPairs + row / kTileRows * 8 + row % 8; }

struct alignas(64) PanelTotals {
  std::array<float, kPanelRows> values;
};

// A chunk of one token. Columns past K are zero.
struct alignas(64) FloatChunk {
  std::array<float, kChunkCols> values;
};

// The same in INT8, with its columns in the order of packed_col(). The other arrays have an entry for each block.
struct alignas(32) IntegerChunk {
  std::array<int8_t, kChunkCols> codes;
  std::array<float, kChunkCols / kPieceCols> scales;
  std::array<float, kChunkCols / kPieceCols> sums;      // of the codes
  std::array<int32_t, kChunkCols / kPieceCols> starts;  // that times minus the weight's one zero point, if it has one
};

template <class Chunk>
struct PanelProduct {
  const Layout& layout;
  const std::byte* packed;
  int64_t panel;
  const Chunk* x;                 // [chunk][token]
  int64_t chunk_stride;           // of x
  std::span<PanelTotals> totals;  // one for each token. The kernel adds to them
  int block;                      // the columns for each of an integer x's scales
};

struct IntegerToken {
  std::span<const FloatChunk> values;
  int block;
  std::optional<float> scale;  // without one, each block gets its own
  int zero;                    // the weight's one zero point, or 0
  IntegerChunk* to;
  int64_t chunk_stride;
};

// scaled_mm's unit is one chunk of a panel of unpacked 8-bit rows, whose products are exact in FP32.
using WideTotals = std::array<double, kPanelRows>;
struct UnpackedChunk {
  const uint8_t* codes;  // kPanelRows rows of kChunkCols
  int64_t row_stride;
  const FloatChunk* x;
  const double* scales;
  std::span<WideTotals> totals;  // like x and the scales, one for each token
};

struct Kernels {
  const char* name;
  double (*multiply_floats)(const PanelProduct<FloatChunk>&);  // returns what 1 in the totals stands for
  void (*multiply_integers)(const PanelProduct<IntegerChunk>&);
  void (*quantize)(const IntegerToken&);
  void (*multiply_unpacked_e4m3)(const UnpackedChunk&);
  void (*multiply_unpacked_int8)(const UnpackedChunk&);
};

// The best that this processor has, unless BITMILL_CPU_KERNELS names others.
const Kernels& chosen_kernels();

}  // namespace bitmill::cpu
