// The end of a block. Teams leave their partials in their rings, as vectors of two rows by two tokens. Each thread then
// takes one pair of rows, adds the teams' vectors in a fixed order, applies the scales and the bias, and narrows once.
#pragma once

#include <algorithm>

#include "device/byte_decoder.cuh"
#include "device/epilogue.cuh"
#include "families/w8a8_mma/config.cuh"

namespace bitmill::kernels {

template <class C>
class ScaledEpilogue {
 public:
  BITMILL_DEVICE ScaledEpilogue(const W8a8MmaParams& p, const ScaledPlace& place) : p_(p), place_(place) {
    if (kLoadsEarly) load_row_terms();
  }

  BITMILL_DEVICE void finish(const typename C::Accumulators& acc) {
    if (!kLoadsEarly) load_row_terms();
    C::sync_team();
    leave(acc);
    ptx::sync_block();
    const uint32_t tokens = std::min(p_.a.count - place_.token, uint32_t{C::kTokens});
    const uint32_t first_pair = (place_.team * C::kTeamThreads + place_.thread) / kRowPairs;
    BITMILL_NO_UNROLL
    for (uint32_t pair = first_pair; 2 * pair < tokens; pair += p_.teams * (C::kTeamThreads / kRowPairs)) {
      Array<float, 2> token_scales = {1.0F, 1.0F}, zeros = {};
      const uint32_t token = place_.token + 2 * pair;
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 2; ++i) {
        if (p_.block_scales || token + i >= p_.a.count) continue;
        token_scales[i] = ptx::load_global(p_.a_scales.at(token + i, 0));
        if (has_zeros()) zeros[i] = zero_of_token(p_.zeros, token + i);
      }
      Array<float, 4> totals = {};
      add_teams(totals, pair);
      BITMILL_UNROLL
      for (uint32_t e = 0; e < 4; ++e) {
        if (has_zeros()) totals[e] = ptx::multiply_add(-zeros[e % 2], sums_[e / 2], totals[e]);
        store(token + e % 2, e / 2, totals[e], token_scales[e % 2]);
      }
    }
  }

 private:
  // A trip to memory at the end counts in a narrow block's short life. A wide block has no registers to spare.
  static constexpr bool kLoadsEarly = C::kNarrow;
  static constexpr uint32_t kRowPairs = C::kRows / 2;
  static_assert(C::kTeamThreads % kRowPairs == 0);

  // The vectors are swizzled, so that the four token pairs of a fragment fall on different banks.
  static constexpr uint32_t offset(uint32_t token_pair, uint32_t row_pair) {
    return (token_pair * kRowPairs + (row_pair ^ token_pair % 4 * 2)) * kVectorBytes;
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t row(uint32_t i) const {
    const uint32_t pair = place_.thread % kRowPairs;
    return place_.row + (C::kPacked ? pair / 8 * kTileRows + pair % 8 + 8 * i : 2 * pair + i);
  }
  [[nodiscard]] BITMILL_DEVICE bool has_zeros() const {
    return C::kWeights.integers && !C::kPacked && p_.zeros.sums.data != nullptr;
  }

  BITMILL_DEVICE void load_row_terms() {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      if (row(i) >= p_.w.count) continue;
      if (has_zeros()) sums_[i] = sum_of_row(p_.zeros, row(i));
      if (!C::kPacked && !p_.block_scales) scales_[i] = ptx::load_global(p_.w_scales.at(row(i), 0));
      const Epilogue& epilogue = p_.epilogue;
      if (epilogue.bias.data != nullptr) biases_[i] = ptx::load_global(epilogue.bias.at(row(i)));
      if (epilogue.residual.data != nullptr)
        biases_[i] = load_element(epilogue.residual, epilogue.residual.at(0, row(i)));
    }
  }

  BITMILL_DEVICE void leave(const typename C::Accumulators& acc) const {
    BITMILL_UNROLL
    for (int i = 0; i < C::kRowTiles; ++i) {
      BITMILL_UNROLL
      for (int j = 0; j < C::kTokenTiles; ++j) {
        const uint32_t token_pair = (place_.warp_token + j * kTokenTile) / 2 + place_.t;
        const uint32_t row_pair = (place_.warp_row + i * kTileRows) / 2 + place_.g;
        Array<uint32_t, 4> words;
        BITMILL_UNROLL
        for (int e = 0; e < 4; ++e) words[e] = ptx::bits_of_float(acc[i][j][e]);
        ptx::store_shared_x4(place_.ring + offset(token_pair, row_pair), words);
      }
    }
  }

  BITMILL_DEVICE void add_teams(Array<float, 4>& totals, uint32_t token_pair) const {
    const Shared first = place_.rings + offset(token_pair, place_.thread % kRowPairs);
    BITMILL_NO_UNROLL
    for (uint32_t team = 0; team < p_.teams; ++team) {
      Array<uint32_t, 4> words;
      ptx::load_shared_x4(words, first + team * p_.slots * C::kStageBytes);
      BITMILL_UNROLL
      for (int e = 0; e < 4; ++e) totals[e] += ptx::float_from_bits(words[e]);
    }
  }

  BITMILL_DEVICE void store(uint32_t token, uint32_t i, float total, float token_scale) const {
    if (token >= p_.a.count || row(i) >= p_.w.count) return;
    const auto store_as = [&]<class Number>(Number /*type*/) {
      const float bias = widen_element<Number>(p_.epilogue.residual, biases_[i]);
      // The scales meet first, as either alone could take the sum out of range.
      const float value = C::kPacked ? ptx::multiply_add(total * token_scale, kByteShortfall, bias)
                                     : ptx::multiply_add(total, token_scale * scales_[i], bias);
      store_element<Number>(p_.epilogue.y, p_.epilogue.y.at(token, row(i)), value);
    };
    p_.f16_output ? store_as(ptx::F16{}) : store_as(ptx::Bf16{});
  }

  const W8a8MmaParams& p_;
  const ScaledPlace& place_;
  Array<float, 2> scales_ = {1.0F, 1.0F}, sums_ = {};
  Array<uint32_t, 2> biases_ = {};
};

}  // namespace bitmill::kernels
