// The new token's queries, key and value: through the norm and RoPE, into shared memory and the cache.
#pragma once

#include "device/e4m3.cuh"
#include "families/attention/place.cuh"
#include "steps/normalize.cuh"

namespace bitmill::kernels {

// A warp takes a head at a time, and a lane whole pairs of RoPE. The constructor needs only
// what `reads_early` promises. All other loads come together, since they are on the path between two products.
template <class C>
class NewToken {
 public:
  BITMILL_DEVICE NewToken(const AttentionParams& p, const AttentionPlace& place)
      : p_(p), place_(place), position_(within(load_index(p.positions, place.sequence, place.sequence), p.rope_rows)) {}

  BITMILL_DEVICE void prefetch(TokenRange range) {
    if (range.end > 0 && place_.writes_cache) page_ = place_.page_of(p_, (range.end - 1) / kCacheTile);
    const uint32_t col = place_.thread;
    if (col < p_.turned) {
      ptx::prefetch_l2(p_.cos.bytes.at(position_, col));
      ptx::prefetch_l2(p_.sin.bytes.at(position_, col));
    }
    for (uint32_t each = col; each < C::kHeadSize; each += kAttentionWarps * kWarpLanes) {
      if (p_.q_gamma.bytes.data != nullptr) ptx::prefetch_l2(p_.q_gamma.bytes.at(0, each));
      if (p_.k_gamma.bytes.data != nullptr) ptx::prefetch_l2(p_.k_gamma.bytes.at(0, each));
    }
  }

  BITMILL_DEVICE void stage(TokenRange range) const {
    Head turns;
    ptx::Array<Head, kRounds> heads, gammas;
    load_turns(turns);
    BITMILL_UNROLL
    for (uint32_t round = 0; round < kRounds; ++round) load(heads[round], gammas[round], row_of(round));
    BITMILL_UNROLL
    for (uint32_t round = 0; round < kRounds; ++round) {
      const uint32_t row = row_of(round);
      if (!exists(row)) continue;
      if (gamma_of(row).bytes.data != nullptr && row != kValueRow) normalize(heads[round], gammas[round]);
      if (row != kValueRow) turn(heads[round], turns);
      store(heads[round], row, range);
    }
  }

 private:
  using Number = typename C::Number;
  static constexpr uint32_t kPairs = C::kHeadSize / (2 * kWarpLanes);  // of a lane
  static constexpr uint32_t kKeyRow = kBlockQueries, kValueRow = kKeyRow + 1, kRounds = 3;
  using Head = ptx::Array<float, 2 * kPairs>;

  // The last round has the key and the value, for the last two warps, which have the fewest queries.
  [[nodiscard]] BITMILL_DEVICE uint32_t row_of(uint32_t round) const {
    return round * kAttentionWarps + (round + 1 < kRounds ? place_.warp : kAttentionWarps - 1 - place_.warp);
  }
  [[nodiscard]] BITMILL_DEVICE bool exists(uint32_t row) const {
    return row < place_.queries || row == kKeyRow || row == kValueRow;
  }
  [[nodiscard]] BITMILL_DEVICE RopePair pair(uint32_t i) const {
    return RopePair::of(place_.lane + i * kWarpLanes, p_.turned, p_.interleaved);
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t col(uint32_t i) const {
    return i % 2 == 0 ? pair(i / 2).first : pair(i / 2).second;
  }
  [[nodiscard]] BITMILL_DEVICE AnyFloats gamma_of(uint32_t row) const {
    return row < kKeyRow ? p_.q_gamma : p_.k_gamma;
  }

  // Each pair's cosine and sine.
  BITMILL_DEVICE void load_turns(Head& turns) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPairs; ++i) {
      const uint32_t index = place_.lane + i * kWarpLanes;
      turns[2 * i] = index < p_.turned ? load_float<Number>(p_.cos, position_, index) : 1.0F;
      turns[2 * i + 1] = index < p_.turned ? load_float<Number>(p_.sin, position_, index) : 0.0F;
    }
  }

