// The activation loader. The whole block copies a stage of x, its tokens by some k-steps, into shared memory,
// where every row of warps reads it. Columns past K read as zero.
#pragma once

#include <algorithm>
#include <cstddef>

#include "families/stream/config.cuh"

namespace bitmill::kernels {

// Where a token's vector lies in an x stage. The eight rows of a matrix load must fall in different banks. With bulk
// copies, a vector of padding in the pitch sees to that. Without, vectors trade places within their line instead,
// because per-thread copies slow down when their lines straddle those of shared memory.
BITMILL_DEVICE uint32_t x_offset(const StreamParams& p, uint32_t token, uint32_t vector) {
  return token * p.shared.x_pitch + (ptx::has_sm90() ? vector : vector ^ token % 8) * kVectorBytes;
}

// The whole block calls every function together. Stages are numbered from 0 and take turns in two buffers.
template <class C>
class XStages {
 public:
  BITMILL_DEVICE XStages(const typename C::Params& p, const Place& place) : p_(p), place_(place) {
    if (first_token() == 0 && ptx::elect_one()) {
      BITMILL_UNROLL
      for (uint32_t i = 0; i < 2; ++i) ptx::mbarrier_init(barrier(i), ptx::has_sm90() ? 1 : place.warps * kWarpLanes);
      if (ptx::has_sm90()) ptx::fence_mbarrier_init();
    }
    ptx::sync_block();
  }

  // Starts copying those columns of an x stage that asynchronous copies can read.
  BITMILL_DEVICE void fetch(uint32_t x_stage, uint32_t first_k_step) const {
    const uint32_t col = first_k_step * C::kTileCols;
    const uint32_t bytes = (std::max(std::min(end_col(first_k_step), p_.aligned_cols), col) - col) * sizeof(uint16_t);
    if constexpr (C::kWide && !C::kGrouped) {
      if (!ptx::has_sm90()) return fetch_by_fragments(x_stage, col, bytes);
    }
    if (ptx::has_sm90() && first_token() == 0 && ptx::elect_one()) {
      ptx::mbarrier_arrive_expecting(barrier(x_stage), place_.tokens * bytes);
    }
    BITMILL_NO_UNROLL
    for (uint32_t token = first_token(); token < place_.tokens && bytes != 0; token += place_.warps) {
      const uint16_t* from = row(token) + col;
      if (!ptx::has_sm90()) {
        BITMILL_NO_UNROLL
        for (uint32_t vector = place_.lane; vector < bytes / kVectorBytes; vector += kWarpLanes) {
          ptx::copy_async(start(x_stage) + x_offset(p_, token, vector), from + vector * kVectorCols);
        }
      } else if (ptx::elect_one()) {
        ptx::copy_bulk(start(x_stage) + x_offset(p_, token, 0), from, bytes, barrier(x_stage));
      }
    }
    if (!ptx::has_sm90()) ptx::mbarrier_arrive_after_copies(barrier(x_stage));
  }

  // Makes a fetched x stage ready to read, and fetches the next one. Returns the x stage's address.
  BITMILL_DEVICE Shared open(uint32_t x_stage, uint32_t first_k_step) const {
    if (x_stage != 0 || has_rest(first_k_step)) {
      if (has_rest(first_k_step)) copy_rest(x_stage, first_k_step);
      ptx::sync_block();  // the rest is in place, and every warp is done with the other buffer
    }
    fetch_next(x_stage, first_k_step);
    return wait(x_stage);
  }

  // The same, where each warp first calls change(address) on its share of the x stage. A warp that is done with the
  // x stage before does that while the others still multiply.
  template <class Change>
  BITMILL_DEVICE Shared open_changed(uint32_t x_stage, uint32_t first_k_step, const Change& change) const {
    if (has_rest(first_k_step)) {
      copy_rest(x_stage, first_k_step);
      ptx::sync_block();
    }
    if (x_stage == 0) fetch_next(x_stage, first_k_step);
    change(wait(x_stage));
    if (first_k_step + 2 * p_.x_stage_tiles < place_.end_k_step) ptx::fence_bulk_copies();  // that x stage lands here
    ptx::sync_block();
    if (x_stage != 0) fetch_next(x_stage, first_k_step);
    return start(x_stage);
  }

