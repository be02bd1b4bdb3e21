// scaled_mm on the CPU. Each chunk's sums are scaled and added in FP64.
#include <algorithm>
#include <array>

#include "base/matrix.hpp"
#include "cpu/blocks.hpp"
#include "cpu/cpu.hpp"

namespace bitmill::cpu {
namespace {

static_assert(kChunkCols == kBlockSide && kBlockSide % kPanelRows == 0, "a chunk of a panel has one block scale");

using ChunkCodes = std::array<uint8_t, size_t{kPanelRows} * kChunkCols>;

// Points `chunk` at the codes from (row, col) on: in place, or at a copy padded with zeros if they are strided or
// few.
void find_codes(const bitmill_matrix& w, int64_t row, int64_t col, ChunkCodes& copy, UnpackedChunk& chunk) {
  const int64_t rows = std::min<int64_t>(kPanelRows, w.rows - row);
  const int64_t cols = std::min<int64_t>(kChunkCols, w.cols - col);
  const bool in_place = rows == kPanelRows && cols == kChunkCols && w.col_stride == 1;
  chunk.codes = in_place ? element<uint8_t>(w, row, col) : copy.data();
  chunk.row_stride = in_place ? w.row_stride : kChunkCols;
  if (in_place) return;
  copy.fill(0);
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < cols; ++j) copy[i * kChunkCols + j] = *element<uint8_t>(w, row + i, col + j);
  }
}

struct ScaledProduct : ScaledOperands {
  using Chunk = FloatChunk;

  [[nodiscard]] double convert(std::span<FloatChunk> values, const TokenBlock<Chunk>& block, int64_t token) const {
    for (size_t i = 0; i < values.size(); ++i) block.chunks[i * block.count + token] = values[i];
    return block_scales ? 1 : *element<float>(a_scales, block.first + token, 0);
  }

  void multiply(const TokenBlock<Chunk>& block, int64_t panel) const {
    const int64_t row = panel * kPanelRows;
    alignas(64) std::array<WideTotals, kBlockTokens> room;
    const std::span totals = std::span(room).first(block.count);
    std::ranges::fill(totals, WideTotals{});
    ChunkCodes copy;
    std::array<double, kBlockTokens> scales;
    scales.fill(1);
    for (int64_t index = 0; index < cdiv(a.cols, kChunkCols); ++index) {
      for (int64_t token = 0; block_scales && token < block.count; ++token) {
        scales[token] = double{*element<float>(a_scales, block.first + token, index)} *
                        *element<float>(w_scales, row / kBlockSide, index);
      }
      UnpackedChunk chunk{nullptr, 0, &block.chunks[index * block.count], scales.data(), totals};
      find_codes(w, row, index * kChunkCols, copy, chunk);
      (a.dtype == BITMILL_I8 ? chosen_kernels().multiply_unpacked_int8
                             : chosen_kernels().multiply_unpacked_e4m3)(chunk);
    }
    if (w_sums.data != nullptr) take_off_zero_points(block.first, row, totals);
    const PanelOutput output(y, bias, panel,
                             [&](int64_t its) { return block_scales ? 1 : *element<float>(w_scales, its, 0); });
    for (int64_t token = 0; token < block.count; ++token)
      output.store(block.first + token, totals[token], block.units[token]);
  }

  void take_off_zero_points(int64_t first_token, int64_t first_row, std::span<WideTotals> totals) const {
    for (int64_t token = 0; token < std::ssize(totals); ++token) {
      const double zero = a_zeros.data == nullptr ? 1 : *element<int32_t>(a_zeros, first_token + token, 0);
      for (int64_t row = first_row; row < std::min(first_row + kPanelRows, w.rows); ++row) {
        totals[token][row - first_row] -= zero * *element<int32_t>(w_sums, row, 0);
      }
    }
  }
};

}  // namespace

void scaled_mm(const ScaledOperands& operands) {
  multiply_by_blocks(ScaledProduct{operands}, operands.a, operands.y.cols);
}

}  // namespace bitmill::cpu
