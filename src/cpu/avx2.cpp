// The CPU kernels for AVX2, FMA and F16C. In matmul's, a vector holds eight rows, so no sum crosses lanes and a group
// may end at any column.
//
//   two tiles --transpose--> columns of 32 rows --widen--> floats --times x--> an interval's sums --scale--> totals
//
// Only functions of this file carry the target attribute, so no AVX code reaches a shared inline function.
// Arrays of vectors are plain, because std::array drops the attributes of vector types.
#include "cpu/panel.hpp"

#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>

#include "format/numbers.hpp"
#include "format/rows.hpp"

#define BITMILL_AVX2 [[gnu::target("avx2,fma,f16c")]]
#define BITMILL_AVX2_INLINE [[gnu::target("avx2,fma,f16c"), gnu::always_inline]] inline

namespace bitmill::cpu {
namespace {

constexpr int kParts = kPanelRows / 8;  // vectors per column
constexpr int kTokensAtOnce = 3;        // their sums fill 12 of the 16 registers
constexpr int kPrefetchBytes = 4096;

// One float per row of the panel.
struct Column {
  __m256 part[kParts];
};

BITMILL_AVX2_INLINE __m128i load16(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }
BITMILL_AVX2_INLINE __m128i load8(const void* from) { return _mm_loadl_epi64(static_cast<const __m128i*>(from)); }

// ---- Scales and zero points ----

// Loads eight of a scale block's scales or fractional zero points, from slot 8 * part on.
BITMILL_AVX2_INLINE __m256 load_float_slots(Scales type, const std::byte* slots, size_t part) {
  if (type == Scales::f32) return _mm256_loadu_ps(reinterpret_cast<const float*>(slots) + 8 * part);
  if (type == Scales::f16) return _mm256_cvtph_ps(load16(slots + 16 * part));
  if (type == Scales::bf16)
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtepu16_epi32(load16(slots + 16 * part)), 16));
  const __m256i bytes = _mm256_cvtepu8_epi32(load8(slots + 8 * part));
  if (type == Scales::e4m3) {
    return _mm256_castsi256_ps(
        _mm256_add_epi32(_mm256_slli_epi32(bytes, 20), _mm256_set1_epi32((127 - kE5m3Bias) << 23)));
  }
  // E8M0's byte 0 is the subnormal 2^-127.
  return _mm256_castsi256_ps(_mm256_max_epi32(_mm256_slli_epi32(bytes, 23), _mm256_set1_epi32(1 << 22)));
}

BITMILL_AVX2_INLINE __m256 load_zero_slots(const Format& format, const std::byte* slots, size_t part) {
  if (format.zeros == Zeros::fractional) return load_float_slots(format.scales, slots, part);
  if (code_bits(format.codes) == 8) return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(load8(slots + 8 * part)));
  const __m256i word = _mm256_broadcastd_epi32(_mm_loadu_si32(slots + 4 * part));
  const __m256i shifted = _mm256_srlv_epi32(word, _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
  return _mm256_cvtepi32_ps(_mm256_and_si256(shifted, _mm256_set1_epi32(15)));
}

// Slots alternate between a tile's upper and lower eight rows.
BITMILL_AVX2_INLINE void slots_to_rows(Column& column) {
  const __m256i evens_first = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
  for (int part = 0; part < kParts; part += 2) {
    const __m256 a = _mm256_permutevar8x32_ps(column.part[part], evens_first);
    const __m256 b = _mm256_permutevar8x32_ps(column.part[part + 1], evens_first);
    column.part[part] = _mm256_permute2f128_ps(a, b, 0x20);
    column.part[part + 1] = _mm256_permute2f128_ps(a, b, 0x31);
  }
}

BITMILL_AVX2_INLINE Column load_scales(const Format& format, const std::byte* scale_block) {
  Column scales;
  if (format.is_dense()) {
    for (__m256& part : scales.part) part = _mm256_set1_ps(1);
    return scales;
  }
  if (format.sharing == Sharing::block) {  // the scale block is too short for eight F32 slots
    const __m256 slots = format.scales == Scales::f32 ? _mm256_castps128_ps256(_mm_castsi128_ps(load16(scale_block)))
                                                      : load_float_slots(format.scales, scale_block, 0);
    for (__m256& part : scales.part) part = _mm256_broadcastss_ps(_mm256_castps256_ps128(slots));
    return scales;
  }
  for (int part = 0; part < kParts; ++part) scales.part[part] = load_float_slots(format.scales, scale_block, part);
  slots_to_rows(scales);
  return scales;
}

