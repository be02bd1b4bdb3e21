// The multiply of an invariant stream kernel, which gives few tokens the very bits that the wgmma kernel gives many.
//
// It rounds the same weights and keeps one chain of additions over its block's share of K, and on Hopper a chain of mma
// has the bits of a chain of wgmma. That leaves a scheduler only a warp or two, with none to hide their waits. So a
// warp reads each tile from its ring one step before it multiplies it.
#pragma once

#include "device/epilogue.cuh"
#include "device/scaling/exact_multiply.cuh"
#include "device/scaling/ranges.cuh"
#include "device/scaling/scaled_weights.cuh"
#include "families/stream/weight_ring.cuh"
#include "families/stream/x_stages.cuh"

namespace bitmill::kernels {

template <class C>
class InvariantMultiplier {
 public:
  // Reads nothing but the weight.
  BITMILL_DEVICE InvariantMultiplier(const InvariantStreamParams& p, const Place& place)
      : p_(p),
        place_(place),
        reader_(p.weight, p.factors, p.n, place.row, place.lane),
        x_reader_(p, place),
        ranges_(use(), p.factors, p.n, place.row, place.lane) {}

  // Reads the bias and the first tile, while x is on its way.
  BITMILL_DEVICE void start(const WeightRing<C>& ring) {
    if (ring.end_k_step() == 0) return;
    if (place_.k_block == 0) load_biases(biases_, p_.epilogue.bias, place_.row + place_.lane / 4, p_.n);
    fits_ = ranges_.fit() && (C::kScaling != Scaling::any_group || p_.group % kFragmentCols == 0);
    BITMILL_UNROLL
    for (int i = 0; i < 2 && fits_; ++i) lifts_[i] = ranges_.lift(i), factors_[i] = ranges_.drop(i);
    const Shared slot = ring.wait();
    if (use() == ScaleUse::on_accumulators) reader_.load_scales(factors_, slot + C::kCodeBytes, 0);
    load(slot, place_.first_k_step);
  }

  // Adds the k-steps of one x stage, which starts at `x_tile`.
  BITMILL_DEVICE void add_tiles(WeightRing<C>& ring, uint32_t first, uint32_t end, Shared x_tile) {
    if (!fits_) return add_exactly(ring, first, end, x_tile);
    Scaler<C>::with_use(p_.scale_use, [&](ScaleUse use) { add_scaled(ring, first, end, x_tile, use); });
  }

  // Gives the block's partial for each output. The first block's has the bias.
  BITMILL_DEVICE void finish(typename C::Accumulators& partials) const {
    BITMILL_UNROLL
    for (int i = 0; i < 4; ++i)
      partials[0][0][i] = partial_of_output<C>(acc_[i], factors_[i / 2], ptx::widen<Number>(biases_[i / 2]));
  }

 private:
  using Number = typename C::Number;
  using Weights = ScaledWeights<C, C::kSteps>;
  using Fragments = typename XReader<C>::Fragments;

  static_assert(C::kTokens == kTokenTile);
  static constexpr uint32_t kTileRowBytes = C::kTileCols * sizeof(uint16_t);

  [[nodiscard]] BITMILL_DEVICE ScaleUse use() const { return Scaler<C>::use(p_.scale_use); }
  [[nodiscard]] BITMILL_DEVICE Weights weights() const { return {p_.weight, reader_, lifts_}; }
  [[nodiscard]] BITMILL_DEVICE Shared codes(Shared slot) const { return slot + place_.lane * kVectorBytes; }

  BITMILL_DEVICE void load(Shared slot, uint32_t k_step) {
    weights().load_scales(next_, slot + C::kCodeBytes, k_step, 0);
    Weights::load_codes(next_, codes(slot), 0);
  }

  BITMILL_DEVICE void add_scaled(WeightRing<C>& ring, uint32_t first, uint32_t end, Shared x_tile, ScaleUse use) {
    BITMILL_NO_UNROLL
    for (uint32_t k_step = first; k_step < end; ++k_step, x_tile += kTileRowBytes) {
      Fragments x;
      x_reader_.load(x, x_tile, 0);
      const bool has_next = k_step + 1 < ring.end_k_step();  // or else this one is read again, and dropped
      if (has_next) ring.advance();
      const Shared slot = ring.wait();
      typename Weights::Operands operands;
      weights().decode(operands, next_, 0, use);
      load(slot, has_next ? k_step + 1 : k_step);
      BITMILL_UNROLL
      for (int step = 0; step < C::kSteps; ++step) {
        if (step % 2 == 0 && step != 0) x_reader_.load(x, x_tile, step * kFragmentCols);
        ptx::mma<Number>(acc_, operands[step], x[0][step % 2 * 2], x[0][step % 2 * 2 + 1]);
      }
    }
  }

  BITMILL_DEVICE void add_exactly(WeightRing<C>& ring, uint32_t first, uint32_t end, Shared x_tile) {
    const ExactMultiplier<C> exact(p_.weight, p_.group, reader_, place_.lane);
    const auto load_x = [&](Array<uint32_t, 4>& x, uint32_t step, uint32_t /*token*/) {
      Fragments both;
      x_reader_.load(both, x_tile, static_cast<int>(step / 2 * 2 * kFragmentCols));
      BITMILL_UNROLL
      for (int i = 0; i < 2; ++i) x[i] = step % 2 == 0 ? both[0][i] : both[0][2 + i];
    };
    BITMILL_NO_UNROLL
    for (uint32_t k_step = first; k_step < end; ++k_step, x_tile += kTileRowBytes) {
      const Shared slot = ring.wait();
      exact.add_tile(acc_, k_step, codes(slot), slot + C::kCodeBytes, C::kTokens, load_x);
      ring.advance();
    }
  }

  const InvariantStreamParams& p_;
  const Place& place_;
  ScaleReader<C> reader_;
  XReader<C> x_reader_;
  Ranges<C> ranges_;
  bool fits_ = true;
  RowPair<float> lifts_ = {1, 1}, factors_ = {1, 1};
  RowPair<uint16_t> biases_ = {};
  typename Weights::Registers next_ = {};
  Array<float, 4> acc_ = {};
};

}  // namespace bitmill::kernels
