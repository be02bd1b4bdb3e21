// An SM takes thousands of cycles to write an output tile, during which its tensor cores would idle. So where shared
// memory has room, the warps that multiply leave the tile in an epilogue buffer, and a spare warp stores it while they
// go on. Nothing follows a block's last output tile, so they store that one themselves.
#pragma once

#include <algorithm>
#include <cstddef>

#include "device/pipeline/output.cuh"

namespace bitmill::kernels {

// Each warp has its own, and calls every function together.
template <class C>
class EpilogueBuffer {
 public:
  BITMILL_DEVICE EpilogueBuffer(const PipelineWork& work, const PipelinePlace& place) : work_(work), place_(place) {}

  // Call this before the block's first barrier.
  static BITMILL_DEVICE void set_up(const PipelinePlace& place) {
    if (!place.loads || place.warp != 0 || !ptx::elect_one()) return;
    ptx::mbarrier_init(place.barriers + kBufferEmptyBarrier, kWarpLanes);
  }

  [[nodiscard]] BITMILL_DEVICE bool takes(const OutputTile& tile) const {
    return work_.buffer_pitch != 0 && !tile.is_last;
  }

  template <class Value>
  BITMILL_DEVICE void fill(const TileOutput<typename C::Number, C::kSwapAb>& output, const Value& value) {
    const uint32_t row_step = C::kSwapAb ? work_.buffer_pitch : sizeof(uint16_t);
    const uint32_t token_step = C::kSwapAb ? sizeof(uint16_t) : work_.buffer_pitch;
    const Shared mine = start() + place_.warp * kTileRows * row_step + fragment_row(place_.lane) * work_.buffer_pitch +
                        place_.lane / 8 % 2 * kVectorBytes;
    if (turn_ != 0) ptx::mbarrier_wait(empty(), (turn_ - 1) % 2);
    output.template for_each_fragment<C::kTokens>(value, [&](const Fragment& fragment, uint32_t token) {
      stage_fragment<C::kSwapAb>(mine + token * token_step, fragment, work_.epilogue.f16);
    });
    end_turn(full());
  }

  // The spare warp's whole life.
  BITMILL_DEVICE void keep_storing() {
    if (work_.buffer_pitch == 0) return;
    ptx::wait_for_previous_kernel();
    for_each_output_tile(work_, [&](const OutputTile& tile) {
      if (tile.is_last) return;
      ptx::mbarrier_wait(full(), turn_ % 2);
      store(tile);
      end_turn(empty());
    });
  }

 private:
  static constexpr uint32_t kLineLanes = kSharedLine / kVectorBytes, kLines = kWarpLanes / kLineLanes;

  [[nodiscard]] BITMILL_DEVICE Shared start() const {
    return place_.barriers + kPipelineBarrierBytes + work_.rows / kTileRows * kFragmentOutputBytes;
  }
  // With split-K a block has one output tile and no buffer, so the two can share an mbarrier.
  [[nodiscard]] BITMILL_DEVICE Shared full() const { return place_.barriers + kInboxBarrier; }
  [[nodiscard]] BITMILL_DEVICE Shared empty() const { return place_.barriers + kBufferEmptyBarrier; }

  BITMILL_DEVICE void end_turn(Shared barrier) {
    ptx::mbarrier_arrive(barrier);
    ++turn_;
  }

  // Eight lanes take one line of a row of y, which is all whole vectors.
  BITMILL_DEVICE void store(const OutputTile& tile) const {
    const uint32_t tile_rows = std::min(tile.row + work_.rows, std::max(work_.n, tile.row)) - tile.row;
    const uint32_t rows = C::kSwapAb ? tile_rows : tile.tokens, cols = C::kSwapAb ? tile.tokens : tile_rows;
    const uint32_t first_row = C::kSwapAb ? tile.row : tile.token, first_col = C::kSwapAb ? tile.token : tile.row;
    const uint32_t row = place_.lane / kLineLanes;
    BITMILL_NO_UNROLL
    for (uint32_t col = place_.lane % kLineLanes * kVectorCols; col < cols; col += kLineLanes * kVectorCols) {
      std::byte* to = work_.epilogue.y.at(first_row + row, 0) + (first_col + col) * sizeof(uint16_t);
      const Shared from = start() + row * work_.buffer_pitch + col * sizeof(uint16_t);
      store_column(to, from, start() + rows * work_.buffer_pitch);
    }
  }

  // Stores every few rows' vectors, down to `end`. This warp shares a scheduler with two that multiply, so its loop is
  // short.
  BITMILL_DEVICE void store_column(std::byte* to, Shared from, Shared end) const {
    const uint32_t from_step = kLines * work_.buffer_pitch;
    const int64_t to_step = kLines * work_.epilogue.y.row_bytes;
    BITMILL_NO_UNROLL
    for (; from + from_step < end; from += 2 * from_step, to += 2 * to_step) {
      Array<Array<uint32_t, 4>, 2> bits;
      ptx::load_shared_x4(bits[0], from);
      ptx::load_shared_x4(bits[1], from + from_step);
      ptx::store_global_x4(to, bits[0]);
      ptx::store_global_x4(to + to_step, bits[1]);
    }
    if (from >= end) return;
    Array<uint32_t, 4> last;
    ptx::load_shared_x4(last, from);
    ptx::store_global_x4(to, last);
  }

  const PipelineWork& work_;
  const PipelinePlace& place_;
  uint32_t turn_ = 0;
};

}  // namespace bitmill::kernels