BITMILL_AVX2_INLINE Column load_zeros(const Format& format, const std::byte* slots) {
  Column zeros;
  for (int part = 0; part < kParts; ++part) zeros.part[part] = load_zero_slots(format, slots, part);
  slots_to_rows(zeros);
  return zeros;
}

// ---- Codes ----

// Gathers the same 16 bytes from eight rows' lanes, 64 bytes apart, of both tiles. In each half of out[i], which is
// one tile's, are byte 2i of the eight rows and then byte 2i + 1, or else their 16-bit code i.
template <Codes kCodes>
BITMILL_AVX2_INLINE void transpose(const std::byte* lane, __m256i (&out)[8]) {
  constexpr int kLowerTile = tile_bytes(kCodes);
  constexpr bool kWide = code_bits(kCodes) == 16;
  __m256i in[8];
  for (size_t row = 0; row < 8; ++row)
    out[row] = _mm256_set_m128i(load16(lane + kLowerTile + 64 * row), load16(lane + 64 * row));
  // Three perfect shuffles transpose eight vectors.
  for (int round = 0; round < 3; ++round) {
    std::copy_n(out, 8, in);
    for (size_t i = 0; i < 4; ++i) {
      out[2 * i] = kWide ? _mm256_unpacklo_epi16(in[i], in[i + 4]) : _mm256_unpacklo_epi8(in[i], in[i + 4]);
      out[2 * i + 1] = kWide ? _mm256_unpackhi_epi16(in[i], in[i + 4]) : _mm256_unpackhi_epi8(in[i], in[i + 4]);
    }
  }
}

// An 8-bit float's fields, moved into those of an F16, give its value over this, since the two biases differ.
constexpr double f16_unit(Codes codes) { return power_of_two(16 - (1 << code_type(codes).exponent_bits) / 2); }

// No 4-bit code's value has more than three significant bits, so the low byte of its F16 is zero. These are the high
// ones.
constexpr std::array<uint8_t, 16> high_bytes(Codes codes) {
  std::array<uint8_t, 16> table{};
  for (uint32_t code = 0; code < table.size(); ++code) {
    const auto value = std::bit_cast<uint32_t>(static_cast<float>(code_value(codes, code) - middle_code(codes)));
    while (std::bit_cast<uint32_t>(from_f16(table[code] << 8)) != value) ++table[code];
  }
  return table;
}

// The codes of a panel's two tiles, by column. They are kept as F16 where that is cheap to make, since one instruction
// widens it, and else as bytes.
template <Codes kCodes, bool kZeros>
class Columns {
 public:
  static constexpr int kCols = tile_cols(kCodes), kPanelTileBytes = panel_tile_bytes(kCodes);
  static constexpr bool kHasZeros = kZeros;
  static constexpr CodeType kType = code_type(kCodes);
  static constexpr double kUnit = kType.bits == 8 && !is_integer(kCodes) ? f16_unit(kCodes) : 1;
  static_assert(kType.bits == 16 ? kType.exponent_bits == 5 || kType.exponent_bits == 8 : kType.exponent_bits <= 5,
                "a float code must be BF16, or fit the fields of an F16");

  BITMILL_AVX2_INLINE void load(const std::byte* tiles) {
    constexpr size_t kSlabs = kPanelTileBytes / 2 / kSlabBytes;
    for (size_t slab = 0; slab < kSlabs; ++slab) {
      for (size_t lane = 0; lane < 4; ++lane) {
        const std::byte* ahead = tiles + kPrefetchBytes + (slab * 4 + lane) * 256;
        for (size_t line = 0; line < 4; ++line) __builtin_prefetch(ahead + 64 * line);
        __m256i bytes[8];
        transpose<kCodes>(tiles + slab * kSlabBytes + lane * 16, bytes);
        auto* first = &columns_[slab * kCols / kSlabs + 2 * lane];
        for (int i = 0; i < 8; ++i) {
          if constexpr (code_bits(kCodes) == 16) {
            first[i / 4 * 8 + i % 2][i / 2 % 2] = bytes[i];
          } else {
            place(bytes[i], first + i / 2 * kCols / 8 + i % 2);
          }
        }
      }
    }
  }