  [[nodiscard]] BITMILL_DEVICE Shared start(uint32_t x_stage) const {
    return place_.shared + p_.shared.x_stages + x_stage % 2 * p_.shared.x_stage_bytes;
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t end_col(uint32_t first_k_step) const {
    return std::min(first_k_step + p_.x_stage_tiles, place_.end_k_step) * C::kTileCols;
  }

  // A grouped kernel's tokens are the pairs of its tile, which it lists before it makes the stages.
  static BITMILL_DEVICE Shared listed_pair(const StreamParams& p, const Place& place, uint32_t token) {
    return place.shared + p.shared.x_stages - kSharedLine + token * uint32_t{sizeof(uint32_t)};
  }
  static BITMILL_DEVICE uint32_t pair(const StreamParams& p, const Place& place, uint32_t token) {
    return ptx::load_shared<uint32_t>(listed_pair(p, place, token));
  }

 private:
  [[nodiscard]] BITMILL_DEVICE bool has_rest(uint32_t first_k_step) const {
    return end_col(first_k_step) > p_.aligned_cols;
  }

  BITMILL_DEVICE void fetch_next(uint32_t x_stage, uint32_t first_k_step) const {
    if (first_k_step + p_.x_stage_tiles < place_.end_k_step) fetch(x_stage + 1, first_k_step + p_.x_stage_tiles);
  }

  [[nodiscard]] BITMILL_DEVICE Shared wait(uint32_t x_stage) const {
    ptx::mbarrier_wait(barrier(x_stage), x_stage / 2 % 2);
    return start(x_stage);
  }

  // Warps copy whole rows, counted from the block's last warp, because its first ones have the output to prepare.
  [[nodiscard]] BITMILL_DEVICE uint32_t first_token() const { return place_.warps - 1 - place_.warp; }
  [[nodiscard]] BITMILL_DEVICE Shared barrier(uint32_t x_stage) const {
    return place_.shared + kXBarriers + x_stage % 2 * kBarrierBytes;
  }
  [[nodiscard]] BITMILL_DEVICE const uint16_t* row(uint32_t token) const {
    if constexpr (C::kGrouped) {
      const uint32_t its = pair(p_, place_, token);
      return p_.x + (p_.experts.is_up ? p_.experts.ids.token_of(its) : its) * p_.x_row_stride;
    } else {
      return p_.x + (place_.token + token) * p_.x_row_stride;
    }
  }

  // A wide x stage has many short rows. Warps take turns on fragments of 16 tokens by a tile, four lines at a time.
  BITMILL_DEVICE void fetch_by_fragments(uint32_t x_stage, uint32_t col, uint32_t bytes) const {
    constexpr uint32_t kFragmentTokens = 16;
    constexpr uint32_t kLineLanes = kSharedLine / kVectorBytes, kLines = kWarpLanes / kLineLanes;
    constexpr uint32_t kTileRowBytes = C::kTileCols * sizeof(uint16_t),
                       kFragmentsPerTile = C::kTokens / kFragmentTokens;
    const uint32_t vector = place_.lane % kLineLanes, line = place_.lane / kLineLanes;
    const auto* first = reinterpret_cast<const std::byte*>(row(line) + col + vector * kVectorCols);
    const int64_t row_bytes = p_.x_row_stride * int64_t{sizeof(uint16_t)};
    BITMILL_NO_UNROLL
    for (uint32_t fragment = place_.warp; fragment / kFragmentsPerTile * kTileRowBytes < bytes;
         fragment += place_.warps) {
      const uint32_t tile = fragment / kFragmentsPerTile * kTileRowBytes,
                     token = fragment % kFragmentsPerTile * kFragmentTokens;
      const Shared to = start(x_stage) + token * p_.shared.x_pitch + tile;
      const std::byte* from = first + token * row_bytes + tile;
      BITMILL_UNROLL
      for (uint32_t i = 0; i < kFragmentTokens; i += kLines, from += kLines * row_bytes) {
        BITMILL_UNROLL
        for (uint32_t byte = 0; byte < kTileRowBytes; byte += kSharedLine) {
          const bool exists = token + line + i < place_.tokens && tile + byte + vector * kVectorBytes < bytes;
          ptx::copy_async_if(exists, to + x_offset(p_, line + i, vector) + byte, from + byte);
        }
      }
    }
    ptx::mbarrier_arrive_after_copies(barrier(x_stage));
  }

  // Each expert may store its columns in an order of its own, so no earlier step can gather x. False for padding.
  BITMILL_DEVICE bool follow_map(const uint16_t*& from, uint32_t token, uint32_t col) const {
    if constexpr (C::kGrouped) {
      if (p_.map == nullptr) return true;
      const uint32_t input = ptx::load_global(reinterpret_cast<const uint32_t*>(p_.map) + col);
      if (input >= p_.inputs) return false;
      from = row(token) + input * p_.x_col_stride;
    }
    return true;
  }

  // Copies element by element: the zeros past K, and all of an x that is strided or misaligned.
  BITMILL_DEVICE void copy_rest(uint32_t x_stage, uint32_t first_k_step) const {
    const uint32_t first_col = first_k_step * C::kTileCols;
    BITMILL_NO_UNROLL
    for (uint32_t token = first_token(); token < place_.tokens; token += place_.warps) {
      BITMILL_NO_UNROLL
      for (uint32_t col = std::max(first_col, p_.aligned_cols) + place_.lane * kVectorCols; col < end_col(first_k_step);
           col += kWarpLanes * kVectorCols) {
        const uint16_t* from = row(token) + int64_t{col} * p_.x_col_stride;
        Array<uint32_t, 4> pairs = {};
        BITMILL_UNROLL
        for (uint32_t i = 0; i < kVectorCols; ++i, from += p_.x_col_stride) {
          const bool is_padding = C::kGrouped && col + i < p_.weight.k && !follow_map(from, token, col + i);
          ptx::pin(from);  // or eight addresses would crowd the accumulators out of their registers
          if (col + i < p_.weight.k && !is_padding) pairs[i / 2] |= uint32_t{ptx::load_global(from)} << (i % 2 * 16);
        }
        ptx::store_shared_x4(start(x_stage) + x_offset(p_, token, (col - first_col) / kVectorCols), pairs);
      }
    }
  }

  const typename C::Params& p_;
  const Place& place_;
};

// One lane's view of an x stage.
template <class C>
class XReader {
 public:
  // Two tensor-core steps, 32 columns, for each token tile.
  using Fragments = Array<Array<uint32_t, 4>, C::kTokenTiles>;

  BITMILL_DEVICE XReader(const StreamParams& p, const Place& place) {
    BITMILL_UNROLL
    for (int t = 0; t < C::kTokenTiles; ++t) {
      // Tokens past M repeat the last one. Their accumulators are never stored.
      const uint32_t token = std::min(t * kTokenTile + place.lane % 8, place.tokens - 1);
      offsets_[t] = x_offset(p, token, place.lane / 8);
      ptx::pin(offsets_[t]);
    }
  }

  // `tile` is the address of the tile's first column in the x stage's first row.
  BITMILL_DEVICE void load(Fragments& x, Shared tile, int col) const {
    const uint32_t byte = col * sizeof(uint16_t);
    const uint32_t traded = ptx::has_sm90() ? 0 : byte % kSharedLine;
    BITMILL_UNROLL
    for (int t = 0; t < C::kTokenTiles; ++t)
      ptx::load_matrices_x4(x[t], tile + (offsets_[t] ^ traded) + (byte - traded));
  }

 private:
  Array<uint32_t, C::kTokenTiles> offsets_;
};

}  // namespace bitmill::kernels
