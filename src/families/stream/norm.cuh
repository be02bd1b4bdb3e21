// RMSNorm on the way into a fused stream kernel. The block multiplies each x stage by gamma, in place, and sums the
// squares of what it was. The token's factor comes last, on the finished accumulators, so nothing waits for all of K.
//
//   a warp's shares --> the block's outbox --> the inbox of each block in the cluster --> factors
//
// Lane 4g + t takes two vectors of a line, which is 64 columns. With 8 tokens, g is the token. With fewer, the rest
// of g picks among neighbouring lines. Tensor cores do the squaring: the lanes' values times their own transpose have
// each g's sum on the diagonal, where no other token's NaN can reach it.
#pragma once

#include <algorithm>
#include <cstddef>

#include "device/decode.cuh"
#include "device/epilogue.cuh"
#include "families/stream/x_stages.cuh"

namespace bitmill::kernels {

// The whole block calls every function together. It keeps nothing in registers while the main loop runs.
template <class C>
class XNorm {
 public:
  using Gammas = Array<Array<uint32_t, 4>, 2>;

  BITMILL_DEVICE XNorm(const FusedStreamParams& p, const Place& place) : p_(p), place_(place), lane_(place.lane) {
    ptx::pin(lane_);  // or the compiler would work out addresses before the main loop, and spill them
  }

  // x times gamma could leave fp16's range where the normalized value would not.
  [[nodiscard]] BITMILL_DEVICE bool is_on() const { return !kIsF16<Number> && p_.norm.gamma.data != nullptr; }

  BITMILL_DEVICE void prefetch() const {
    if (!is_on()) return;
    prefetch_columns(p_.norm.gamma, place_.first_k_step * C::kTileCols, place_.end_k_step * C::kTileCols,
                     place_.warp * kWarpLanes + lane_, place_.warps * kWarpLanes);
  }

  // A fused kernel calls this in place of XStages::open. It loads gamma first, so that gamma and x arrive side by side.
  BITMILL_DEVICE Shared open(const XStages<C>& x_stages, uint32_t x_stage, uint32_t first_k_step) const {
    if (!is_on()) return x_stages.open(x_stage, first_k_step);
    const uint32_t first_col = first_k_step * C::kTileCols;
    Gammas gammas = {};
    load_gammas(gammas, first_col + warp_col() + lane_col(), x_stages.end_col(first_k_step));
    const Shared start = x_stages.open_changed(x_stage, first_k_step, [&](Shared arrived) {
      Squares squares = {};
      scale_stage(squares, gammas, arrived, first_col, x_stages.end_col(first_k_step));
      add_shares(squares, x_stage == 0);
    });
    if (first_k_step + p_.x_stage_tiles >= place_.end_k_step && is_sender()) fill_outbox();
    return start;
  }

  // What the block's mbarrier for partials is to expect in addition to them.
  [[nodiscard]] BITMILL_DEVICE uint32_t inbox_bytes() const { return is_on() ? kListBytes << p_.cluster_log2 : 0; }

  // Sends the outbox to each block of the cluster. Call it once they can receive.
  BITMILL_DEVICE void send(uint32_t rank, Shared barrier) const {
    constexpr uint32_t kListVectors = kListBytes / kVectorBytes;
    const uint32_t to_rank = lane_ / kListVectors, offset = lane_ % kListVectors * kVectorBytes;
    if (!is_on() || !is_sender() || to_rank >> p_.cluster_log2 != 0) return;
    Array<uint32_t, 4> bits;
    ptx::load_shared_x4(bits, place_.shared + p_.squares.outbox + offset);
    ptx::send_x4(to_rank, place_.shared + p_.squares.inbox + rank * kListBytes + offset, bits, barrier);
  }

  // The warp calls together, once the partials have arrived. `token` is the first of the lane's two, within the block.
  BITMILL_DEVICE void find_factors(Array<float, 2>& factors, uint32_t token) const {
    factors[0] = factors[1] = 1;
    if (!is_on()) return;
    const uint32_t rank = lane_ / 4;
    const Shared mine = place_.shared + p_.squares.inbox + rank * kListBytes + token * sizeof(float);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      float total = rank >> p_.cluster_log2 == 0 ? ptx::load_shared_float(mine + i * sizeof(float)) : 0;
      BITMILL_UNROLL
      for (uint32_t mask = 4; mask < kWarpLanes; mask *= 2) total += ptx::exchange_floats(total, mask);
      factors[i] = norm_factor(total, p_.norm.one_over_k, p_.norm.epsilon);
    }
  }

 private:
  using Number = typename C::Number;
  // A vector's even words count in the upper half of the first product, and its odd ones in the second's lower half.
  using Squares = Array<Array<Array<float, 4>, 2>, C::kTokenTiles>;

  static constexpr uint32_t kLineCols = kSharedLine / sizeof(uint16_t);
  static constexpr uint32_t kVectors = 2 * C::kTokenTiles;  // of a lane, in one pass
  static constexpr uint32_t kMostWarps = C::kTokenTiles == 1 ? 32 : 20;
  static_assert(C::kRegisters * (kMostWarps + 4) > 2048 || kMostWarps == 32, "a block may have more warps");
  static constexpr uint32_t kListBytes = C::kTokens * sizeof(float);

