// A warp's running softmax over its tiles, and the merging of such partial results.
#pragma once

#include <cmath>

#include "families/attention/place.cuh"

namespace bitmill::kernels {

// Scores are kept in units of log 2. This one stands for none, and unlike an infinity it can be taken from itself.
constexpr float kNoScore = -3e38F, kLog2E = 1.442695041F;

// Lane 4q + t has query q. An mma has twice as many rows as there are queries, so two products share each accumulator:
// one has the queries in its upper rows, and the other in its lower ones.
template <class C>
class Softmax {
 public:
  BITMILL_DEVICE Softmax(const AttentionParams& p, const AttentionPlace& place)
      : p_(p), place_(place), scale_(p.scale * load_scale(p.key_scale)) {
    // The rows of absent queries repeat the first, whose results nobody reads.
    const uint32_t query = place.lane % kBlockQueries < place.queries ? place.lane % kBlockQueries : 0;
    const ptx::Shared row = place.shared + C::shared().row(query) + place.lane / kBlockQueries * kVectorBytes;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < C::kChunks / 2; ++i) ptx::load_matrices_x4(queries_[i], row + i * 4 * kVectorBytes);
  }

  BITMILL_DEVICE void add(ptx::Shared tile, uint32_t first_token) {
    const TokenRange range = place_.range;
    // A lane names a token's row to the matrix loads, and so can name the new token's in place of the tile's.
    const uint32_t row = place_.lane % kCacheTile, byte = place_.lane / kCacheTile * kVectorBytes;
    const bool is_new = first_token + row + 1 == range.end;
    const ptx::Shared key = is_new ? place_.shared + C::shared().row(kBlockQueries) : tile + row * C::kPitch;
    const ptx::Shared value = key + (is_new ? 1 : kCacheTile) * C::kPitch;
    ptx::Array<float, 4> scores;
    find_scores(scores, key + byte);
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      const uint32_t token = first_token + i / 2 * 8 + place_.lane % 4 * 2 + i % 2;
      scores[i] = token >= range.first && token < range.end ? scores[i] : kNoScore;
    }
    rescale(scores);
    ptx::Array<uint32_t, 2> weights;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 2; ++i) {
      weights[i] = ptx::narrow_pair<Number>(exp2f(scores[2 * i] - most_), exp2f(scores[2 * i + 1] - most_));
      // The rounded weights are summed, so that they still add up to 1.
      total_ += ptx::widen<Number>(static_cast<uint16_t>(weights[i])) +
                ptx::widen<Number>(static_cast<uint16_t>(weights[i] >> 16));
    }
    BITMILL_UNROLL
    for (uint32_t chunk = 0; chunk < C::kChunks; ++chunk) {
      ptx::Array<uint32_t, 4> values;
      ptx::load_matrices_x4_transposed(values, value + byte + chunk * 2 * kVectorBytes);
      ptx::mma<Number>(sums_[chunk], {weights[0], 0, weights[1], 0}, values[0], values[1]);
      ptx::mma<Number>(sums_[chunk], {0, weights[0], 0, weights[1]}, values[2], values[3]);
    }
  }

  // A partial for each query and chunk, in that order.
  BITMILL_DEVICE void store_partials(ptx::Shared to) const {
    float total = total_ + ptx::exchange_floats(total_, 1);
    total += ptx::exchange_floats(total, 2);
    const uint32_t query = place_.lane / kChunkLanes, part = place_.lane % kChunkLanes;
    if (query >= place_.queries) return;
    BITMILL_UNROLL
    for (uint32_t chunk = 0; chunk < C::kChunks; ++chunk) {
      const ptx::Shared partial = to + (query * C::kChunks + chunk) * kPartialBytes;
      ptx::store_shared_x4(partial + part * kVectorBytes, bits_of(sums_[chunk]).words);
      if (part == chunk % kChunkLanes) {
        ptx::store_shared_x4(partial + kChunkLanes * kVectorBytes, bits_of({most_, total, 0, 0}).words);
      }
    }
  }

  struct Bits {
    ptx::Array<uint32_t, 4> words;
  };
  static BITMILL_DEVICE Bits bits_of(const ptx::Array<float, 4>& x) {
    return {{ptx::bits_of_float(x[0]), ptx::bits_of_float(x[1]), ptx::bits_of_float(x[2]), ptx::bits_of_float(x[3])}};
  }

 private:
  using Number = typename C::Number;

  // Of the tokens 2t and 2t + 1, and then of those 8 further on.
  BITMILL_DEVICE void find_scores(ptx::Array<float, 4>& scores, ptx::Shared row) const {
    ptx::Array<ptx::Array<float, 4>, 2> sums = {};  // two chains, since each mma waits for the one before
    BITMILL_UNROLL
    for (uint32_t chunk = 0; chunk < C::kChunks; ++chunk) {
      ptx::Array<uint32_t, 4> keys;
      ptx::load_matrices_x4(keys, row + chunk * 2 * kVectorBytes);
      const uint32_t low = queries_[chunk / 2][chunk % 2 * 2], high = queries_[chunk / 2][chunk % 2 * 2 + 1];
      ptx::mma<Number>(sums[0], {low, 0, high, 0}, keys[0], keys[2]);
      ptx::mma<Number>(sums[1], {low, 0, high, 0}, keys[1], keys[3]);
    }
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) scores[i] = sums[i / 2][i % 2] * (scale_ * kLog2E);
    if (p_.soft_cap <= 0) return;
    const float cap = p_.soft_cap * kLog2E;
    BITMILL_UNROLL
    for (float& score : scores) score = cap * tanhf(score / cap);
  }

  BITMILL_DEVICE void rescale(const ptx::Array<float, 4>& scores) {
    float most = fmaxf(fmaxf(fmaxf(scores[0], scores[1]), fmaxf(scores[2], scores[3])), most_);
    most = fmaxf(most, ptx::exchange_floats(most, 1));
    most = fmaxf(most, ptx::exchange_floats(most, 2));
    const float factor = exp2f(most_ - most);
    most_ = most;
    total_ *= factor;
    BITMILL_UNROLL
    for (auto& chunk : sums_) {
      BITMILL_UNROLL
      for (float& sum : chunk) sum *= factor;
    }
  }

  const AttentionParams& p_;
  const AttentionPlace& place_;
  float scale_, most_ = kNoScore, total_ = 0;
  ptx::Array<ptx::Array<uint32_t, 4>, C::kChunks / 2> queries_;
  ptx::Array<ptx::Array<float, 4>, C::kChunks> sums_ = {};
};

