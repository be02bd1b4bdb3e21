// The new token's queries, key and value: through the norm and RoPE, into shared memory and the cache.
#pragma once

#include "device/e4m3.cuh"
#include "families/attention/place.cuh"
#include "steps/normalize.cuh"

namespace bitmill::kernels {

// A warp takes a head at a time, and a lane two neighbouring pairs of RoPE, which always fill two words. `stage` is on
// the path between two products, so the constructor does all that needs only what `reads_early` promises.
template <class C>
class NewToken {
 public:
  BITMILL_DEVICE NewToken(const AttentionParams& p, const AttentionPlace& place) : p_(p), place_(place) {
    const uint32_t position = within(load_index(p.positions, place.sequence, place.sequence), p.rope_rows);
    if (p.turned > 0) {
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kValues; ++i) {
        turns_[i] = load_float<Number>(i % 2 == 0 ? p.cos : p.sin, position, std::min(pair_of(i), p.turned - 1));
      }
    }
    load_gamma(q_gamma_, p.q_gamma);
    load_gamma(k_gamma_, p.k_gamma);
    if (place.writes_cache(p) && cached_row() < 2) {
      const uint32_t page_tokens = p.page_tiles * kCacheTile, last = place.range.end - 1;
      const CachePages pages = cached_row() == 0 ? p.keys : p.values;
      cached_ = place.head_of(pages) +
                pages.offset(within(place.page_of(p, last / page_tokens), p.pages), last % page_tokens);
    }
  }

  BITMILL_DEVICE void stage() const {
    ptx::Array<ptx::Array<uint16_t, kValues>, kRounds> heads;
    BITMILL_UNROLL
    for (uint32_t round = 0; round < kRounds; ++round) load(heads[round], std::min(row_of(round), place_.queries + 1));
    BITMILL_UNROLL
    for (uint32_t round = 0; round < kRounds; ++round) {
      const uint32_t row = row_of(round), key = place_.queries;
      if (row > key + 1) break;
      Head head;
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kValues; ++i) head[i] = ptx::widen<Number>(heads[round][i]);
      if (row <= key && (row < key ? p_.q_gamma : p_.k_gamma).bytes.data != nullptr) normalize(head, row == key);
      if (row <= key) turn(head);
      if (row >= key && p_.is_fp8) round_to_codes(head, row == key ? p_.key_scale : p_.value_scale);
      store(head, row < key ? row : row - key + kBlockQueries);
    }
  }

  // From shared memory, where an FP8 cache's codes lie widened.
  BITMILL_DEVICE void write_cache() const {
    if (cached_ == nullptr) return;
    const uint32_t byte = place_.thread % kRowLanes * kVectorBytes;
    ptx::Array<uint32_t, 4> words;
    ptx::load_shared_x4(words, place_.shared + C::shared().row(kBlockQueries + cached_row()) + byte);
    if (!p_.is_fp8) return ptx::store_global_x4(cached_ + byte, words);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      const uint32_t codes = narrow_to_codes(ptx::widen<Number>(static_cast<uint16_t>(words[i])),
                                             ptx::widen<Number>(static_cast<uint16_t>(words[i] >> 16)));
      ptx::store_global(reinterpret_cast<uint16_t*>(cached_ + byte / 2) + i, static_cast<uint16_t>(codes));
    }
  }

 private:
  using Number = typename C::Number;
  static constexpr uint32_t kLanes = std::min(C::kHeadSize / 4, uint32_t{kWarpLanes});  // the others repeat these
  static constexpr uint32_t kValues = C::kHeadSize / kLanes, kRounds = 3;
  static constexpr uint32_t kRowLanes = C::kHeadSize * sizeof(uint16_t) / kVectorBytes;
  using Head = ptx::Array<float, kValues>;

  // 0 if the thread writes a vector of the key to the cache, and 1 if of the value.
  [[nodiscard]] BITMILL_DEVICE uint32_t cached_row() const { return place_.thread / kRowLanes; }
  // The block's queries come first, and then the key and the value.
  [[nodiscard]] BITMILL_DEVICE uint32_t row_of(uint32_t round) const { return round * kAttentionWarps + place_.warp; }
  // Of the lane's value i. The values 2j and 2j + 1 are a pair.
  [[nodiscard]] BITMILL_DEVICE uint32_t pair_of(uint32_t i) const {
    return (i / 4 * kLanes + place_.lane % kLanes) * 2 + i / 2 % 2;
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t col_of(uint32_t i) const {
    const RopePair pair = RopePair::of(pair_of(i), p_.turned, p_.interleaved);
    return i % 2 == 0 ? pair.first : pair.second;
  }

  BITMILL_DEVICE void load(ptx::Array<uint16_t, kValues>& values, uint32_t row) const {
    const uint32_t head =
        row < place_.queries ? place_.first_query + row : p_.heads * (p_.group + row - place_.queries) + place_.head;
    const uint16_t* first = p_.qkv.at(place_.sequence, head * C::kHeadSize);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kValues; ++i) values[i] = ptx::load_global(first + col_of(i) * p_.qkv.col_stride);
  }

  BITMILL_DEVICE void load_gamma(Head& to, const AnyFloats& gamma) const {
    if (gamma.bytes.data == nullptr) return;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kValues; ++i) to[i] = load_float<Number>(gamma, 0, col_of(i));
  }

  BITMILL_DEVICE void normalize(Head& values, bool is_key) const {
    float squares = 0;
    BITMILL_UNROLL
    for (const float value : values) squares = ptx::multiply_add(value, value, squares);
    const float factor = norm_factor(sum_in_warp(squares), 1.0F / (kValues * kWarpLanes), p_.epsilon);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kValues; ++i) values[i] = values[i] * factor * (is_key ? k_gamma_[i] : q_gamma_[i]);
  }

  BITMILL_DEVICE void turn(Head& values) const {
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kValues; i += 2) {
      const float first = values[i], second = values[i + 1], cos = turns_[i], sin = turns_[i + 1];
      values[i] = pair_of(i) < p_.turned ? first * cos - second * sin : first;
      values[i + 1] = pair_of(i) < p_.turned ? second * cos + first * sin : second;
    }
  }

  // So that this step sees what later ones will find in the cache.
  static BITMILL_DEVICE void round_to_codes(Head& values, const float* scale) {
    const float divisor = load_scale(scale);
    BITMILL_UNROLL
    for (float& value : values) value = widen_code(narrow_to_codes(value / divisor, 0));
  }

  BITMILL_DEVICE void store(const Head& values, uint32_t row) const {
    if (place_.lane >= kLanes) return;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kValues; i += 4) {
      const bool are_words = col_of(i + 1) == col_of(i) + 1;  // else the two pairs share each word
      const ptx::Shared to = place_.shared + C::shared().row(row);
      const uint32_t low = ptx::narrow_pair<Number>(values[i], are_words ? values[i + 1] : values[i + 2]);
      const uint32_t high = ptx::narrow_pair<Number>(are_words ? values[i + 2] : values[i + 1], values[i + 3]);
      ptx::store_shared_float(to + col_of(i) * sizeof(uint16_t), ptx::float_from_bits(low));
      ptx::store_shared_float(to + (col_of(i + 3) - 1) * sizeof(uint16_t), ptx::float_from_bits(high));
    }
  }

  const AttentionParams& p_;
  const AttentionPlace& place_;
  Head turns_ = {}, q_gamma_ = {}, k_gamma_ = {};  // the first has each pair's cosine and sine
  uint8_t* cached_ = nullptr;
};

}  // namespace bitmill::kernels
