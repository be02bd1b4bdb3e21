// A stage of a packed weight, 16 rows by 128 columns, as the A operands of 8-bit tensor cores.
//
// A word of 4-bit codes has a lane's upper row in its low nibbles, and its lower row in the high ones. So a register
// gets the columns 2t, 2t + 8, 2t + 1 and 2t + 9 of sixteen, and the quantizer gives x that order too.
//
// Integer codes stay exact, and their scale multiplies the stage's sums. FP4 has several scales in a stage. They go
// into the codes, under the power of two that the largest of them sets. That rounds NVFP4 to E4M3. MXFP4 stays exact
// while its scales lie within 2^14 of each other.
#pragma once

#include <algorithm>

#include "device/byte_weights.hpp"
#include "device/e4m3.cuh"
#include "device/scale_reader.cuh"

namespace bitmill::kernels {

constexpr int kByteSteps = 4;  // instructions in a stage
using ByteOperands = Array<Array<uint32_t, 4>, kByteSteps>;

// Sums stay this many times too small until they have the token's scale. No code of x is as large, so they are finite
// while a row's magnitudes add up to a finite number.
constexpr float kByteShortfall = 512;

// A sum of E4M3 or of INT8 products.
BITMILL_DEVICE float as_float(float sum) { return sum; }
BITMILL_DEVICE float as_float(uint32_t sum) { return static_cast<float>(static_cast<int32_t>(sum)); }

constexpr uint32_t all_bytes(uint32_t byte) { return byte * 0x01010101U; }

// Line i has the magnitudes times the scale whose byte lies i below the top one. The top one takes them near 448.
template <ByteSource Source>
BITMILL_DEVICE void fill_fp4_table(Shared table, uint32_t thread, uint32_t threads) {
  constexpr bool kIsMx = Source == ByteSource::mxfp4;
  BITMILL_NO_UNROLL
  for (uint32_t pair = thread; pair < kFp4TableLines / 2; pair += threads) {
    Array<uint32_t, 4> words;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      const uint32_t line = 2 * pair + i;
      const float scale = kIsMx ? ptx::float_from_bits((127 + 6 - std::min(line, 64U)) << 23)
                                : ptx::float_from_bits(((127 + 5) * 8 + 7 - line) << 20);
      words[2 * i] = narrow_to_codes(0, 0.5F * scale) | narrow_to_codes(scale, 1.5F * scale) << 16;
      words[2 * i + 1] = narrow_to_codes(2 * scale, 3 * scale) | narrow_to_codes(4 * scale, 6 * scale) << 16;
    }
    ptx::store_shared_x4(table + pair * kVectorBytes, words);
  }
}

// `first_row` is the warp's within its panel. Below, `codes` is the lane's first vector and `scales` the panel's first
// scale block in the stage.
template <ByteWeights Weights>
class ByteDecoder {
 public:
  BITMILL_DEVICE ByteDecoder(const WeightParams& weight, const ByteParams& params, uint32_t first_row, uint32_t lane,
                             Shared table = 0)
      : weight_(weight),
        params_(params),
        reader_(weight, nullptr, 0, first_row, lane),
        pair_(first_row % kPanelRows / 2 + lane / 4),
        table_(table) {}

  // Of the lane's two rows in a stage: INT4's zero points in every byte, or the byte of FP4's top scale.
  using Terms = RowPair<uint32_t>;

  // `factors` are what multiplies the two rows' sums over the stage.
  // With `Lasting`, FP4's power of two never falls below what `terms` had, which start as zero.
  template <bool Lasting = false>
  BITMILL_DEVICE void prepare(Terms& terms, RowPair<float>& factors, Shared scales) const {
    if constexpr (Weights.is_fp4()) {
      return prepare_fp4<Lasting>(terms, factors, scales);
    } else if constexpr (Weights.source == ByteSource::int4) {
      const uint32_t both = params_.has_zeros ? ptx::load_shared<uint8_t>(scales + weight_.zeros_offset + pair_) : 0x88;
      terms[0] = all_bytes(both & 0xf), terms[1] = all_bytes(both >> 4);
    }
    // A nibble reads as an E4M3 of 2^-9 times itself, which is the shortfall.
    constexpr float kUnit = Weights.source == ByteSource::int4 && !Weights.integers ? 1 : 1 / kByteShortfall;
    factors[0] = factors[1] = 1;
    if (params_.has_groups) stored_scales(factors, scales);
    BITMILL_UNROLL
    for (float& factor : factors) factor *= kUnit;
  }

  // The operands of 64 columns.
  BITMILL_DEVICE void decode_half(ByteOperands& operands, const Terms& terms, Shared codes, Shared scales,
                                  int half) const {
    if constexpr (Weights.has_nibbles()) {
      Array<uint32_t, 4> words;
      load_nibbles(words, codes, half);
      decode_nibbles(operands, words, terms, scales, half);
    } else {
      BITMILL_UNROLL
      for (int step = 2 * half; step < 2 * half + 2; ++step) decode_bytes(operands[step], codes, step);
    }
  }