  // code - zero, for eight rows.
  [[nodiscard]] BITMILL_AVX2_INLINE __m256 value(int64_t col, int part, const Column& zeros) const {
    const auto* bytes = reinterpret_cast<const std::byte*>(columns_[col]);
    if constexpr (kType.exponent_bits == 8) {
      return load_float_slots(Scales::bf16, bytes, part % 2 * 2 + part / 2);
    } else if constexpr (kHalves) {
      return _mm256_cvtph_ps(load16(bytes + part % 2 * 32 + part / 2 * 16));
    } else if constexpr (kZeros) {
      return _mm256_sub_ps(_mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(load8(bytes + 8 * part))), zeros.part[part]);
    } else {
      return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(load8(bytes + 8 * part)));
    }
  }

 private:
  static constexpr bool kHalves = !(kType.bits == 8 && is_integer(kCodes)) && !kZeros;
  using Stored = __m256i[kHalves ? 2 : 1];  // F16s come as the upper rows of both tiles, then the lower rows

  // 8-bit codes: `bytes` is one column. 4-bit codes: it is this column and the eighth after it, with the tiles' upper
  // rows in the low nibbles.
  BITMILL_AVX2_INLINE static void place(__m256i bytes, Stored* column) {
    const __m256i none = _mm256_setzero_si256();
    if constexpr (kType.bits == 8 && is_integer(kCodes)) {
      column[0][0] = kZeros ? _mm256_xor_si256(bytes, _mm256_set1_epi8(-128)) : bytes;
    } else if constexpr (kType.bits == 8) {
      constexpr int kShift = 5 - kType.exponent_bits;
      const __m256i without_copied_sign = _mm256_set1_epi16(INT16_MIN | INT16_MAX >> kShift);
      column[0][0] =
          _mm256_and_si256(_mm256_srai_epi16(_mm256_unpacklo_epi8(none, bytes), kShift), without_copied_sign);
      column[0][1] =
          _mm256_and_si256(_mm256_srai_epi16(_mm256_unpackhi_epi8(none, bytes), kShift), without_copied_sign);
    } else {
      const __m256i upper = _mm256_and_si256(bytes, _mm256_set1_epi8(15));
      const __m256i lower = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(15));
      if constexpr (kZeros) {
        column[0][0] = _mm256_unpacklo_epi64(upper, lower);
        column[8][0] = _mm256_unpackhi_epi64(upper, lower);
      } else {
        const __m256i table = _mm256_broadcastsi128_si256(load16(kHighBytes.data()));
        for (int rows = 0; rows < 2; ++rows) {
          const __m256i high = _mm256_shuffle_epi8(table, rows == 0 ? upper : lower);
          column[0][rows] = _mm256_unpacklo_epi8(none, high);
          column[8][rows] = _mm256_unpackhi_epi8(none, high);
        }
      }
    }
  }

  static constexpr auto kHighBytes = kType.bits == 4 ? high_bytes(kCodes) : std::array<uint8_t, 16>{};
  alignas(64) Stored columns_[kCols];
};

// Columns that are already floats, for when many tokens use them.
struct FloatColumns {
  [[nodiscard]] BITMILL_AVX2_INLINE __m256 value(int64_t col, int part, const Column& /*zeros*/) const {
    return columns[col].part[part];
  }
  alignas(64) Column columns[kIntervalCols];
};

// ---- Products ----

// Some columns of one tile that share a group.
struct Interval {
  int64_t begin, end;
  const float* x;  // the first token's value for the tile's column 0
  int64_t x_stride;
  Column zeros;
  __m256d scales[2 * kParts];
};

template <int kTokens, class Source>
BITMILL_AVX2_INLINE void add_column(const Source& source, const Interval& interval, const float* x, int64_t col,
                                    __m256 (&sums)[kTokens][kParts]) {
#pragma GCC unroll 4
  for (int part = 0; part < kParts; ++part) {
    const __m256 weights = source.value(col, part, interval.zeros);
#pragma GCC unroll 4
    for (int token = 0; token < kTokens; ++token) {
      sums[token][part] =
          _mm256_fmadd_ps(weights, _mm256_set1_ps(x[token * interval.x_stride + col]), sums[token][part]);
    }
  }
}

// Adds the interval's products with kTokens tokens to their totals. One token needs eight sums in flight to hide the
// latency of FMA, so even and odd columns are summed apart. More tokens do the same, to give each the same bits.
template <int kTokens, class Source>
BITMILL_AVX2_INLINE void multiply(const Source& source, const Interval& interval, int64_t first_token,
                                  PanelTotals* totals) {
  const float* x = interval.x + first_token * interval.x_stride;
  __m256 even[kTokens][kParts] = {};
  __m256 odd[kTokens][kParts] = {};
  int64_t done = interval.begin;
  for (; kTokens == 1 && done + 2 <= interval.end; done += 2) {
    add_column(source, interval, x, done, even);
    add_column(source, interval, x, done + 1, odd);
  }
#pragma GCC unroll 2
  for (int64_t col = done; col < interval.end; col += 2) add_column(source, interval, x, col, even);
#pragma GCC unroll 2
  for (int64_t col = done + 1; col < interval.end; col += 2) add_column(source, interval, x, col, odd);
#pragma GCC unroll 4
  for (int token = 0; token < kTokens; ++token) {
    double* total = totals[first_token + token].data();
#pragma GCC unroll 8
    for (size_t quad = 0; quad < 2 * kParts; ++quad) {
      const __m256 sum = even[token][quad / 2] + odd[token][quad / 2];
      const __m256d wide = _mm256_cvtps_pd(quad % 2 == 0 ? _mm256_castps256_ps128(sum) : _mm256_extractf128_ps(sum, 1));
      _mm256_storeu_pd(total + 4 * quad,
                       _mm256_fmadd_pd(wide, interval.scales[quad], _mm256_loadu_pd(total + 4 * quad)));
    }
  }
}

