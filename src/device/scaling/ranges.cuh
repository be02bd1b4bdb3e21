// What a warp that scales its weights does before its first product and after its last.
#pragma once

#include <algorithm>

#include "device/scale_reader.cuh"

namespace bitmill::kernels {

// A lane's view of its two rows' ranges. Making it only starts the loads.
template <class C>
class Ranges {
 public:
  BITMILL_DEVICE Ranges(ScaleUse use, const void* ranges, uint32_t n, uint32_t first_row, uint32_t lane) {
    if (use == ScaleUse::on_accumulators) return;
    // By bytes, since nvcc 13.0 sometimes aborts on a load_global of a struct's first member.
    const auto read = [&](uint32_t i, size_t member) -> uint32_t {
      const size_t row = std::min(first_row + lane / 4 + 8 * i, n - 1);
      return ptx::load_global(static_cast<const uint8_t*>(ranges) + row * sizeof(RowRange) + member);
    };
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2 && kF16; ++i) lifts_[i] = read(i, offsetof(RowRange, lift));
    fits_ = read(0, offsetof(RowRange, fits));
  }

  // Whether the warp may scale its weights. It calls together.
  [[nodiscard]] BITMILL_DEVICE bool fit() const { return (ptx::warp_uniform(fits_) & kFits) != 0; }

  // The powers of two by which the lane must then first multiply a row's scales, and at the end its accumulators.
  [[nodiscard]] BITMILL_DEVICE float lift(int row) const { return power(lifts_[row]); }
  [[nodiscard]] BITMILL_DEVICE float drop(int row) const { return power(2 * kOne - lifts_[row]); }

 private:
  static constexpr bool kF16 = kIsF16<typename C::Number>;
  static constexpr uint32_t kFits = kF16 ? kFitsF16 : kFitsBf16;
  static constexpr uint32_t kOne = 127;  // as a float's exponent

  static BITMILL_DEVICE float power(uint32_t exponent) { return ptx::float_from_bits(exponent << 23); }

  RowPair<uint32_t> lifts_ = {kOne, kOne};
  uint32_t fits_ = kFits;
};

// What one block along K adds to an output. It is never -0, which only some ways of adding the partials would keep.
template <class C>
BITMILL_DEVICE float partial_of_output(float sum, float factor, float bias) {
  return ptx::multiply_add(sum * factor, ScaleReader<C>::Decoder::kShortfall, bias + 0.0F);
}

}  // namespace bitmill::kernels
