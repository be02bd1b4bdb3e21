// From a warp's finished sums to y, a patch at a time.
//
// Where a cluster shares K, its blocks take turns to own a warp's patches. Every block sends its sums into the
// owner's ring, and the warp of the same number there adds them in the order of the ranks.
#pragma once

#include "kernels/tile/place.cuh"

namespace bitmill::kernels {

// Stores the vector at `staged`, which starts at column `y_col` of a row of y that has `y_cols`.
BITMILL_DEVICE void store_vector(const TileWork& work, std::byte* to, Shared staged, uint32_t y_col, uint32_t y_cols) {
  if (y_col < work.vector_cols) {
    Array<uint32_t, 4> bits;
    ptx::load_shared_x4(bits, staged);
    ptx::store_global_x4(to, bits);
    return;
  }
  BITMILL_NO_UNROLL
  for (uint32_t i = 0; i < kVectorCols && y_col + i < y_cols; ++i, to += work.y_col_bytes) {
    const auto value = static_cast<uint16_t>(ptx::load_shared<uint16_t>(staged + i * sizeof(uint16_t)));
    ptx::store_global(reinterpret_cast<uint16_t*>(to), value);
  }
}

// Narrows a warp's patch into shared memory. A lane names where vector lane / 8 % 2 of row patch_row(lane) of y goes.
constexpr uint32_t patch_row(uint32_t lane) { return lane / 16 * 8 + lane % 8; }
template <class Number, bool Turned>
BITMILL_DEVICE void stage_patch(Shared to, const Array<float, 8>& patch) {
  Array<uint32_t, 4> bits;
  BITMILL_UNROLL
  for (int i = 0; i < 4; ++i) bits[i] = ptx::narrow_pair<Number>(patch[2 * i], patch[2 * i + 1]);
  if constexpr (Turned) {
    ptx::store_matrices_x4(to, {bits[0], bits[2], bits[1], bits[3]});
  } else {
    ptx::store_matrices_x4_transposed(to, bits);
  }
}

// All the block's multiplying warps make one for each part, after the wait for the previous kernel.
// A `Turned` kernel computes the transpose of y, and adds the bias itself.
template <class Number, bool Turned>
class TileOutput {
 public:
  BITMILL_DEVICE TileOutput(const TileWork& work, const TilePlace& place, const Part& part)
      : work_(work), place_(place), part_(part) {
    if constexpr (!Turned) read_biases();
  }

  // Calls visit(patch, token) for each patch that has tokens. Its element for sum i is value(i, bias).
  template <int Tokens, class Value, class Visit>
  BITMILL_DEVICE void for_each_patch(const Value& value, const Visit& visit) const {
    const Array<float, 2> biases = {ptx::widen<Number>(biases_[0]), ptx::widen<Number>(biases_[1])};
    BITMILL_UNROLL
    for (uint32_t token = 0; token < Tokens; token += kPatchTokens) {
      if (token >= part_.tokens) break;
      Patch patch;
      BITMILL_UNROLL
      for (int i = 0; i < 8; ++i) patch[i] = value(token / 2 + i, biases[i / 2 % 2]);
      visit(patch, token);
    }
  }

  // Stores those.
  template <int Tokens, class Value>
  BITMILL_DEVICE void finish(const Value& value) const {
    const Target target = find_target();
    if (work_.split.blocks == 1) {
      for_each_patch<Tokens>(value, [&](const Patch& patch, uint32_t token) { store(target, patch, token); });
      return;
    }
    const uint32_t owned = expect_patches();
    ptx::cluster_arrive_relaxed();  // this block's ring is free, and its mbarrier is ready
    ptx::cluster_wait();
    uint32_t owner = first_owner();
    Shared to = inbox() + place_.rank * kPatchSumBytes;
    for_each_patch<Tokens>(value, [&](const Patch& patch, uint32_t /*token*/) {
      send(patch, owner, to);
      if (++owner == work_.split.blocks) owner = 0;
      if (owner == first_owner()) to += work_.split.blocks * kPatchSumBytes;
    });
    add_and_store(target, owned);
  }

 private:
  using Patch = Array<float, 8>;
  using Bits = Array<uint32_t, 4>;

  // A lane stores 8 of a patch's elements that are neighbours in y.
  struct Target {
    Shared staged;
    uint32_t y_row, y_col;  // in the first patch
    std::byte* y;           // for the first patch
  };

