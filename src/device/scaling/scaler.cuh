// Multiplies a group's scale into its decoded weights, with one rounding. Accumulators can then stay in the tensor
// cores over all of K. The rows' ranges must allow it.
#pragma once

#include "device/scale_reader.cuh"

namespace bitmill::kernels {

template <class C>
class Scaler {
 public:
  // What a lane needs of one group.
  struct Group {
    RowPair<uint32_t> terms;         // for the decoder
    uint32_t high, low;              // the scales of both rows, as a sum of two
    RowPair<float> scales, offsets;  // with fractional zero points
  };

  BITMILL_DEVICE Scaler(const ScaleReader<C>& reader, const RowPair<float>& lifts) : reader_(reader), lifts_(lifts) {}

  // The host's choice, as a constant where the decoder leaves none.
  [[nodiscard]] static BITMILL_DEVICE ScaleUse use(ScaleUse chosen) {
    if constexpr (C::kScaling == Scaling::nvfp4 || !C::kHasScales)
      return ScaleUse::on_accumulators;  // the decoder does it all
    if constexpr (C::kScaling == Scaling::mxfp4 || C::kZeros == Zeros::fractional) return ScaleUse::one_term;
    if constexpr (C::kFixedScales) return kHoldsScales ? ScaleUse::one_term : ScaleUse::two_terms;
    if constexpr (C::kScaling == Scaling::per_tile) return chosen;
    return chosen == ScaleUse::one_term ? ScaleUse::one_term : ScaleUse::two_terms;
  }

  // Calls visit(use) where that is a constant, for a loop that is to have no branch on it.
  template <class Visit>
  static BITMILL_DEVICE void with_use(ScaleUse chosen, const Visit& visit) {
    if (use(chosen) == ScaleUse::two_terms) return visit(ScaleUse::two_terms);
    if (use(chosen) == ScaleUse::one_term) return visit(ScaleUse::one_term);
    visit(ScaleUse::on_accumulators);
  }

  BITMILL_DEVICE void load(Group& group, Shared scale_block) const {
    RowPair<float> fractions;
    reader_.load_terms(group.terms, fractions, scale_block, 0);
    if constexpr (C::kScales == Scales::bf16 && !kIsF16<Number>) {
      group.high = reader_.load_scale_bits(scale_block, 0);
    } else if constexpr (C::kScaling != Scaling::nvfp4 && C::kHasScales) {
      RowPair<float>& scales = group.scales;
      reader_.load_scales(scales, scale_block, 0);
      BITMILL_UNROLL
      for (int row = 0; row < 2; ++row) {
        if constexpr (kIsF16<Number>) scales[row] *= lifts_[row];
        if constexpr (C::kZeros == Zeros::fractional) {
          group.offsets[row] = fractions[row] * (scales[row] * (-1 / ScaleReader<C>::Decoder::kShortfall));
        }
      }
      group.high = ptx::narrow_pair<Number>(scales[0], scales[1]);
      if constexpr (!kLeavesLow) group.low = low_of(group);
    }
  }

  // Step i of `weights` belongs to group i * Groups / Steps.
  template <int Steps, int Groups>
  static BITMILL_DEVICE void apply(Array<Array<uint32_t, 4>, Steps>& weights, const Array<Group, Groups>& groups,
                                   ScaleUse use) {
    const auto for_each_pair = [&](const auto& scaled) {
      BITMILL_UNROLL
      for (int i = 0; i < 4 * Steps; ++i) {
        weights[i / 4][i % 4] = scaled(weights[i / 4][i % 4], groups[i / 4 * Groups / Steps], i % 2);
      }
    };
    if constexpr (C::kZeros == Zeros::fractional) {
      for_each_pair([](uint32_t pair, const Group& group, int row) {
        return ptx::narrow_pair<Number>(ptx::multiply_add(half<0>(pair), group.scales[row], group.offsets[row]),
                                        ptx::multiply_add(half<1>(pair), group.scales[row], group.offsets[row]));
      });
    } else if (use == ScaleUse::one_term) {
      for_each_pair([](uint32_t pair, const Group& group, int row) {
        return ptx::multiply_pairs<Number>(pair, of_row(group.high, row));
      });
    } else if (use == ScaleUse::two_terms) {
      // The small product is rounded too, but by only a few hundredths of the last place of the sum.
      for_each_pair([](uint32_t pair, const Group& group, int row) {
        const uint32_t low = of_row(kLeavesLow ? low_of(group) : group.low, row);
        return ptx::multiply_add_pairs<Number>(pair, of_row(group.high, row), ptx::multiply_pairs<Number>(pair, low));
      });
    }
  }

 private:
  using Number = typename C::Number;

  static constexpr bool kHoldsScales = C::kScales == Scales::bf16 || (C::kScales == Scales::f16 && kIsF16<Number>);
  // With a group for every step, working the second term out where there may be no use for it would show.
  static constexpr bool kLeavesLow = C::kScaling == Scaling::any_group;

  static BITMILL_DEVICE uint32_t low_of(const Group& group) {
    return ptx::narrow_pair<Number>(group.scales[0] - half<0>(group.high), group.scales[1] - half<1>(group.high));
  }
  template <int Half>
  static BITMILL_DEVICE float half(uint32_t pair) {
    return ptx::widen<Number>(static_cast<uint16_t>(pair >> (16 * Half)));
  }
  static BITMILL_DEVICE uint32_t of_row(uint32_t both, int row) {
    return row == 0 ? ptx::repeat_half<0>(both) : ptx::repeat_half<1>(both);
  }

  const ScaleReader<C>& reader_;
  const RowPair<float>& lifts_;
};

}  // namespace bitmill::kernels