// One lane's four values of a partial.
struct Partial {
  ptx::Array<float, 4> sums;
  float most, total;

  // Of `count` partials that lie `stride` apart, in their order. `floor` is a score that the result is to allow for.
  static BITMILL_DEVICE Partial merged(ptx::Shared first, uint32_t stride, uint32_t count, uint32_t part, float floor) {
    const ptx::Shared scores = first + kChunkLanes * kVectorBytes;
    Partial result = {{}, floor, 0};
    for (uint32_t i = 0; i < count; ++i) result.most = fmaxf(result.most, ptx::load_shared_float(scores + i * stride));
    for (uint32_t i = 0; i < count; ++i) {
      ptx::Array<uint32_t, 4> sums, own;
      ptx::load_shared_x4(sums, first + i * stride + part * kVectorBytes);
      ptx::load_shared_x4(own, scores + i * stride);
      const float factor = exp2f(ptx::float_from_bits(own[0]) - result.most);
      result.total = ptx::multiply_add(ptx::float_from_bits(own[1]), factor, result.total);
      BITMILL_UNROLL
      for (uint32_t j = 0; j < 4; ++j) {
        result.sums[j] = ptx::multiply_add(ptx::float_from_bits(sums[j]), factor, result.sums[j]);
      }
    }
    return result;
  }
};

}  // namespace bitmill::kernels
