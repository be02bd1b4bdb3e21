// The epilogue of a fused stream kernel. FP32 sums get the norm's factor, the bias, the gate and the residual, and are
// narrowed once.
#pragma once

#include "kernels/stream/norm.cuh"
#include "kernels/stream/reduce.cuh"

namespace bitmill::kernels {

// As Output. A gate's two sides are neighbouring rows, which lie four lanes apart. Those two lanes trade, so that the
// one with the even rows makes the first two outputs, and the other those eight rows on.
template <class C>
class FusedOutput {
 public:
  BITMILL_DEVICE explicit FusedOutput(const FusedStreamParams& p) : p_(p) {}

  // Starts to load the bias and the residual.
  BITMILL_DEVICE void move_to(const Spot& spot) {
    const Finish& finish = p_.finish;
    spot_ = spot;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      if (i % 2 == 0 && finish.bias.data != nullptr && row(i) < p_.n) {
        biases_[i / 2] = ptx::load_global(finish.bias.at(row(i) & is_gated(), col(i)));
      }
      if (finish.residual.data != nullptr && is_mine(i)) {
        residuals_[i] = ptx::load_global(finish.residual.at(token(i), col(i)));
      }
    }
  }

  [[nodiscard]] BITMILL_DEVICE bool has_tokens() const { return spot_.token < p_.m; }
  [[nodiscard]] BITMILL_DEVICE uint32_t token(uint32_t i) const { return spot_.token + i % 2; }

  // The whole warp calls together. `factors` are the two tokens'.
  BITMILL_DEVICE void store(Array<float, 4>& sums, const Array<float, 2>& factors) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      sums[i] = ptx::multiply_add(sums[i], factors[i % 2], ptx::widen<Number>(biases_[i / 2]));
    }
    if (is_gated() != 0) apply_gate(sums);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      const uint16_t narrowed = ptx::narrow<Number>(sums[i] + ptx::widen<Number>(residuals_[i]));
      if (is_mine(i)) ptx::store_global(p_.finish.y.at(token(i), col(i)), narrowed);
    }
  }

 private:
  using Number = typename C::Number;

  [[nodiscard]] BITMILL_DEVICE uint32_t is_gated() const { return p_.finish.gate != Gate::none ? 1 : 0; }
  [[nodiscard]] BITMILL_DEVICE uint32_t row(uint32_t i) const { return spot_.row + i / 2 * 8; }
  [[nodiscard]] BITMILL_DEVICE uint32_t col(uint32_t i) const { return row(i) >> is_gated(); }
  [[nodiscard]] BITMILL_DEVICE bool is_mine(uint32_t i) const {
    return token(i) < p_.m && row(i) < p_.n && ((spot_.row ^ i / 2) & is_gated()) == 0;
  }

  BITMILL_DEVICE void apply_gate(Array<float, 4>& values) const {
    const bool has_ups = spot_.row % 2 == 1;
    BITMILL_UNROLL
    for (int i = 0; i < 2; ++i) {
      const float other = ptx::exchange_floats(has_ups ? values[i] : values[2 + i], 4);
      values[i] = values[2 + i] = gated(p_.finish.gate, has_ups ? other : values[i], has_ups ? values[2 + i] : other);
    }
  }

  const FusedStreamParams& p_;
  Spot spot_{};
  Array<uint16_t, 2> biases_ = {};
  Array<uint16_t, 4> residuals_ = {};
};

// In place of Reduction::finish.
template <class C>
BITMILL_DEVICE void finish_fused(const FusedStreamParams& p, const Place& place, const Reduction<C>& reduction,
                                 const typename C::Sums& sums, float factor) {
  const WindowNorm<C> norm(p, place);
  const auto store = [&](uint32_t owned, const FusedOutput<C>& output) {
    Array<float, 4> total = {};
    Array<float, 2> factors = {};
    if (output.has_tokens()) {
      reduction.add_parts(total, owned);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 2; ++i) {
        total[i] *= factor, total[2 + i] *= factor;  // one joint factor could overflow
        factors[i] = norm.factor(output.token(i) - place.token);
      }
    }
    output.store(total, factors);
  };
  uint32_t owned = place.warp;
  FusedOutput<C> output(p);
  if (reduction.owns(owned)) output.move_to(reduction.spot(owned));  // its loads are on their way while the sums meet
  reduction.exchange(sums, [&](uint32_t rank, Shared barrier) { norm.send(rank, barrier); });
  BITMILL_NO_UNROLL
  while (reduction.owns(owned)) {
    store(owned, output);
    owned += place.warps;
    if (reduction.owns(owned)) output.move_to(reduction.spot(owned));
  }
}

}  // namespace bitmill::kernels
