// From a warp's finished accumulators to y, a fragment at a time.
#pragma once

#include <cstddef>

#include "device/epilogue.cuh"
#include "device/pipeline/exchange.cuh"

namespace bitmill::kernels {

// Stores the vector at `staged`, which starts at column `y_col` of a row of y that has `y_cols`.
BITMILL_DEVICE void store_vector(const Matrix& y, std::byte* to, Shared staged, uint32_t y_col, uint32_t y_cols) {
  if (y_col < y.vector_cols) {
    Array<uint32_t, 4> bits;
    ptx::load_shared_x4(bits, staged);
    ptx::store_global_x4(to, bits);
    return;
  }
  BITMILL_NO_UNROLL
  for (uint32_t i = 0; i < kVectorCols && y_col + i < y_cols; ++i, to += y.col_bytes) {
    const auto value = static_cast<uint16_t>(ptx::load_shared<uint16_t>(staged + i * sizeof(uint16_t)));
    ptx::store_global(reinterpret_cast<uint16_t*>(to), value);
  }
}

// Narrows a warp's fragment into shared memory. A lane names where vector lane / 8 % 2 of row fragment_row(lane) of y
// goes.
constexpr uint32_t fragment_row(uint32_t lane) { return lane / 16 * 8 + lane % 8; }
template <bool SwapAb>
BITMILL_DEVICE void stage_fragment(Shared to, const Fragment& fragment, bool f16) {
  Array<uint32_t, 4> bits;
  BITMILL_UNROLL
  for (int i = 0; i < 4; ++i) {
    const float low = fragment[2 * i], high = fragment[2 * i + 1];
    bits[i] = f16 ? ptx::narrow_pair<ptx::F16>(low, high) : ptx::narrow_pair<ptx::Bf16>(low, high);
  }
  if constexpr (SwapAb) {
    ptx::store_matrices_x4(to, {bits[0], bits[2], bits[1], bits[3]});
  } else {
    ptx::store_matrices_x4_transposed(to, bits);
  }
}

// A lane's accumulators are scattered over y, so a fragment passes through the warp's staging area. The lane then has
// one of the two vectors of row lane / 2 of y. Rows 4 to 7 of every eight have theirs swapped, so that a matrix falls
// in all banks.
constexpr bool has_second_vector(uint32_t lane) { return (lane ^ lane / 8) % 2 == 1; }
BITMILL_DEVICE Shared staging(const PipelinePlace& place) {
  return place.barriers + kPipelineBarrierBytes + place.warp * kFragmentOutputBytes;
}
BITMILL_DEVICE Shared staged_vector(const PipelinePlace& place) { return staging(place) + place.lane * kVectorBytes; }
BITMILL_DEVICE Shared staged_matrix_row(const PipelinePlace& place) {
  return staging(place) + (fragment_row(place.lane) * 2 + (place.lane / 8 ^ place.lane / 4) % 2) * kVectorBytes;
}

// All the block's multiplying warps make one for each output tile, after the wait for the previous kernel.
// A `SwapAb` kernel computes the transpose of y, and adds the bias itself.
template <class Number, bool SwapAb>
class TileOutput {
 public:
  BITMILL_DEVICE TileOutput(const PipelineWork& work, const PipelinePlace& place, const OutputTile& tile)
      : work_(work), place_(place), tile_(tile) {
    // The bias is loaded early, because at the end nothing would hide the time.
    if (!SwapAb && place.rank == 0) load_biases(biases_, work.epilogue.bias, first_row() + place.lane / 4, work.n);
  }

  // The fragment that starts at this token of the output tile. Its element for accumulator i is value(i, bias).
  template <class Value>
  BITMILL_DEVICE void read_fragment(Fragment& fragment, uint32_t token, const Value& value) const {
    BITMILL_UNROLL
    for (int i = 0; i < 8; ++i)
      fragment[i] = value(token / 2 + i, widen_half<Number>(work_.epilogue, biases_[i / 2 % 2]));
  }

  // Calls visit(fragment, token) for each fragment that has tokens.
  template <int Tokens, class Value, class Visit>
  BITMILL_DEVICE void for_each_fragment(const Value& value, const Visit& visit) const {
    BITMILL_UNROLL
    for (uint32_t token = 0; token < Tokens; token += kFragmentTokens) {
      if (token >= tile_.tokens) break;
      Fragment fragment;
      read_fragment(fragment, token, value);
      visit(fragment, token);
    }
  }

  // Stores those fragments, for an epilogue that is plain.
  template <int Tokens, class Value>
  BITMILL_DEVICE void finish(const Value& value) const {
    const Target target = find_target();
    if (work_.split.blocks == 1) {
      for_each_fragment<Tokens>(value,
                                [&](const Fragment& fragment, uint32_t token) { store(target, fragment, token); });
      return;
    }
    const SplitKExchange exchange(work_, place_);
    const uint32_t owned = exchange.owned(tile_);
    exchange.send(owned, [&](const auto& visit) { for_each_fragment<Tokens>(value, visit); });
    if (owned == 0) return;
    exchange.wait();
    BITMILL_NO_UNROLL
    for (uint32_t slot = 0; slot < owned; ++slot) {
      Fragment total = {};
      exchange.add(total, slot);
      store(target, total, exchange.token_of(slot));
    }
  }

 private:
  // A lane stores 8 of a fragment's elements that are neighbours in y.
  struct Target {
    Shared staged;
    uint32_t y_row, y_col;  // in the first fragment
    std::byte* y;           // for the first fragment
  };

  [[nodiscard]] BITMILL_DEVICE uint32_t first_row() const { return tile_.row + place_.warp * kTileRows; }

  [[nodiscard]] BITMILL_DEVICE Target find_target() const {
    const uint32_t y_row = (SwapAb ? first_row() : tile_.token) + place_.lane / 2;
    const uint32_t y_col = (SwapAb ? tile_.token : first_row()) + (has_second_vector(place_.lane) ? kVectorCols : 0);
    return {staged_vector(place_), y_row, y_col, work_.epilogue.y.at(y_row, y_col)};
  }

  BITMILL_DEVICE void store(const Target& target, const Fragment& fragment, uint32_t token) const {
    ptx::sync_warp();
    stage_fragment<SwapAb>(staged_matrix_row(place_), fragment, has_f16<Number>(work_.epilogue));
    ptx::sync_warp();
    if (target.y_row + (SwapAb ? 0 : token) >= (SwapAb ? work_.n : work_.m)) return;
    const Matrix& y = work_.epilogue.y;
    store_vector(y, target.y + token * (SwapAb ? y.col_bytes : y.row_bytes), target.staged,
                 target.y_col + (SwapAb ? token : 0), SwapAb ? work_.m : work_.n);
  }

  const PipelineWork& work_;
  const PipelinePlace& place_;
  const OutputTile& tile_;
  Array<uint16_t, 2> biases_ = {};
};

}  // namespace bitmill::kernels
