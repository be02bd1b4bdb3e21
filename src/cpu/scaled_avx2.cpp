// scaled_mm's CPU kernel for AVX2, FMA and F16C. Unpacked rows run along K, so a vector holds eight columns of one
// row, and the sums of eight rows are folded into one vector at the end of an interval.
#include "cpu/scaled_interval.hpp"

#ifdef __x86_64__

#include <immintrin.h>

#define BITMILL_AVX2 [[gnu::target("avx2,fma,f16c")]]
#define BITMILL_AVX2_INLINE [[gnu::target("avx2,fma,f16c"), gnu::always_inline]] inline

namespace bitmill::cpu {
namespace {

constexpr int kLanes = 8;
constexpr int kVectors = kIntervalCols / kLanes;
constexpr double kUnit = 256;  // E4M3's bias is 8 less than F16's
constexpr int kRowPrefetchBytes = 2 * kIntervalCols;

using DecodedRow = __m256[kVectors];

BITMILL_AVX2_INLINE void decode(const uint8_t* codes, DecodedRow& row) {
  const __m256i magnitude = _mm256_set1_epi16(0x3f80);
  // The processor's own prefetchers do not follow as many streams as a panel has rows.
  for (int line = 0; line < kIntervalCols; line += 64) __builtin_prefetch(codes + kRowPrefetchBytes + line);
  for (int i = 0; i < kVectors; i += 2) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(codes + i * kLanes));
    const __m256i fields = _mm256_slli_epi16(_mm256_cvtepi8_epi16(bytes), 7) & _mm256_set1_epi16(~0x4000);
    const __m256i halves = fields | _mm256_cmpeq_epi16(fields & magnitude, magnitude);  // NaN stays NaN
    row[i] = _mm256_cvtph_ps(_mm256_castsi256_si128(halves));
    row[i + 1] = _mm256_cvtph_ps(_mm256_extracti128_si256(halves, 1));
  }
}

// Lane r of the result is the product of row r and x.
BITMILL_AVX2_INLINE __m256 multiply(const DecodedRow (&rows)[kLanes], const float* x) {
  __m256 sums[kLanes] = {};
#pragma GCC unroll 4
  for (int i = 0; i < kVectors; ++i) {
    const __m256 values = _mm256_loadu_ps(x + i * kLanes);
#pragma GCC unroll 8
    for (int row = 0; row < kLanes; ++row) sums[row] = _mm256_fmadd_ps(rows[row][i], values, sums[row]);
  }
  const __m256 low = _mm256_hadd_ps(_mm256_hadd_ps(sums[0], sums[1]), _mm256_hadd_ps(sums[2], sums[3]));
  const __m256 high = _mm256_hadd_ps(_mm256_hadd_ps(sums[4], sums[5]), _mm256_hadd_ps(sums[6], sums[7]));
  return _mm256_permute2f128_ps(low, high, 0x20) + _mm256_permute2f128_ps(low, high, 0x31);
}

BITMILL_AVX2_INLINE void add_scaled(double* totals, __m128 sums, __m256d scale) {
  _mm256_storeu_pd(totals, _mm256_fmadd_pd(_mm256_cvtps_pd(sums), scale, _mm256_loadu_pd(totals)));
}

BITMILL_AVX2 void multiply_rows(const ScaledInterval& interval, int first_row) {
  DecodedRow rows[kLanes];
  for (int row = 0; row < kLanes; ++row) decode(interval.codes + (first_row + row) * interval.row_stride, rows[row]);
  for (size_t token = 0; token < interval.totals.size(); ++token) {
    const __m256 sums = multiply(rows, interval.x + token * kIntervalCols);
    const __m256d scale = _mm256_set1_pd(interval.scales[token] * kUnit);
    double* totals = &interval.totals[token][first_row];
    add_scaled(totals, _mm256_castps256_ps128(sums), scale);
    add_scaled(totals + 4, _mm256_extractf128_ps(sums, 1), scale);
  }
}

}  // namespace

void multiply_interval_avx2(const ScaledInterval& interval) {
  for (int row = 0; row < kPanelRows; row += kLanes) multiply_rows(interval, row);
}

}  // namespace bitmill::cpu

#endif  // __x86_64__
