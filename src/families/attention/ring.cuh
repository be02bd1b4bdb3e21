// A warp's tiles of cached keys and values, on their way through shared memory.
#pragma once

#include "device/e4m3.cuh"
#include "families/attention/place.cuh"

namespace bitmill::kernels {

// The warps of a cluster take a sequence's tiles in turn. Tokens that do not count arrive as zeros, and so does the new
// one, so whatever the cache holds there is never read.
template <class C>
class CacheRing {
 public:
  BITMILL_DEVICE CacheRing(const AttentionParams& p, const AttentionPlace& place)
      : p_(p),
        place_(place),
        step_(kAttentionWarps << place.splits_log2),
        tile_(place.range.first / kCacheTile + (place.warp << place.splits_log2) + place.split),
        next_(tile_) {
    BITMILL_NO_UNROLL
    for (uint32_t stage = 0; stage < p.stages; ++stage) load(stage);
  }

  static BITMILL_DEVICE void set_up(const AttentionPlace& place) {
    if (place.thread < kAttentionWarps * kMostCacheStages) {
      ptx::mbarrier_init(place.shared + place.thread * kBarrierBytes, kWarpLanes);
    }
  }

  [[nodiscard]] BITMILL_DEVICE bool has_tile() const { return first_token() < place_.range.end; }
  [[nodiscard]] BITMILL_DEVICE uint32_t first_token() const { return tile_ * kCacheTile; }

  // The tile's keys and then its values, as 16-bit numbers.
  [[nodiscard]] BITMILL_DEVICE ptx::Shared wait() const {
    ptx::mbarrier_wait(barrier(stage_), parity_);
    if (p_.is_fp8) {
      widen(rows(stage_));
      widen(rows(stage_) + kCacheTile * C::kPitch);
    }
    return rows(stage_);
  }

  BITMILL_DEVICE void advance() {
    ptx::sync_warp();
    load(stage_);
    tile_ += step_;
    if (++stage_ == p_.stages) {
      stage_ = 0;
      parity_ ^= 1;
    }
  }

 private:
  struct Spot {
    uint32_t page, token;  // of a tile
  };

  [[nodiscard]] BITMILL_DEVICE ptx::Shared rows(uint32_t stage) const {
    return place_.shared + C::shared().ring(place_.warp, p_.stages) + stage * C::kStageBytes;
  }
  [[nodiscard]] BITMILL_DEVICE ptx::Shared barrier(uint32_t stage) const {
    return place_.shared + (place_.warp * kMostCacheStages + stage) * kBarrierBytes;
  }

  // Each lane looks up one of the warp's next tiles. Loads return in order, so a look-up for each tile would wait for
  // the copies before it.
  BITMILL_DEVICE void look_up() {
    const uint32_t tile = std::min(next_ + place_.lane * step_, (place_.range.end - 1) / kCacheTile);
    own_ = {within(place_.page_of(p_, tile / p_.page_tiles), p_.pages), tile % p_.page_tiles * kCacheTile};
  }

  BITMILL_DEVICE void load(uint32_t stage) {
    if (next_ * kCacheTile >= place_.range.end) return;
    if (next_lane_ == 0) look_up();
    const bool is_own = next_lane_ == place_.lane;
    const Spot spot = {ptx::max_over_lanes(is_own ? own_.page : 0), ptx::max_over_lanes(is_own ? own_.token : 0)};
    p_.is_fp8 ? copy<C::kHeadSize>(rows(stage), spot) : copy<2 * C::kHeadSize>(rows(stage), spot);
    ptx::mbarrier_arrive_after_copies(barrier(stage));
    next_ += step_;
    next_lane_ = (next_lane_ + 1) % kWarpLanes;
  }

