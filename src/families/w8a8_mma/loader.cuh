// Brings one factor's share of a stage into shared memory. Eight threads copy a row, 16 bytes each.
#pragma once

#include <algorithm>

#include "families/w8a8_mma/config.cuh"

namespace bitmill::kernels {

// It loads `Count` rows, which start at row `StageRow` of a stage.
template <class C, uint32_t StageRow, uint32_t Count>
class RowLoader {
 public:
  BITMILL_DEVICE RowLoader(const Rows<const uint8_t>& rows, uint32_t first_row, uint32_t thread)
      : rows_(rows),
        from_(rows.data + (first_row + thread / kRowVectors) * rows.row_stride),
        col_(thread % kRowVectors * kVectorBytes),
        offset_(stage_offset<C>(StageRow + thread / kRowVectors, thread % kRowVectors)),
        passes_((std::min(rows.count - first_row, Count) + kPassRows - 1 - thread / kRowVectors) / kPassRows) {}

  // Rows past the matrix's end are never loaded, and stay zero from here on.
  BITMILL_DEVICE void clear_missing_rows(Shared stage) const {
    BITMILL_NO_UNROLL
    for (uint32_t pass = passes_; pass < kPasses; ++pass) ptx::store_shared_x4(place(stage, pass), {0, 0, 0, 0});
  }

  BITMILL_DEVICE void prefetch(uint32_t step) const {
    const uint32_t col = step * kStageCols + col_;
    if (col >= rows_.aligned_cols) return;
    BITMILL_NO_UNROLL
    for (uint32_t pass = 0; pass < passes_; ++pass) ptx::prefetch_l2(row(pass) + col);
  }

  BITMILL_DEVICE void load(Shared stage, uint32_t step, uint32_t k) const {
    const uint32_t col = step * kStageCols + col_;
    if (col >= rows_.aligned_cols) return gather(stage, col, k);
    const uint8_t* from = from_ + col;
    BITMILL_UNROLL
    for (uint32_t pass = 0; pass < kPasses; ++pass) {
      if (pass < passes_) ptx::copy_async(place(stage, pass), from);
      from += kPassRows * rows_.row_stride;
    }
  }

 private:
  static constexpr uint32_t kRowVectors = kStageCols / kVectorBytes;
  static constexpr uint32_t kPassRows = C::kTeamThreads / kRowVectors;
  static constexpr uint32_t kPasses = Count / kPassRows;

  [[nodiscard]] BITMILL_DEVICE const uint8_t* row(uint32_t pass) const {
    return from_ + pass * kPassRows * rows_.row_stride;
  }
  [[nodiscard]] BITMILL_DEVICE Shared place(Shared stage, uint32_t pass) const {
    return stage + offset_ + pass * kPassRows * kStageCols;
  }

  // What is strided, misaligned or past K goes byte by byte.
  BITMILL_DEVICE void gather(Shared stage, uint32_t col, uint32_t k) const {
    BITMILL_NO_UNROLL
    for (uint32_t pass = 0; pass < passes_; ++pass) {
      const uint8_t* from = row(pass) + col * rows_.col_stride;
      Array<uint32_t, 4> words = {};
      BITMILL_NO_UNROLL
      for (uint32_t first = col; first < col + kVectorBytes; first += 8) {  // sixteen loads at once would spill
        words[0] = words[2], words[1] = words[3], words[2] = words[3] = 0;
        BITMILL_UNROLL
        for (uint32_t i = 0; i < 8; ++i) {
          if (first + i < k) words[2 + i / 4] |= uint32_t{ptx::load_global(from)} << i % 4 * 8;
          from += rows_.col_stride;
        }
      }
      ptx::store_shared_x4(place(stage, pass), words);
    }
  }

  const Rows<const uint8_t>& rows_;
  const uint8_t* from_;
  uint32_t col_, offset_;
  uint32_t passes_;  // in which this thread's row exists
};

// The same for a packed weight, whose bytes keep their order. Panels past its edge repeat the last, and so does a tile
// past K, which meets zeros.
template <class C>
class PanelLoader {
 public:
  BITMILL_DEVICE PanelLoader(const W8a8MmaParams& p, uint32_t first_row, uint32_t thread)
      : p_(p), first_panel_(first_row / kPanelRows), thread_(thread) {}

  BITMILL_DEVICE void clear_missing_rows(Shared /*stage*/) const {}
  BITMILL_DEVICE void prefetch(uint32_t /*step*/) const {}

  BITMILL_DEVICE void load(Shared stage, uint32_t step, uint32_t /*k*/) const {
    constexpr uint32_t kTileBytes = panel_tile_bytes(Codes::int8), kPanelBytes = C::kWeights.panel_bytes();
    constexpr uint32_t kPassBytes = C::kTeamThreads * kVectorBytes, kScaleBytes = W8a8MmaSpec::kPanelScaleBytes;
    const WeightParams& weight = p_.weight;
    BITMILL_UNROLL
    for (uint32_t first = 0; first < kPanels * kPanelBytes; first += kPassBytes) {
      const uint32_t byte = first + thread_ * kVectorBytes;
      const uint32_t tile = std::min((step * kPanelBytes + byte % kPanelBytes) / kTileBytes, weight.k_tiles - 1);
      ptx::copy_async(
          stage + C::kRowsOffset + byte,
          weight.codes + (panel(byte / kPanelBytes) * weight.k_tiles + tile) * kTileBytes + byte % kTileBytes);
    }
    const uint32_t byte = thread_ * kVectorBytes;
    ptx::copy_async_if(byte < kPanels * kScaleBytes && byte % kScaleBytes < p_.bytes.scale_bytes,
                       stage + C::kScalesOffset + byte,
                       weight.scale_blocks + panel(byte / kScaleBytes) * weight.panel_scale_bytes +
                           weight.group_of(step * kStageCols) * weight.scale_block_bytes + byte % kScaleBytes);
  }

 private:
  static constexpr uint32_t kPanels = C::kRows / kPanelRows;

  [[nodiscard]] BITMILL_DEVICE size_t panel(uint32_t index) const {
    return std::min(first_panel_ + index, (p_.w.count - 1) / kPanelRows);
  }

  const W8a8MmaParams& p_;
  uint32_t first_panel_, thread_;
};

template <class C>
BITMILL_DEVICE auto weight_loader(const W8a8MmaParams& p, const ScaledPlace& place) {
  if constexpr (C::kPacked) {
    return PanelLoader<C>(p, place.row, place.thread);
  } else {
    return RowLoader<C, C::kTokens, C::kRows>(p.w, place.row, place.thread);
  }
}

}  // namespace bitmill::kernels
