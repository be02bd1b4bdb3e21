// The activation quantizer.
//
//   x --> a thread's pieces of 16 columns --> (norm) --> largest magnitude --> scale --> multiply --> E4M3 or INT8
//                                                        of 8 lanes (a group), or of the block (a token)
//
// A block works on one token, or on several that each take a warp. It holds the pieces in registers, so x is read once
// unless a token with one scale is longer than a pass.
#pragma once

#include <algorithm>

#include "device/e4m3.cuh"
#include "steps/normalize.cuh"
#include "steps/params.hpp"
#include "steps/wait.cuh"

namespace bitmill::kernels {

struct alignas(kVectorBytes) Vector {
  ptx::Array<uint32_t, 4> words;
};

// kPieceCols values of a token, from `col` on. Those past K are zero.
template <class T, bool Integers>
class Piece {
 public:
  BITMILL_DEVICE void load(const Rows<const uint16_t>& x, uint32_t k, uint32_t token, uint32_t col) {
    col_ = col;
    const uint16_t* from = x.at(token, col);
    if (col + kPieceCols <= x.aligned_cols) {
      vectors_[0] = ptx::load_global(reinterpret_cast<const Vector*>(from));
      vectors_[1] = ptx::load_global(reinterpret_cast<const Vector*>(from) + 1);
      return;
    }
    vectors_[0] = vectors_[1] = {};
    if (col >= k) return;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPieceCols; ++i) {
      if (col + i < k) vectors_[i / 8].words[i / 2 % 4] |= uint32_t{ptx::load_global(from)} << i % 2 * 16;
      from += x.col_stride;
    }
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t col() const { return col_; }

  BITMILL_DEVICE void add_squares(float& sum) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPieceCols; ++i) sum = ptx::multiply_add(value(i), value(i), sum);
  }

  // It rounds to x's type, as a norm of its own would. Columns past K stay zero, even in a token of NaN.
  BITMILL_DEVICE void normalize(float factor, const Piece& gamma, uint32_t k) {
    // Before SM90, the compiler would otherwise keep the widened values from the sum of squares, and spill.
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPieceCols / 2 && !ptx::has_sm90(); ++i) ptx::pin(vectors_[i / 4].words[i % 4]);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPieceCols; i += 2) {
      const uint32_t both =
          ptx::narrow_pair<T>(value(i) * factor * gamma.value(i), value(i + 1) * factor * gamma.value(i + 1));
      vectors_[i / 8].words[i / 2 % 4] = col_ + i < k ? both : 0;
    }
  }

  // The bits of the largest magnitude.
  [[nodiscard]] BITMILL_DEVICE uint32_t largest() const {
    uint32_t most = 0;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPieceCols / 2; ++i) {
      const uint32_t magnitudes = pair(i) & both_halves(0x7fff);
      most = std::max(most, std::max(magnitudes, magnitudes << 16));
    }
    return most >> 16;
  }

  static BITMILL_DEVICE float scale_for(uint32_t largest) {
    return activation_scale(ptx::bits_of_float(ptx::widen<T>(static_cast<uint16_t>(largest))), Integers);
  }

  BITMILL_DEVICE void store_codes(const QuantizeParams& p, uint32_t token, float scale) const {
    if (col_ >= p.k) return;
    const float inverse = 1.0F / scale;  // a division per value would take longer than its bytes do
    Vector codes = {};
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPieceCols / 2; ++i) {
      const float first = value(2 * i) * inverse, second = value(2 * i + 1) * inverse;
      codes.words[i / 2] |= (Integers ? ptx::narrow_int8_pair(first, second) : narrow_to_codes(first, second))
                            << i % 2 * 16;
    }
    if (p.form == ActivationForm::values) return store_values(p.codes.at(token, 2 * col_), codes, scale);
    if (p.form == ActivationForm::codes_for_packed) {
      const Vector plain = codes;
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 4; ++i) {
        const uint32_t word = packed_col(4 * i) / 4;
        codes.words[i] = ptx::pick_bytes(plain.words[word], plain.words[word + 2], i % 2 == 0 ? 0x5140 : 0x7362);
      }
    }
    uint8_t* to = p.codes.at(token, col_);
    if (col_ < p.codes.aligned_cols) return ptx::store_global(reinterpret_cast<Vector*>(to), codes);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPieceCols; ++i) {
      if (col_ + i < p.k) ptx::store_global(to, static_cast<uint8_t>(codes.words[i / 4] >> i % 4 * 8));
      to += p.codes.col_stride;
    }
  }

 private:
  // Under a static scale, a value near the end of FP16's range may round past it. NaN stays NaN.
  static BITMILL_DEVICE float value_of(uint32_t code, float scale) {
    constexpr float kLargestF16 = 65504;
    const float value = (Integers ? static_cast<float>(static_cast<int8_t>(code)) : widen_code(code)) * scale;
    if (kIsF16<T> && value > kLargestF16) return kLargestF16;
    return kIsF16<T> && value < -kLargestF16 ? -kLargestF16 : value;
  }

  static BITMILL_DEVICE void store_values(uint8_t* to, const Vector& codes, float scale) {
    BITMILL_UNROLL
    for (uint32_t half = 0; half < 2; ++half) {
      Vector values;
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 4; ++i) {
        const uint32_t both = codes.words[2 * half + i / 2] >> i % 2 * 16;
        values.words[i] = ptx::narrow_pair<T>(value_of(both, scale), value_of(both >> 8, scale));
      }
      ptx::store_global(reinterpret_cast<Vector*>(to) + half, values);
    }
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t pair(uint32_t i) const { return vectors_[i / 4].words[i % 4]; }

  [[nodiscard]] BITMILL_DEVICE float value(uint32_t i) const {
    return ptx::widen<T>(static_cast<uint16_t>(pair(i / 2) >> i % 2 * 16));
  }

  ptx::Array<Vector, 2> vectors_;
  uint32_t col_;
};

