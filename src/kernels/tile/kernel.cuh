// The tile kernel: many tokens, on Hopper's warpgroup tensor cores.
//
//   loaders                 ring           1 to 3 warpgroups of 64 rows
//   codes, entries --> | stage | stage | --> decode --> scale --> A --.
//                      |       |       |                             wgmma --> FP32 sums --> (cluster) --> y
//   x ---------------> | stage | stage | ------------------------ B --'
//
// y is cut into parts. A block stays on its SM and takes one part after another, and its loaders run on into the
// next while it stores the last. Where there are too few parts, a cluster of blocks takes each and shares its K.
#pragma once

#include "kernels/tile/config.cuh"
#include "kernels/tile/exact_multiply.cuh"
#include "kernels/tile/multiply.cuh"
#include "kernels/tile/output.cuh"

namespace bitmill::kernels {

// Whether the warpgroup may scale its weights, and by what the lane must first lift its two rows' scales.
template <class C>
BITMILL_DEVICE bool read_ranges(RowPair<float>& lifts, const TileParams& p, uint32_t first_row, uint32_t lane) {
  constexpr bool kF16 = kIsF16<typename C::Number>;
  lifts[0] = lifts[1] = 1;
  if (Scaler<C>::use(p) == ScaleUse::on_sums) return true;
  // By bytes, since nvcc 13.0 sometimes aborts on a load_global of a struct's first member.
  const auto read = [&](uint32_t i, size_t member) -> uint32_t {
    const size_t row = std::min(first_row + lane / 4 + 8 * i, p.work.n - 1);
    return ptx::load_global(reinterpret_cast<const uint8_t*>(p.row_data) + row * sizeof(RowRange) + member);
  };
  if constexpr (kF16) {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) lifts[i] = ptx::float_from_bits(read(i, offsetof(RowRange, lift)) << 23);
  }
  return (ptx::warp_uniform(read(0, offsetof(RowRange, fits))) & (kF16 ? kFitsF16 : kFitsBf16)) != 0;
}

template <class C>
BITMILL_DEVICE void multiply_part(const TileParams& p, const TilePlace& place, const Part& part, Ring& ring) {
  const uint32_t row = part.row + place.warp * kTileRows;
  const EntryReader<C> entries(p.weight, reinterpret_cast<const RowFactor*>(p.row_data), p.work.n, row, place.lane);
  RowPair<float> lifts;
  const bool fits = read_ranges<C>(lifts, p, row, place.lane);
  ptx::wait_for_previous_kernel();
  const TileOutput<typename C::Number, false> output(p.work, place, part);

  RowPair<float> factors = {1, 1};
  if (Scaler<C>::use(p) == ScaleUse::on_sums) {
    ring.wait_until_full();
    entries.load_scales(factors, ring.stage() + entries_in_stage(p, place), 0);
  }
  typename C::Sums sums = {};
  if (fits) {
    TileMultiplier<C>(p, place, entries, lifts, part.tokens).add(sums, ring);
    if (kIsF16<typename C::Number> && Scaler<C>::use(p) != ScaleUse::on_sums) {
      BITMILL_UNROLL
      for (int i = 0; i < 2; ++i)
        factors[i] = ptx::float_from_bits((254U << 23) - ptx::bits_of_float(lifts[i]));  // 1/x
    }
  } else {
    ExactMultiplier<C>(p, place, entries).add(sums, ring, part.tokens);
  }
  output.template finish<C::kTokens>([&](int i, float bias) {
    return ptx::multiply_add(sums[i] * factors[i / 2 % 2], EntryReader<C>::Decoder::kShortfall, bias);
  });
}

template <class C>
BITMILL_WARPGROUP_KERNEL(C::kBoundThreads)
void tile_kernel(const BITMILL_GRID_CONSTANT TileParams p) {
  if constexpr (ptx::kHasWarpgroups) {
    const TilePlace place = find_tile_place(p.work);
    Ring::set_up(p.work, place, kLoaders);
    if (place.loads) {
      ptx::release_registers<C::kLoaderRegisters>();
      load<C>(p, place);
    } else {
      ptx::claim_registers<C::kMultiplierRegisters>();
      Ring ring(p.work, place);
      for_each_part(p.work, [&](const Part& part) { multiply_part<C>(p, place, part, ring); });
    }
  }
}

}  // namespace bitmill::kernels
