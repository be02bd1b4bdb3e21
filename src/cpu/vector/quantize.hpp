// A token to INT8, with the codes and scales that quantize_activations gives.
#if defined(BITMILL_CPU_VECTOR_QUANTIZE) == defined(HWY_TARGET_TOGGLE)
#ifdef BITMILL_CPU_VECTOR_QUANTIZE
#undef BITMILL_CPU_VECTOR_QUANTIZE
#else
#define BITMILL_CPU_VECTOR_QUANTIZE
#endif

#include "cpu/vector/lanes.hpp"
#include "format/w8a8.hpp"

HWY_BEFORE_NAMESPACE();
namespace bitmill::cpu::HWY_NAMESPACE {

HWY_INLINE float scale_of_block(const float* values, int count) {
  Ints largest = hn::Zero(kInts);
  for (int i = 0; i < count; i += kLanes)
    largest = hn::Max(largest, hn::BitCast(kInts, hn::Abs(hn::Load(kFloats, values + i))));
  return activation_scale(hn::ReduceMax(kInts, largest), true);
}

// Returns the sum of the codes.
HWY_INLINE int32_t store_codes(const float* values, int count, float scale, int8_t* to) {
  const hn::Rebind<int8_t, decltype(kInts)> bytes;
  const Floats inverse = hn::Set(kFloats, 1 / scale);
  Ints sums = hn::Zero(kInts);
  for (int i = 0; i < count; i += kLanes) {
    const Floats scaled = hn::Mul(hn::Load(kFloats, values + i), inverse);
    const Floats within =
        hn::Clamp(hn::IfThenZeroElse(hn::IsNaN(scaled), scaled), hn::Set(kFloats, -128), hn::Set(kFloats, 127));
    const Ints codes = hn::NearestInt(within);
    sums = hn::Add(sums, codes);
    hn::StoreU(hn::DemoteTo(bytes, codes), bytes, to + i);
  }
  return hn::ReduceSum(kInts, sums);
}

inline void quantize(const IntegerToken& token) {
  const hn::Full128<int8_t> piece;
  const auto order = hn::Dup128VecFromValues(piece, 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
  IntegerChunk* to = token.to;
  for (const FloatChunk& chunk : token.values) {
    const int blocks = kChunkCols / token.block;
    for (int i = 0; i < blocks; ++i) {
      to->scales[i] = token.scale ? *token.scale : scale_of_block(&chunk.values[i * token.block], token.block);
    }
    for (int i = 0; i < blocks; ++i) {
      const int32_t sum =
          store_codes(&chunk.values[i * token.block], token.block, to->scales[i], &to->codes[i * token.block]);
      to->sums[i] = static_cast<float>(sum);
      to->starts[i] = -token.zero * sum;
    }
    for (int col = 0; col < kChunkCols; col += kPieceCols) {
      hn::StoreU(hn::TableLookupBytes(hn::LoadU(piece, &to->codes[col]), order), piece, &to->codes[col]);
    }
    to += token.chunk_stride;
  }
}

}  // namespace bitmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