  // Only a sequence's first and last tiles pay for testing each token.
  template <uint32_t RowBytes>
  BITMILL_DEVICE void copy(ptx::Shared to, Spot spot) const {
    constexpr uint32_t kRowLanes = RowBytes / kVectorBytes, kRowsAtOnce = kWarpLanes / kRowLanes;
    const uint32_t first_row = place_.lane / kRowLanes, byte = place_.lane % kRowLanes * kVectorBytes;
    const uint32_t first = next_ * kCacheTile;
    const uint8_t *keys = place_.head_of(p_.keys) + byte, *values = place_.head_of(p_.values) + byte;
    to += first_row * C::kPitch + byte;
    if (first >= place_.range.first && first + kCacheTile < place_.range.end) {
      keys += p_.keys.offset(spot.page, spot.token + first_row);
      values += p_.values.offset(spot.page, spot.token + first_row);
      BITMILL_UNROLL
      for (uint32_t row = 0; row < kCacheTile; row += kRowsAtOnce) {
        ptx::copy_async(to + row * C::kPitch, keys);
        ptx::copy_async(to + (kCacheTile + row) * C::kPitch, values);
        keys += kRowsAtOnce * p_.keys.token_stride;
        values += kRowsAtOnce * p_.values.token_stride;
      }
      return;
    }
    BITMILL_NO_UNROLL
    for (uint32_t row = first_row; row < kCacheTile; row += kRowsAtOnce, to += kRowsAtOnce * C::kPitch) {
      const bool counts = first + row >= place_.range.first && first + row + 1 < place_.range.end;
      const uint32_t token = spot.token + (counts ? row : 0);
      ptx::copy_async_or_zeros(counts, to, keys + p_.keys.offset(spot.page, token));
      ptx::copy_async_or_zeros(counts, to + kCacheTile * C::kPitch, values + p_.values.offset(spot.page, token));
    }
  }

  static BITMILL_DEVICE uint32_t as_numbers(uint32_t halves) {
    if constexpr (kIsF16<typename C::Number>) return halves;
    return ptx::narrow_pair<ptx::Bf16>(ptx::widen<ptx::F16>(static_cast<uint16_t>(halves)),
                                       ptx::widen<ptx::F16>(static_cast<uint16_t>(halves >> 16)));
  }

  // In place, which is exact. A row's codes fill its first half.
  BITMILL_DEVICE void widen(ptx::Shared tile) const {
    constexpr uint32_t kRowLanes = C::kHeadSize / kVectorBytes, kRowsAtOnce = kWarpLanes / kRowLanes;
    const uint32_t byte = place_.lane % kRowLanes * kVectorBytes;
    BITMILL_NO_UNROLL
    for (uint32_t row = place_.lane / kRowLanes; row < kCacheTile; row += kRowsAtOnce) {
      ptx::Array<uint32_t, 4> codes;
      ptx::load_shared_x4(codes, tile + row * C::kPitch + byte);
      ptx::sync_warp();
      BITMILL_UNROLL
      for (uint32_t half = 0; half < 2; ++half) {
        ptx::Array<uint32_t, 4> numbers;
        BITMILL_UNROLL
        for (uint32_t i = 0; i < 2; ++i) {
          ptx::Array<uint32_t, 2> pairs;
          widen_in_order(pairs, codes[2 * half + i]);
          numbers[2 * i] = as_numbers(pairs[0]);
          numbers[2 * i + 1] = as_numbers(pairs[1]);
        }
        ptx::store_shared_x4(tile + row * C::kPitch + 2 * byte + half * kVectorBytes, numbers);
      }
    }
    ptx::sync_warp();
  }

  // By hand, a pair is the same byte of each half of the word.
  static BITMILL_DEVICE void widen_in_order(ptx::Array<uint32_t, 2>& pairs, uint32_t word) {
    widen_codes(pairs, ptx::has_e4m3_conversions() ? word : ptx::pick_bytes(word, 0, 0x3120));
  }

  const AttentionParams& p_;
  const AttentionPlace& place_;
  uint32_t step_, tile_, next_;
  Spot own_ = {};
  uint32_t next_lane_ = 0, stage_ = 0, parity_ = 0;
};

}  // namespace bitmill::kernels
