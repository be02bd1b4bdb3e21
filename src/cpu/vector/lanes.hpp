// The vectors of the kernels on a packed weight. A lane is a pair of rows, so no sum crosses lanes.
//
// A vector takes a part of a panel: all its 16 pairs with AVX-512, 8 with AVX2, and 4 elsewhere. Highway's kind of
// include guard lets each of these files be read once for each instruction set.
#if defined(BITMILL_CPU_VECTOR_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef BITMILL_CPU_VECTOR_LANES
#undef BITMILL_CPU_VECTOR_LANES
#else
#define BITMILL_CPU_VECTOR_LANES
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace bitmill::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<int32_t> kInts;
constexpr hn::ScalableTag<uint32_t> kWords;
constexpr hn::ScalableTag<uint16_t> kHalves;
constexpr hn::ScalableTag<uint8_t> kBytes;
constexpr hn::ScalableTag<int8_t> kSignedBytes;
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Words = hn::Vec<decltype(kWords)>;

constexpr int kLanes = hn::MaxLanes(kFloats), kParts = kRowPairs / kLanes;
constexpr int kRegisters = HWY_ARCH_X86 && kLanes < 16 ? 16 : 32;

// Few processors lack AVX2, so the kernels for those are kept quick to compile.
constexpr bool kIsTuned = HWY_TARGET != HWY_SSE2;

// Something for the upper rows and for the lower rows. GCC copies a whole one in pieces of 16 bytes, which stalls the
// loads that follow, so copy each side.
template <class T>
using Pair = std::array<T, 2>;

HWY_INLINE float* totals_of(PanelTotals& totals, int part, int side) {
  return &totals.values[side * kRowPairs + part * kLanes];
}

HWY_INLINE void add_scaled(float* totals, Floats sums, Floats scales) {
  hn::Store(hn::MulAdd(sums, scales, hn::Load(kFloats, totals)), kFloats, totals);
}

// Calls visit(i) for each i below Count, as a std::integral_constant, so that arrays of vectors stay in registers.
template <int Count, class Visit>
HWY_INLINE void unrolled(const Visit& visit) {
  if constexpr (Count > 0) {
    unrolled<Count - 1>(visit);
    visit(std::integral_constant<int, Count - 1>{});
  }
}
#define BITMILL_INLINE_LAMBDA __attribute__((always_inline))

// Calls visit(first, count) for runs of `Most` tokens, and then of 4, 3, 2 and 1. The count is a
// std::integral_constant.
template <int Most, class Visit>
HWY_INLINE void for_each_run(int64_t first, int64_t end, const Visit& visit) {
  for (; first + Most <= end; first += Most) visit(first, std::integral_constant<int, Most>{});
  if constexpr (Most > 1) for_each_run<std::min(Most - 1, 4)>(first, end, visit);
}

// The low halves of the words, and then their high halves.
HWY_INLINE hn::Vec<decltype(kHalves)> sort_halves(Words words) {
  const hn::Repartition<uint64_t, decltype(kWords)> wide;
  const auto in_blocks = hn::BitCast(
      wide,
      hn::TableLookupBytes(words, hn::Dup128VecFromValues(kWords, 0x05040100, 0x0d0c0908, 0x07060302, 0x0f0e0b0a)));
  if constexpr (kLanes == 4) {
    return hn::BitCast(kHalves, in_blocks);
  } else if constexpr (kLanes == 8) {
    return hn::BitCast(kHalves, hn::Per4LaneBlockShuffle<3, 1, 2, 0>(in_blocks));
  } else {
    return hn::BitCast(kHalves, hn::ConcatEven(wide, hn::Reverse2(wide, in_blocks), in_blocks));
  }
}

// The low and the high halves of some words as BF16s, widened.
HWY_INLINE void widen_bf16s(Words words, Floats& low, Floats& high) {
  low = hn::BitCast(kFloats, hn::ShiftLeft<16>(words));
  high = hn::BitCast(kFloats, hn::And(words, hn::Set(kWords, 0xffff0000)));
}

// A whole vector of F16s.
HWY_INLINE void widen_all_f16s(hn::Vec<decltype(kHalves)> bits, Floats& first, Floats& second) {
  const auto f16s = hn::BitCast(hn::Repartition<hwy::float16_t, decltype(kFloats)>(), bits);
  first = hn::PromoteLowerTo(kFloats, f16s);
  second = hn::PromoteUpperTo(kFloats, f16s);
}

// An E4M3 code's fields, moved into those of an F16, give its value over this, since the two biases differ.
constexpr double kE4m3Unit = 256;
HWY_INLINE hn::Vec<decltype(kHalves)> high_e4m3_as_f16(hn::Vec<decltype(kHalves)> bits) {
  const hn::RebindToSigned<decltype(kHalves)> with_sign;
  return hn::And(hn::BitCast(kHalves, hn::ShiftRight<1>(hn::BitCast(with_sign, bits))), hn::Set(kHalves, 0xbf80));
}

}  // namespace bitmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
