// From a grouped stream kernel's accumulators to the rows of its tile's pairs.
#pragma once

#include "device/pairs.cuh"
#include "families/stream/grouped_specs.hpp"
#include "families/stream/multiply.cuh"
#include "families/stream/reduce.cuh"

namespace bitmill::kernels {

// A lane's share of a fragment: two rows eight apart, for two pairs.
template <class C>
class GroupedOutput {
 public:
  // A lane with no pair or no row still takes part in the gate's exchange.
  BITMILL_DEVICE GroupedOutput(const GroupedParams& p, const Place& place, const Spot& spot) : p_(p), row_(spot.row) {
    load_biases(biases_, p.epilogue.bias, spot.row, p.n);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      y_rows_[i] = kNoPair;
      if (spot.token + i >= place.tokens) continue;
      const uint32_t pair = XStages<C>::pair(p, place, spot.token + i);
      const bool is_sorted_up = p.experts.is_up && p.experts.tiles.table != nullptr;
      y_rows_[i] = is_sorted_up ? ptx::load_shared<uint32_t>(place.shared + kFoundTile) + spot.token + i : pair;
      if (p.experts.x_weights.data != nullptr)
        weights_[i] = weight_of<Number>(p.experts.ids, p.experts.x_weights, pair);
    }
  }

  [[nodiscard]] BITMILL_DEVICE bool has_pair() const { return y_rows_[0] != kNoPair; }

  // The whole warp calls together.
  BITMILL_DEVICE void store(Array<float, 4>& sums) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      sums[i] = ptx::multiply_add(sums[i], weights_[i % 2], ptx::widen<Number>(biases_[i / 2]));
    }
    // With a gate, the lane with the even rows makes the output of the first two, and its neighbour that eight rows on.
    const bool is_gated = p_.experts.is_up && p_.experts.activation.has_gate, has_ups = row_ % 2 == 1;
    BITMILL_NO_UNROLL
    for (uint32_t half = 0; half < (is_gated ? 1U : 2U); ++half) {
      const uint32_t row = row_ + ((is_gated ? has_ups : half == 1) ? 8 : 0);
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 2; ++i) {
        float value = half == 0 ? sums[i] : sums[2 + i], up = 1;
        if (is_gated) {
          const float other = ptx::exchange_floats(has_ups ? sums[i] : sums[2 + i], 4);
          value = has_ups ? other : sums[i];
          up = has_ups ? sums[2 + i] : other;
        }
        if (p_.experts.is_up) value = p_.experts.activation(value, up);
        if (y_rows_[i] == kNoPair || row >= p_.n) continue;
        store_element<Number>(p_.epilogue.y, p_.epilogue.y.at(y_rows_[i], row >> (is_gated ? 1 : 0)), value);
      }
    }
  }

 private:
  using Number = typename C::Number;
  static constexpr uint32_t kNoPair = ~0U;

  const GroupedParams& p_;
  uint32_t row_;
  Array<uint32_t, 2> y_rows_;
  Array<float, 2> weights_ = {1, 1};
  Array<uint16_t, 2> biases_ = {};
};

template <class C>
BITMILL_DEVICE void finish_grouped(const GroupedParams& p, const Place& place, const Reduction<C>& reduction,
                                   const typename C::Accumulators& acc) {
  reduction.send(acc, [](uint32_t /*rank*/, Shared /*barrier*/) {});
  BITMILL_NO_UNROLL
  for (uint32_t owned = place.warp;; owned += place.warps) {
    const Spot spot = reduction.spot(owned);
    const GroupedOutput<C> output(p, place, spot);  // loads while the partials arrive
    if (owned == place.warp) reduction.wait();
    if (!reduction.owns(owned)) return;
    if (spot.token / kTokenTile * kTokenTile >= place.tokens) continue;
    Array<float, 4> sums = {};
    if (output.has_pair()) reduction.add_partials(sums, owned);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) sums[i] *= Multiplier<C>::final_factor();
    output.store(sums);
    if (!reduction.owns(owned + place.warps)) return;
  }
}

// For a down product whose warps each have all of K. That K is often so short that a reduction would take as long.
// y's rows are padded to whole vectors, which may be written. The whole warp calls together.
template <class C>
BITMILL_DEVICE void store_panel(const GroupedParams& p, const Place& place, const typename C::Accumulators& acc) {
  using Number = typename C::Number;
  const Matrix& y = p.epilogue.y;
  const uint32_t row = place.row + place.lane / 4;
  Array<Array<uint16_t, 2>, C::kRowTiles> biases = {};
  BITMILL_UNROLL
  for (int r = 0; r < C::kRowTiles; ++r) load_biases(biases[r], p.epilogue.bias, row + r * kTileRows, p.n);
  BITMILL_UNROLL
  for (uint32_t t = 0; t < C::kTokenTiles; ++t) {
    if (t > 0 && t * kTokenTile >= place.tokens) break;
    // Number i is token i % 2 of the lane's row i / 2.
    Array<float, 8> sums;
    BITMILL_UNROLL
    for (int i = 0; i < 8; ++i) {
      const float sum = acc[i / 4][t][i % 4] * Multiplier<C>::final_factor();
      sums[i] = ptx::multiply_add(sum, 1, ptx::widen<Number>(biases[i / 4][i / 2 % 2]));
    }
    // Calls store(where, i) for the lane's two tokens, with their rows of y.
    const auto for_each_token = [&](const auto& store) {
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 2; ++i) {
        const uint32_t token = t * kTokenTile + place.lane % 4 * 2 + i;
        if (token < place.tokens) store(y.data + XStages<C>::pair(p, place, token) * y.row_bytes, i);
      }
    };
    if (kIsF16<Number> || y.f32) {
      for_each_token([&](std::byte* to, uint32_t i) {
        BITMILL_UNROLL
        for (uint32_t j = 0; j < 4; ++j) {
          if (row + 8 * j < p.n) ptx::store_global(reinterpret_cast<float*>(to) + row + 8 * j, sums[2 * j + i]);
        }
      });
    } else {  // two lanes trade as for a gate, so that each has neighbouring rows and the warp writes whole sectors
      Array<float, 4> evens, odds;
      trade_sides<4>(
          row % 2 == 1, [&](size_t i) { return sums[i]; }, evens, odds);
      const uint32_t first = row % 2 == 1 ? row + 7 : row;
      for_each_token([&](std::byte* to, uint32_t i) {
        BITMILL_UNROLL
        for (uint32_t r = 0; r < 2; ++r) {
          const uint32_t both = ptx::narrow_pair<Number>(evens[2 * r + i], odds[2 * r + i]);
          if (first + r * kTileRows < p.n) ptx::store_global(reinterpret_cast<uint32_t*>(to) + first / 2 + 8 * r, both);
        }
      });
    }
  }
}

}  // namespace bitmill::kernels
