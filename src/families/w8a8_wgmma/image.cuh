// An SM takes thousands of cycles to write a part of y, during which its tensor cores would idle. So where shared
// memory has room, the warps that multiply leave an image of the part there, and a spare warp stores it while they
// go on. Nothing follows a block's last part, so they store that one themselves.
#pragma once

#include "device/pipeline/output.cuh"

namespace bitmill::kernels {

// Each warp has its own, and calls every function together.
template <class C>
class Image {
 public:
  BITMILL_DEVICE Image(const TileWork& work, const TilePlace& place) : work_(work), place_(place) {}

  // Before the block's first barrier.
  static BITMILL_DEVICE void set_up(const TilePlace& place) {
    if (!place.loads || place.warp != 0 || !ptx::elect_one()) return;
    ptx::mbarrier_init(place.barriers + kImageEmptyBarrier, kWarpLanes);
  }

  [[nodiscard]] BITMILL_DEVICE bool takes(const Part& part) const { return work_.image_pitch != 0 && !part.is_last; }

  template <class Value>
  BITMILL_DEVICE void draw(const TileOutput<typename C::Number, C::kTurned>& output, const Value& value) {
    const uint32_t row_step = C::kTurned ? work_.image_pitch : sizeof(uint16_t);
    const uint32_t token_step = C::kTurned ? sizeof(uint16_t) : work_.image_pitch;
    const Shared mine = start() + place_.warp * kTileRows * row_step + patch_row(place_.lane) * work_.image_pitch +
                        place_.lane / 8 % 2 * kVectorBytes;
    if (turn_ != 0) ptx::mbarrier_wait(empty(), (turn_ - 1) % 2);
    output.template for_each_patch<C::kTokens>(value, [&](const Patch& patch, uint32_t token) {
      stage_patch<typename C::Number, C::kTurned>(mine + token * token_step, patch);
    });
    end_turn(full());
  }

  // The spare warp's whole life.
  BITMILL_DEVICE void keep_storing() {
    if (work_.image_pitch == 0) return;
    ptx::wait_for_previous_kernel();
    for_each_part(work_, [&](const Part& part) {
      if (part.is_last) return;
      ptx::mbarrier_wait(full(), turn_ % 2);
      store(part);
      end_turn(empty());
    });
  }

 private:
  static constexpr uint32_t kLineLanes = kSharedLine / kVectorBytes, kLines = kWarpLanes / kLineLanes;

  [[nodiscard]] BITMILL_DEVICE Shared start() const {
    return place_.barriers + kTileBarrierBytes + work_.rows / kTileRows * kPatchOutputBytes;
  }
  // Blocks that share K have one part each, and so no image.
  [[nodiscard]] BITMILL_DEVICE Shared full() const { return place_.barriers + kInboxBarrier; }
  [[nodiscard]] BITMILL_DEVICE Shared empty() const { return place_.barriers + kImageEmptyBarrier; }

  BITMILL_DEVICE void end_turn(Shared barrier) {
    ptx::mbarrier_arrive(barrier);
    ++turn_;
  }

  // Eight lanes take one line of a row of y, which is all whole vectors.
  BITMILL_DEVICE void store(const Part& part) const {
    const uint32_t part_rows = std::min(part.row + work_.rows, std::max(work_.n, part.row)) - part.row;
    const uint32_t rows = C::kTurned ? part_rows : part.tokens, cols = C::kTurned ? part.tokens : part_rows;
    const uint32_t first_row = C::kTurned ? part.row : part.token, first_col = C::kTurned ? part.token : part.row;
    const uint32_t row = place_.lane / kLineLanes;
    BITMILL_NO_UNROLL
    for (uint32_t col = place_.lane % kLineLanes * kVectorCols; col < cols; col += kLineLanes * kVectorCols) {
      std::byte* to = work_.y + (first_row + row) * work_.y_row_bytes + (first_col + col) * sizeof(uint16_t);
      const Shared from = start() + row * work_.image_pitch + col * sizeof(uint16_t);
      store_column(to, from, start() + rows * work_.image_pitch);
    }
  }

  // Every few rows' vectors, down to `end`. This warp shares a scheduler with two that multiply, so its loop is short.
  BITMILL_DEVICE void store_column(std::byte* to, Shared from, Shared end) const {
    const uint32_t from_step = kLines * work_.image_pitch;
    const int64_t to_step = kLines * work_.y_row_bytes;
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

  const TileWork& work_;
  const TilePlace& place_;
  uint32_t turn_ = 0;
};

}  // namespace bitmill::kernels
