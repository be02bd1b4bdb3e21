// The epilogue of a fused stream kernel. FP32 sums get the norm's factor, the bias, the gate and the residual, and are
// narrowed once.
#pragma once

#include "device/fusion/gate.cuh"
#include "families/stream/norm.cuh"
#include "families/stream/reduce.cuh"

namespace bitmill::kernels {

// As Output. With a gate, a lane has two outputs in place of four.
//
// Nothing hides this code's time, so it works out each address once, and leaves too little under a test for a branch.
template <class C>
class FusedOutput {
 public:
  // Starts to load the bias and the residual.
  BITMILL_DEVICE FusedOutput(const FusedStreamParams& p, const Spot& spot) : p_(p), has_ups_(spot.row % 2 == 1) {
    const Finish& finish = p.finish;
    const uint32_t row = spot.row + (is_gated() && has_ups_ ? 8 : 0), col = row >> (is_gated() ? 1 : 0);
    const uint32_t tokens = (spot.token < p.m ? 0b0101 : 0) | (spot.token + 1 < p.m ? 0b1010 : 0);
    exists_ = tokens & ((row < p.n ? 0b0011 : 0) | (row + 8 < p.n && !is_gated() ? 0b1100 : 0));
    y_ = finish.y.at(spot.token, col);
    if (finish.residual.data != nullptr) {
      for_each_output(finish.residual, finish.residual.at(spot.token, col),
                      [&](uint32_t i, const uint16_t* from) { residuals_[i] = ptx::load_global(from); });
    }
    if (finish.bias.data == nullptr) return;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      const uint32_t mine = std::min(spot.row + 8 * i, p.n - 1);
      biases_[i] = ptx::load_global(is_gated() ? finish.bias.at(mine % 2, mine / 2) : finish.bias.at(0, mine));
    }
  }

  // The whole warp calls together. `factors` are the two tokens'.
  BITMILL_DEVICE void store(Array<float, 4>& sums, const Array<float, 2>& factors) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      sums[i] = ptx::multiply_add(sums[i], factors[i % 2], ptx::widen<Number>(biases_[i / 2]));
    }
    if (is_gated()) {
      Array<float, 2> outputs;
      apply_gate<2>(
          p_.finish.gate, has_ups_, [&](size_t i) { return sums[i]; }, outputs);
      sums[0] = outputs[0], sums[1] = outputs[1];
    }
    Array<uint32_t, 4> bits;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      bits[i] = ptx::narrow<Number>(sums[i] + ptx::widen<Number>(residuals_[i]));
      ptx::pin(bits[i]);
    }
    for_each_output(p_.finish.y, y_,
                    [&](uint32_t i, uint16_t* to) { ptx::store_global(to, static_cast<uint16_t>(bits[i])); });
  }

 private:
  using Number = typename C::Number;

  [[nodiscard]] BITMILL_DEVICE bool is_gated() const { return p_.finish.gate != Gate::none; }

  template <class T, class Visit>
  BITMILL_DEVICE void for_each_output(const Rows<T>& matrix, T* first, const Visit& visit) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      T* at = first + i % 2 * matrix.row_stride + i / 2 * 8 * matrix.col_stride;
      ptx::pin(at);
      if ((exists_ >> i & 1) != 0) visit(i, at);
    }
  }

  const FusedStreamParams& p_;
  bool has_ups_;
  uint32_t exists_;  // a bit per output
  uint16_t* y_;      // the first
  Array<uint16_t, 2> biases_ = {};
  Array<uint16_t, 4> residuals_ = {};
};

// In place of Reduction::finish.
template <class C>
BITMILL_DEVICE void finish_fused(const FusedStreamParams& p, const Place& place, const Reduction<C>& reduction,
                                 const typename C::Sums& sums, float factor) {
  const WindowNorm<C> norm(p, place);
  reduction.send(sums, [&](uint32_t rank, Shared barrier) { norm.send(rank, barrier); });
  BITMILL_NO_UNROLL
  for (uint32_t owned = place.warp;;) {
    const Spot spot = reduction.spot(owned);
    const FusedOutput<C> output(p, reduction.owns(owned) ? spot : Spot{p.m, 0});  // loads while the sums meet
    if (owned == place.warp) reduction.wait();
    if (!reduction.owns(owned)) return;
    Array<float, 2> factors;
    norm.find_factors(factors, spot.token - place.token);
    Array<float, 4> total = {};
    if (spot.token < p.m) reduction.add_parts(total, owned);
    BITMILL_UNROLL
    for (float& sum : total) sum *= factor;  // one joint factor could overflow
    output.store(total, factors);
    owned += place.warps;
    if (!reduction.owns(owned)) return;
  }
}

}  // namespace bitmill::kernels