// The largest value among each `Lanes` neighbours, in all of them.
template <uint32_t Lanes>
BITMILL_DEVICE uint32_t largest_in_lanes(uint32_t value) {
  BITMILL_UNROLL
  for (uint32_t mask = 1; mask < Lanes; mask *= 2) value = std::max(value, ptx::exchange_lanes(value, mask));
  return value;
}

BITMILL_DEVICE uint32_t largest_in_block(uint32_t value, uint32_t threads) {
  const uint32_t warp = ptx::thread_index().x / kWarpLanes, lane = ptx::thread_index().x % kWarpLanes;
  value = largest_in_lanes<kWarpLanes>(value);
  if (threads == kWarpLanes) return value;
  if (lane == 0) ptx::store_shared_x4(ptx::shared_start() + warp * kVectorBytes, {value, 0, 0, 0});
  ptx::sync_block();
  if (lane < threads / kWarpLanes) value = ptx::load_shared<uint32_t>(ptx::shared_start() + lane * kVectorBytes);
  return largest_in_lanes<kWarpLanes>(value);
}

// The block holds the whole token.
template <class Piece>
BITMILL_DEVICE void normalize_pieces(const QuantizeParams& p, ptx::Array<Piece, kHeldPieces>& held) {
  ptx::Array<Piece, kHeldPieces> gammas;
  float squares = 0;
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kHeldPieces; ++i) gammas[i].load(p.gamma, p.k, 0, held[i].col());
  BITMILL_UNROLL
  for (const Piece& piece : held) piece.add_squares(squares);
  const ptx::Shared words = ptx::shared_start() + p.threads / kWarpLanes * kVectorBytes;
  const float factor = norm_factor(sum_in_block(squares, p.threads, words), p.one_over_k, p.epsilon);
  BITMILL_UNROLL
  for (uint32_t i = 0; i < kHeldPieces; ++i) held[i].normalize(factor, gammas[i], p.k);
}

// Finds and stores the scale of a whole token, of whose first pass `held` is this thread's share.
template <class Piece>
BITMILL_DEVICE float find_token_scale(const QuantizeParams& p, uint32_t token,
                                      const ptx::Array<Piece, kHeldPieces>& held) {
  uint32_t largest = 0;
  BITMILL_UNROLL
  for (const Piece& piece : held) largest = std::max(largest, piece.largest());
  BITMILL_NO_UNROLL
  for (uint32_t col = held[0].col() + p.pass_cols; col < p.k; col += p.threads * kPieceCols) {
    Piece later;
    later.load(p.x, p.k, token, col);
    largest = std::max(largest, later.largest());
  }
  const float scale = Piece::scale_for(largest_in_block(largest, p.threads));
  if (ptx::thread_index().x == 0) ptx::store_global(p.scales.at(token, 0), scale);
  return scale;
}

template <class Piece>
BITMILL_DEVICE float find_group_scale(const QuantizeParams& p, uint32_t token, const Piece& piece) {
  const float scale = Piece::scale_for(largest_in_lanes<kBlockSide / kPieceCols>(piece.largest()));
  if (piece.col() % kBlockSide == 0 && piece.col() < p.k) {
    ptx::store_global(p.scales.at(token, piece.col() / kBlockSide), scale);
  }
  return scale;
}

template <class T, bool Integers>
BITMILL_KERNEL(kStepRegisters)
void quantize_kernel(const QuantizeParams p) {
  const uint32_t token = ptx::block_index().x * p.tokens + ptx::thread_index().y;
  if (token >= p.x.count) return;
  uint32_t first = ptx::block_index().y * p.threads * kHeldPieces * kPieceCols;
  const uint32_t ahead = ptx::thread_index().x * kHeldPieces * kPieceCols;  // gamma comes from DRAM
  if (token == 0 && ahead < p.gamma.aligned_cols) ptx::prefetch_l2(p.gamma.data + ahead);
  wait_between_products(p.x.count);

  float scale = p.kind == ActivationScales::given ? ptx::load_global(p.scales.data) : 0.0F;
  BITMILL_NO_UNROLL
  do {
    ptx::Array<Piece<T, Integers>, kHeldPieces> held;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kHeldPieces; ++i) {
      held[i].load(p.x, p.k, token, first + (i * p.threads + ptx::thread_index().x) * kPieceCols);
    }
    if (p.gamma.data != nullptr) normalize_pieces(p, held);
    if (p.kind == ActivationScales::per_token && first == 0) scale = find_token_scale(p, token, held);
    BITMILL_UNROLL
    for (const auto& piece : held) {
      if (p.kind == ActivationScales::per_group) scale = find_group_scale(p, token, piece);
      piece.store_codes(p, token, scale);
    }
    first += p.pass_cols;
  } while (first < p.k);
}

}  // namespace bitmill::kernels
