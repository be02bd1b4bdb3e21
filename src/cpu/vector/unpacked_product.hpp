// scaled_mm's kernels. Unpacked rows run along K, so a vector holds columns of one row, and the sums of several rows
// are folded into one vector at the end of a chunk.
#if defined(BITMILL_CPU_VECTOR_UNPACKED_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef BITMILL_CPU_VECTOR_UNPACKED_PRODUCT
#undef BITMILL_CPU_VECTOR_UNPACKED_PRODUCT
#else
#define BITMILL_CPU_VECTOR_UNPACKED_PRODUCT
#endif

#include <numeric>

#include "cpu/vector/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace bitmill::cpu::HWY_NAMESPACE {

constexpr int kChunkVectors = kChunkCols / kLanes;
using DecodedRow = std::array<Floats, kChunkVectors>;

HWY_INLINE void decode_row(const uint8_t* codes, DecodedRow& row) {
  const hn::Rebind<uint8_t, decltype(kHalves)> bytes;
  const auto magnitude = hn::Set(kHalves, 0x3f80);
  // The processor's own prefetchers do not follow as many streams as a panel has rows.
  for (int line = 0; line < kChunkCols; line += 64) __builtin_prefetch(codes + 2 * kChunkCols + line);
  for (int i = 0; i < kChunkVectors; i += 2) {
    const auto bits = high_e4m3_as_f16(hn::ShiftLeft<8>(hn::PromoteTo(kHalves, hn::LoadU(bytes, codes + i * kLanes))));
    const auto nans = hn::VecFromMask(kHalves, hn::Eq(hn::And(bits, magnitude), magnitude));
    widen_all_f16s(hn::Or(bits, nans), row[i], row[i + 1]);
  }
}

// Folds `Count` vectors from `first` on into one, in which each has a run of neighbouring lanes.
template <int Count>
HWY_INLINE Floats fold(const Floats* first) {
  if constexpr (Count == 1) {
    return *first;
  } else {
    const Floats low = fold<Count / 2>(first), high = fold<Count / 2>(first + Count / 2);
    return hn::Add(hn::ConcatEven(kFloats, high, low), hn::ConcatOdd(kFloats, high, low));
  }
}

inline void multiply_unpacked_e4m3(const UnpackedChunk& chunk) {
  for (int first = 0; first < kPanelRows; first += kLanes) {
    std::array<DecodedRow, kLanes> rows;
    for (int row = 0; row < kLanes; ++row) decode_row(chunk.codes + (first + row) * chunk.row_stride, rows[row]);
    for (size_t token = 0; token < chunk.totals.size(); ++token) {
      std::array<Floats, kLanes> sums;
      unrolled<kLanes>([&](auto row) BITMILL_INLINE_LAMBDA { sums[row] = hn::Zero(kFloats); });
      for (int i = 0; i < kChunkVectors; ++i) {
        const Floats values = hn::Load(kFloats, &chunk.x[token].values[i * kLanes]);
        unrolled<kLanes>([&](auto row)
                             BITMILL_INLINE_LAMBDA { sums[row] = hn::MulAdd(rows[row][i], values, sums[row]); });
      }
      const hn::ScalableTag<double> doubles;
      const auto scale = hn::Set(doubles, chunk.scales[token] * kE4m3Unit);
      const Floats folded = fold<kLanes>(sums.data());
      double *low = &chunk.totals[token][first], *high = low + kLanes / 2;
      hn::StoreU(hn::MulAdd(hn::PromoteLowerTo(doubles, folded), scale, hn::LoadU(doubles, low)), doubles, low);
      hn::StoreU(hn::MulAdd(hn::PromoteUpperTo(doubles, folded), scale, hn::LoadU(doubles, high)), doubles, high);
    }
  }
}

// The compiler turns these loops into integer dot products.
inline void multiply_unpacked_int8(const UnpackedChunk& chunk) {
  std::array<int16_t, kChunkCols> x;
  for (size_t token = 0; token < chunk.totals.size(); ++token) {
    std::copy_n(chunk.x[token].values.begin(), kChunkCols, x.begin());
    for (int row = 0; row < kPanelRows; ++row) {
      const auto* codes = reinterpret_cast<const int8_t*>(chunk.codes + row * chunk.row_stride);
      chunk.totals[token][row] += std::inner_product(x.begin(), x.end(), codes, 0);
    }
  }
}

}  // namespace bitmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