  // Early, because at the end nothing would hide the time.
  BITMILL_DEVICE void read_biases() {
    if (work_.bias == nullptr || place_.rank != 0) return;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      const uint32_t row = std::min(first_row() + place_.lane / 4 + 8 * i, work_.n - 1);
      biases_[i] = ptx::load_global(work_.bias + row * work_.bias_stride);
    }
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t first_row() const { return part_.row + place_.warp * kTileRows; }
  [[nodiscard]] BITMILL_DEVICE Shared staging() const {
    return place_.barriers + kTileBarrierBytes + place_.warp * kPatchOutputBytes;
  }

  // Of y's rows, 4 to 7 of every eight have their two vectors swapped, so that a matrix falls in all the banks.
  [[nodiscard]] BITMILL_DEVICE Target find_target() const {
    const uint32_t lane = place_.lane;
    const uint32_t y_row = (Turned ? first_row() : part_.token) + lane / 2;
    const uint32_t y_col = (Turned ? part_.token : first_row()) + (lane ^ lane / 8) % 2 * 8;
    return {staging() + lane * kVectorBytes, y_row, y_col,
            work_.y + y_row * work_.y_row_bytes + y_col * work_.y_col_bytes};
  }

  // A lane's sums are scattered over y, so a patch passes through shared memory.
  BITMILL_DEVICE void store(const Target& target, const Patch& patch, uint32_t token) const {
    const uint32_t lane = place_.lane;
    ptx::sync_warp();
    stage_patch<Number, Turned>(staging() + (patch_row(lane) * 2 + (lane / 8 ^ lane / 4) % 2) * kVectorBytes, patch);
    ptx::sync_warp();
    if (target.y_row + (Turned ? 0 : token) >= (Turned ? work_.n : work_.m)) return;
    store_vector(work_, target.y + token * (Turned ? work_.y_col_bytes : work_.y_row_bytes), target.staged,
                 target.y_col + (Turned ? token : 0), Turned ? work_.m : work_.n);
  }

  [[nodiscard]] BITMILL_DEVICE Shared barrier() const { return place_.barriers + kInboxBarrier; }
  [[nodiscard]] BITMILL_DEVICE Shared inbox() const {
    return place_.ring + place_.warp * work_.inbox_bytes + place_.lane * kVectorBytes;
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t first_owner() const {
    return place_.warp - work_.split.over_blocks(place_.warp) * work_.split.blocks;
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t first_owned() const {
    return place_.rank - first_owner() + (place_.rank < first_owner() ? work_.split.blocks : 0);
  }

  // Returns how many of the warp's patches this block owns.
  [[nodiscard]] BITMILL_DEVICE uint32_t expect_patches() const {
    const uint32_t patches = (part_.tokens + kPatchTokens - 1) / kPatchTokens;
    const uint32_t owned = work_.split.over_blocks(patches + work_.split.blocks - 1 - first_owned());
    if (ptx::elect_one()) ptx::mbarrier_arrive_expecting(barrier(), owned * work_.split.blocks * kPatchSumBytes);
    return owned;
  }

  BITMILL_DEVICE void send(const Patch& patch, uint32_t owner, Shared to) const {
    BITMILL_UNROLL
    for (int half = 0; half < 2; ++half) {
      Bits bits;
      BITMILL_UNROLL
      for (int i = 0; i < 4; ++i) bits[i] = ptx::bits_of_float(patch[half * 4 + i]);
      ptx::send_x4(owner, to + half * (kPatchSumBytes / 2), bits, barrier());
    }
  }

  BITMILL_DEVICE void add_and_store(const Target& target, uint32_t owned) const {
    if (owned == 0) return;
    ptx::mbarrier_wait_for_cluster(barrier());
    Shared from = inbox();
    BITMILL_NO_UNROLL
    for (uint32_t slot = 0; slot < owned; ++slot) {
      Patch total = {};
      BITMILL_NO_UNROLL
      for (uint32_t rank = 0; rank < work_.split.blocks; ++rank, from += kPatchSumBytes) {
        Array<Bits, 2> bits;
        ptx::load_shared_x4(bits[0], from);
        ptx::load_shared_x4(bits[1], from + kPatchSumBytes / 2);
        BITMILL_UNROLL
        for (int i = 0; i < 8; ++i) total[i] += ptx::float_from_bits(bits[i / 4][i % 4]);
      }
      store(target, total, (first_owned() + slot * work_.split.blocks) * kPatchTokens);
    }
  }

  const TileWork& work_;
  const TilePlace& place_;
  const Part& part_;
  Array<uint16_t, 2> biases_ = {};
};

}  // namespace bitmill::kernels