  BITMILL_DEVICE void load(Head& values, Head& gamma, uint32_t row) const {
    const uint32_t head =
        row < kKeyRow ? place_.first_query + row : p_.heads * (p_.group + row - kKeyRow) + place_.head;
    const AnyFloats factors = gamma_of(row);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2 * kPairs; ++i) {
      const uint32_t at = head * C::kHeadSize + col(i);
      values[i] = exists(row) ? ptx::widen<Number>(ptx::load_global(p_.qkv.at(place_.sequence, at))) : 0.0F;
      gamma[i] = exists(row) && factors.bytes.data != nullptr ? load_float<Number>(factors, 0, col(i)) : 1.0F;
    }
  }

  BITMILL_DEVICE void normalize(Head& values, const Head& gamma) const {
    float squares = 0;
    BITMILL_UNROLL
    for (const float value : values) squares = ptx::multiply_add(value, value, squares);
    const float factor = norm_factor(sum_in_warp(squares), 1.0F / C::kHeadSize, p_.epsilon);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2 * kPairs; ++i) values[i] = values[i] * factor * gamma[i];
  }

  BITMILL_DEVICE void turn(Head& values, const Head& turns) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2 * kPairs; i += 2) {
      if (place_.lane + i / 2 * kWarpLanes >= p_.turned) continue;
      const float first = values[i], second = values[i + 1];
      values[i] = first * turns[i] - second * turns[i + 1];
      values[i + 1] = second * turns[i] + first * turns[i + 1];
    }
  }

  // Shared memory gets what later steps will find in the cache.
  BITMILL_DEVICE void store(const Head& values, uint32_t row, TokenRange range) const {
    const bool is_cached = row >= kKeyRow, is_fp8 = is_cached && p_.is_fp8;
    const float scale = is_fp8 ? load_scale(row == kKeyRow ? p_.key_scale : p_.value_scale) : 1.0F;
    uint8_t* cached = nullptr;
    if (is_cached && place_.writes_cache && range.end > 0) {
      const CachePages pages = row == kKeyRow ? p_.keys : p_.values;
      cached = place_.address(p_, pages, page_, (range.end - 1) / kCacheTile) +
               (range.end - 1) % kCacheTile * pages.token_stride;
    }
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kPairs; ++i) {
      ptx::Array<uint32_t, 2> bits;
      BITMILL_UNROLL
      for (uint32_t j = 0; j < 2; ++j) {
        const float value = values[2 * i + j];
        const uint32_t code = is_fp8 ? narrow_to_codes(value / scale, 0) : 0;
        bits[j] = ptx::narrow<Number>(is_fp8 ? widen_code(code) : value);
        if (cached == nullptr) continue;
        is_fp8
            ? ptx::store_global(cached + col(2 * i + j), static_cast<uint8_t>(code))
            : ptx::store_global(reinterpret_cast<uint16_t*>(cached) + col(2 * i + j), static_cast<uint16_t>(bits[j]));
      }
      store_word(place_.shared + C::shared().row(row), pair(i), bits);
    }
  }

  // Where a pair's values lie apart, neighbouring lanes trade one, so that each has a whole word.
  BITMILL_DEVICE void store_word(ptx::Shared row, RopePair at, const ptx::Array<uint32_t, 2>& bits) const {
    const bool is_odd = place_.lane % 2 != 0, is_word = at.second == at.first + 1;
    const uint32_t other = ptx::exchange_lanes(is_odd ? bits[0] : bits[1], 1);
    const uint32_t word = is_word ? bits[0] | bits[1] << 16 : is_odd ? other | bits[1] << 16 : bits[0] | other << 16;
    const uint32_t first = is_word || !is_odd ? at.first : at.second - 1;
    ptx::store_shared_float(row + first * sizeof(uint16_t), ptx::float_from_bits(word));
  }

  const AttentionParams& p_;
  const AttentionPlace& place_;
  uint32_t position_, page_ = 0;
};

}  // namespace bitmill::kernels