  // The kernels for 16 tokens are bound by their instructions, and a constant spares them a third of this code's.
  [[nodiscard]] BITMILL_DEVICE uint32_t tokens_log2() const { return C::kTokenTiles > 1 ? 3 : p_.squares.tokens_log2; }
  [[nodiscard]] BITMILL_DEVICE uint32_t warp_cols() const { return kLineCols * kTokenTile >> tokens_log2(); }
  [[nodiscard]] BITMILL_DEVICE uint32_t pass_cols() const { return place_.warps * warp_cols(); }
  [[nodiscard]] BITMILL_DEVICE uint32_t warp_col() const { return place_.warp * warp_cols(); }
  [[nodiscard]] BITMILL_DEVICE uint32_t lane_col() const {
    return (lane_ / 4 >> tokens_log2()) * kLineCols + lane_ % 4 * 2 * kVectorCols;
  }
  [[nodiscard]] BITMILL_DEVICE bool is_sender() const { return place_.warp == place_.warps - 1; }

  // Past K, x is zero and any gamma will do.
  BITMILL_DEVICE void load_gammas(Gammas& gammas, uint32_t col, uint32_t end_col) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      const std::byte* from = p_.norm.gamma.data + size_t{col} * sizeof(uint16_t) + i * kVectorBytes;
      if (col + i * kVectorCols < std::min(end_col, p_.weight.k)) ptx::load_global_x4(gammas[i], from);
    }
  }

  // `gammas` come loaded for the first pass. nvcc 13.0 never ends on forms of this that keep the addresses in an array.
  BITMILL_DEVICE void scale_stage(Squares& squares, Gammas& gammas, Shared start, uint32_t first_col,
                                  uint32_t end_col) const {
    const uint32_t first_token = lane_ / 4 & ((1U << tokens_log2()) - 1);
    const uint32_t first_vector = (warp_col() + lane_col()) / kVectorCols;
    BITMILL_NO_UNROLL
    for (uint32_t col = first_col + warp_col(); col < end_col; col += pass_cols()) {
      const bool has_cols = C::kTokenTiles > 1 || col + lane_col() < end_col;
      const auto for_each_vector = [&](const auto& visit) {
        BITMILL_UNROLL
        for (uint32_t i = 0; i < kVectors; ++i) {
          const uint32_t token = first_token + i / 2 * kTokenTile;
          Shared at = start + x_offset(p_, token, first_vector + i % 2);
          ptx::pin(at);  // leaves so little under the test that it needs no branch
          if (has_cols && token < place_.tokens) visit(i, at);
        }
      };
      Array<Array<uint32_t, 4>, kVectors> x = {};
      for_each_vector([&](uint32_t i, Shared at) { ptx::load_shared_x4(x[i], at); });
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 2 * kVectors; ++i) {
        ptx::mma<Number>(squares[i / 4][i % 2], x[i / 2], x[i / 2][i % 2], x[i / 2][i % 2 + 2]);
      }
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 4 * kVectors; ++i) {
        x[i / 4][i % 4] = ptx::multiply_pairs<Number>(x[i / 4][i % 4], gammas[i / 4 % 2][i % 4]);
        ptx::pin(x[i / 4][i % 4]);
      }
      for_each_vector([&](uint32_t i, Shared at) { ptx::store_shared_x4(at, x[i]); });
      load_gammas(gammas, col + lane_col() + pass_cols(), end_col);
      start += pass_cols() * sizeof(uint16_t);
    }
  }

  BITMILL_DEVICE void add_shares(const Squares& squares, bool is_first) const {
    const uint32_t g = lane_ / 4;
    if (lane_ % 4 != g / 2) return;  // not on the diagonal
    BITMILL_UNROLL
    for (uint32_t t = 0; t < C::kTokenTiles; ++t) {
      const Shared at =
          place_.shared + p_.squares.shares + place_.warp * kListBytes + (t * kTokenTile + g) * sizeof(float);
      const float before = is_first ? 0 : ptx::load_shared_float(at);
      ptx::store_shared_float(
          at, before + (g % 2 == 0 ? squares[t][0][0] + squares[t][1][2] : squares[t][0][1] + squares[t][1][3]));
    }
  }

  // One warp calls this. Its lanes read the lists of several warps at a time.
  BITMILL_DEVICE void fill_outbox() const {
    constexpr uint32_t kLoadBytes = kWarpLanes * sizeof(float);
    const uint32_t first = lane_ * sizeof(float);
    float total = 0;
    BITMILL_UNROLL
    for (uint32_t offset = 0; offset < kMostWarps * kListBytes; offset += kLoadBytes) {
      const bool exists = first + offset < place_.warps * kListBytes;
      total += exists ? ptx::load_shared_float(place_.shared + p_.squares.shares + first + offset) : 0;
    }
    BITMILL_UNROLL
    for (uint32_t mask = 1; mask < kWarpLanes; mask *= 2) {
      if (mask >= kTokenTile && mask < C::kTokens) continue;  // to the other tile of tokens
      const float other = ptx::exchange_floats(total, mask);
      if (mask >> tokens_log2() != 0) total += other;
    }
    if (lane_ < C::kTokens) ptx::store_shared_float(place_.shared + p_.squares.outbox + first, total);
    ptx::sync_warp();
  }

  const FusedStreamParams& p_;
  const Place& place_;
  uint32_t lane_;
};

}  // namespace bitmill::kernels