  // The same for 4-bit codes in two steps, so that other work can hide the load.
  static BITMILL_DEVICE void load_nibbles(Array<uint32_t, 4>& words, Shared codes, int half) {
    ptx::load_shared_x4(words, codes + half * kSlabBytes);
  }
  BITMILL_DEVICE void decode_nibbles(ByteOperands& operands, const Array<uint32_t, 4>& words, const Terms& terms,
                                     Shared scales, int half) const {
    BITMILL_UNROLL
    for (int i = 0; i < 8; ++i) {
      const int piece = 4 * half + i / 2, row = i % 2;  // of sixteen columns
      operands[piece / 2][i % 4] = Weights.is_fp4() ? decode_fp4(words[i / 2], row, terms[row], scales, piece)
                                                    : decode_int4(words[i / 2] >> 4 * row, terms[row]);
    }
  }

  BITMILL_DEVICE void stored_scales(RowPair<float>& values, Shared scales) const {
    reader_.load_scales(values, scales, 0);
  }

  // A row's only scale waits until the end of K, to meet the token's first. Otherwise `factors` stay as they are.
  BITMILL_DEVICE void final_factors(RowPair<float>& factors, Shared scales) const {
    if (!Weights.is_fp4() && !params_.has_groups) stored_scales(factors, scales);
  }

 private:
  // Any decoder that has float scales of a run-time type will do to read them.
  using Floats = PackedConfig<0, Activations::bf16, kTileRows, kTokenTile>;
  static_assert(Floats::kScaling == Scaling::per_tile && !Floats::kFixedScales);

  static constexpr bool kIsMx = Weights.source == ByteSource::mxfp4;
  static constexpr int kGroupPieces = kIsMx ? 2 : 1;

  // A word of 8-bit codes holds two columns of both rows.
  static BITMILL_DEVICE void decode_bytes(Array<uint32_t, 4>& operand, Shared codes, int step) {
    Array<uint32_t, 4> words;
    ptx::load_shared_x4(words, codes + step / 2 * panel_tile_bytes(Codes::int8) + step % 2 * kSlabBytes);
    BITMILL_UNROLL
    for (int i = 0; i < 4; ++i) {
      operand[i] = ptx::pick_bytes(words[i / 2 * 2], words[i / 2 * 2 + 1], i % 2 == 0 ? 0x6240 : 0x7351);
    }
  }

  // A code plus 128, less its zero point, has its top bit clear just where the difference is negative.
  static BITMILL_DEVICE uint32_t decode_int4(uint32_t word, uint32_t zeros) {
    const uint32_t nibbles = word & all_bytes(0x0f), lifted = nibbles + all_bytes(0x80) - zeros;
    if constexpr (Weights.integers) return lifted ^ all_bytes(0x80);
    return ptx::byte_distances(nibbles, zeros) | (~lifted & all_bytes(0x80));
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t scale_byte(Shared scales, int group, int row) const {
    return ptx::load_shared<uint8_t>(scales + group * kPanelRows + 2 * pair_ + row);
  }

  template <bool Lasting>
  BITMILL_DEVICE void prepare_fp4(Terms& terms, RowPair<float>& factors, Shared scales) const {
    BITMILL_UNROLL
    for (int row = 0; row < 2; ++row) {
      uint32_t top = Lasting ? terms[row] : 0;
      BITMILL_UNROLL
      for (int group = 0; group < 8 / kGroupPieces; ++group) top = std::max(top, scale_byte(scales, group, row));
      terms[row] = kIsMx ? top : top | 7;
      // MXFP4's byte 0 is the subnormal 2^-127.
      factors[row] = kIsMx ? ptx::float_from_bits(std::max(top << 23, 1U << 22)) * (1 / (64 * kByteShortfall))
                           : ptx::float_from_bits((top / 8 + 127 - kE5m3Bias) << 23) * (1 / (32 * kByteShortfall));
    }
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t decode_fp4(uint32_t word, int row, uint32_t top, Shared scales,
                                                   int piece) const {
    Array<uint32_t, 2> line;
    ptx::load_shared_x2(line,
                        table_ + top * kFp4LineBytes - scale_byte(scales, piece / kGroupPieces, row) * kFp4LineBytes);
    // Folding a row's four nibbles into 16 bits swaps the middle two, so they are swapped before.
    const uint32_t nibbles = ptx::pick_bytes(word, 0, 0x3120) >> 4 * row & all_bytes(0x07);
    return ptx::pick_bytes(line[0], line[1], nibbles + (nibbles >> 12)) | (word << 4 * (1 - row) & all_bytes(0x80));
  }

  const WeightParams& weight_;
  const ByteParams& params_;
  ScaleReader<Floats> reader_;
  uint32_t pair_;  // the lane's pair of slots in a scale block
  Shared table_;
};

}  // namespace bitmill::kernels
