// From a warp's finished accumulators to the rows of its tile's pairs.
//
//   up     two fragments --> the router's weight --> bias --> activation --> narrow --> staging --> y
//   down   a fragment -----> bias --> the same last steps for bf16, or straight to y in FP32
#pragma once

#include "device/pipeline/fused_output.cuh"
#include "device/pipeline/grouped_loaders.cuh"

namespace bitmill::kernels {

// Each multiplying warp makes one for each output tile. y's rows are padded to whole vectors, which may be written.
template <class C, Grouped Params>
class GroupedTileOutput {
 public:
  BITMILL_DEVICE GroupedTileOutput(const Params& p, const PipelinePlace& place, const ExpertTile& tile)
      : p_(p), place_(place), tile_(tile) {
    Bias bias = p.work.epilogue.bias;
    bias.data += tile.expert * p.experts.bias_stride;
    load_biases(biases_, bias, first_row() + place.lane / 4, p.work.n);
  }

  // value(i, bias) gives accumulator i's element.
  template <class Value>
  BITMILL_DEVICE void finish(const Value& value) const {
    if (p_.work.epilogue.y.f32) return store_floats_down(value);
    if (!is_f16() && !p_.experts.is_up) return store_narrowed_down(value);
    // A gate makes one fragment of two, as in FusedTileOutput. Without one, each of the two has a turn.
    const uint32_t step = (p_.experts.activation.has_gate ? 2 : 1) * kFragmentTokens;
    BITMILL_NO_UNROLL
    for (uint32_t token = 0; token < tile_.tokens; token += step) {
      const uint32_t slot = token / (2 * kFragmentTokens) * 2;
      Array<Fragment, 2> two;
      pick_fragments<0, C::kTokens / kFragmentTokens>(two, slot, [&](Fragment& to, uint32_t first) {
        BITMILL_UNROLL
        for (int i = 0; i < 8; ++i) to[i] = value(first / 2 + i, 0);
      });
      weigh_and_add_bias(two, slot * kFragmentTokens);
      store_up(two, token);
    }
  }

 private:
  using Number = typename C::Number;

  [[nodiscard]] BITMILL_DEVICE uint32_t first_row() const { return tile_.row + place_.warp * kTileRows; }
  [[nodiscard]] BITMILL_DEVICE float bias(uint32_t i) const {
    return widen_half<Number>(p_.work.epilogue, biases_[i / 2 % 2]);
  }
  [[nodiscard]] BITMILL_DEVICE bool is_f16() const { return has_f16<Number>(p_.work.epilogue); }

  template <class Value>
  BITMILL_DEVICE void store_narrowed_down(const Value& value) const {
    const Matrix& y = p_.work.epilogue.y;
    const uint32_t col = first_row() + (has_second_vector(place_.lane) ? kVectorCols : 0);
    const uint32_t tokens = col < p_.work.n ? tile_.tokens : 0;
    std::byte* to = y.at(tile_.token + place_.lane / 2, col);
    BITMILL_UNROLL
    for (uint32_t token = 0; token < C::kTokens; token += kFragmentTokens, to += kFragmentTokens * y.row_bytes) {
      if (token >= tile_.tokens) break;
      Fragment fragment;
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 8; ++i) fragment[i] = value(token / 2 + i, bias(i));
      Pairs bits;
      pass_through_staging(bits, place_, fragment, false, false);
      if (token + place_.lane / 2 < tokens) ptx::store_global_x4(to, bits);
    }
  }

  template <class Value>
  BITMILL_DEVICE void store_floats_down(const Value& value) const {
    const Matrix& y = p_.work.epilogue.y;
    const uint32_t row = first_row() + place_.lane / 4, first = place_.lane % 4 * 2;
    const Array<uint32_t, 2> tokens = {row < p_.work.n ? tile_.tokens : 0, row + 8 < p_.work.n ? tile_.tokens : 0};
    std::byte* to = y.at(tile_.token + first, row);
    BITMILL_UNROLL
    for (uint32_t token = 0; token < C::kTokens; token += kTokenTile, to += kTokenTile * y.row_bytes) {
      if (token >= tile_.tokens) break;
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 4; ++i) {
        const float sum = value(token / 2 + i, bias(i));
        auto* element = reinterpret_cast<float*>(to + i % 2 * y.row_bytes) + i / 2 * 8;
        if (token + first + i % 2 < tokens[i / 2]) ptx::store_global(element, sum);
      }
    }
  }

  BITMILL_DEVICE void weigh_and_add_bias(Array<Fragment, 2>& two, uint32_t first) const {
    if (p_.experts.x_weights.data != nullptr) {
      // Lane t loads the weight of the t-th token.
      const uint32_t row = tile_.token + std::min(first + place_.lane, tile_.tokens - 1);
      const uint32_t pair = ptx::load_global(p_.experts.sorted_pairs + row);
      const float own = is_f16() ? weight_of<ptx::F16>(p_.experts.ids, p_.experts.x_weights, pair)
                                 : weight_of<ptx::Bf16>(p_.experts.ids, p_.experts.x_weights, pair);
      ptx::sync_warp();
      ptx::store_shared_float(staging(place_) + place_.lane * sizeof(float), own);
      ptx::sync_warp();
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 16; ++i) {
        const uint32_t token = i / 4 * kTokenTile + place_.lane % 4 * 2 + i % 2;
        two[i / 8][i % 8] *= ptx::load_shared_float(staging(place_) + token * sizeof(float));
      }
    }
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 16; ++i) two[i / 8][i % 8] += bias(i);
  }

  BITMILL_DEVICE void store_up(const Array<Fragment, 2>& two, uint32_t first) const {
    const bool has_gate = p_.experts.activation.has_gate, is_second = has_second_vector(place_.lane);
    Fragment gates, ups;
    if (has_gate) {
      const auto sum = [&](size_t i) { return two[i / 4 % 2][i / 8 * 4 + i % 4]; };
      trade_sides<8>(place_.lane / 4 % 2 == 1, sum, gates, ups);
    } else {
      BITMILL_UNROLL
      for (int i = 0; i < 8; ++i) {
        gates[i] = first / kFragmentTokens % 2 == 0 ? two[0][i] : two[1][i];
        ups[i] = 1;
      }
    }
    activate<8>(p_.experts.activation, gates, ups);
    Pairs bits;
    pass_through_staging(bits, place_, gates, is_f16(), has_gate);
    const uint32_t token = first + (has_gate && is_second ? kFragmentTokens : 0) + place_.lane / 2;
    const uint32_t col = has_gate ? first_row() / 2 : first_row() + (is_second ? kVectorCols : 0);
    if (token < tile_.tokens && col < p_.work.n >> (has_gate ? 1 : 0)) {
      ptx::store_global_x4(p_.work.epilogue.y.at(tile_.token + token, col), bits);
    }
  }

  const Params& p_;
  const PipelinePlace& place_;
  const ExpertTile& tile_;
  Array<uint16_t, 2> biases_ = {};
};

}  // namespace bitmill::kernels