template <class Source>
BITMILL_AVX2_INLINE void multiply_tokens(const Source& source, const Interval& interval,
                                         std::span<PanelTotals> totals) {
  int64_t token = 0;
  for (; token + kTokensAtOnce <= std::ssize(totals); token += kTokensAtOnce) {
    multiply<kTokensAtOnce>(source, interval, token, totals.data());
  }
  if (std::ssize(totals) - token == 2) multiply<2>(source, interval, token, totals.data());
  if (std::ssize(totals) - token == 1) multiply<1>(source, interval, token, totals.data());
}

template <class Source>
BITMILL_AVX2_INLINE void load_scale_block(const Layout& layout, const std::byte* scale_block, Interval& interval) {
  const Column scales = load_scales(layout.format, scale_block);
  for (size_t part = 0; part < kParts; ++part) {
    interval.scales[2 * part] = _mm256_cvtps_pd(_mm256_castps256_ps128(scales.part[part])) * Source::kUnit;
    interval.scales[2 * part + 1] = _mm256_cvtps_pd(_mm256_extractf128_ps(scales.part[part], 1)) * Source::kUnit;
  }
  if constexpr (Source::kHasZeros) interval.zeros = load_zeros(layout.format, scale_block + layout.zeros_offset);
}

template <class Source>
BITMILL_AVX2 void multiply_panel(const PanelProduct& product) {
  const auto& [layout, packed, panel, x, totals] = product;
  const std::byte* tiles = packed + layout.tile_offset(panel * kPanelRows, 0);
  const std::byte* scale_block = packed + layout.scale_block_offset(panel * kPanelRows, 0);
  Source codes;
  FloatColumns floats;
  Interval interval{};
  interval.x_stride = layout.k;
  int64_t group_end = 0;
  for (int64_t first = 0; first < layout.k; first += Source::kCols, tiles += Source::kPanelTileBytes) {
    codes.load(tiles);
    interval.x = x + first;
    const int64_t cols = std::min<int64_t>(Source::kCols, layout.k - first);
    for (interval.begin = 0; interval.begin < cols; interval.begin = interval.end) {
      if (first + interval.begin == group_end) {
        load_scale_block<Source>(layout, scale_block, interval);
        scale_block += layout.scale_block_bytes;
        group_end += layout.group;
      }
      interval.end = std::min(cols, group_end - first);
      if (totals.size() <= kTokensAtOnce) {
        multiply_tokens(codes, interval, totals);
        continue;
      }
      for (int64_t col = interval.begin; col < interval.end; ++col) {
        for (int part = 0; part < kParts; ++part)
          floats.columns[col].part[part] = codes.value(col, part, interval.zeros);
      }
      multiply_tokens(floats, interval, totals);
    }
  }
}

// ---- scaled_mm ----
// Unpacked rows run along K, so a vector holds eight columns of one row, and the sums of eight rows are folded into one
// vector at the end of an interval.

constexpr int kLanes = 8;
constexpr int kVectors = kIntervalCols / kLanes;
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
    const __m256d scale = _mm256_set1_pd(interval.scales[token] * f16_unit(Codes::e4m3));
    double* totals = &interval.totals[token][first_row];
    add_scaled(totals, _mm256_castps256_ps128(sums), scale);
    add_scaled(totals + 4, _mm256_extractf128_ps(sums, 1), scale);
  }
}

}  // namespace

void multiply_avx2(const PanelProduct& product) {
  with_codes(product.layout.format.codes, [&](auto codes) {
    if (product.layout.format.zeros == Zeros::none) return multiply_panel<Columns<codes.value, false>>(product);
    multiply_panel<Columns<codes.value, is_integer(codes.value)>>(product);
  });
}

void multiply_interval_avx2(const ScaledInterval& interval) {
  for (int row = 0; row < kPanelRows; row += kLanes) multiply_rows(interval, row);
}

}  // namespace bitmill::cpu

#endif  // __x86_64__
