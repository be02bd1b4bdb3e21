// The reduction. A fragment is 16 rows by 8 tokens of accumulators, and each warp along K has one partial for it. The
// blocks of a cluster take turns to own the fragments. Warps send their partials to the owner, which adds them in a
// fixed order.
#pragma once

#include "families/stream/cluster.cuh"
#include "families/stream/epilogue.cuh"
#include "families/stream/wide_epilogue.cuh"

namespace bitmill::kernels {

// The whole block makes, prepares and finishes it together. `owned` counts among a block's own fragments.
template <class C>
class Reduction {
 public:
  BITMILL_DEVICE Reduction(const typename C::Params& p, const Place& place) : p_(p), place_(place), cluster_(p) {
    if (cluster_.is_one_block()) return;
    if (place.warp == 0 && ptx::elect_one()) {
      ptx::mbarrier_init(barrier(), 1);
      ptx::fence_mbarrier_init();
    }
    if constexpr (!C::kWide) ptx::cluster_arrive_relaxed();  // tells the other blocks that this one can receive
  }

  // Works out addresses and reads the bias while x is on its way. At the end, nothing would hide that time.
  // A block barrier must lie between the constructor and this. `other_bytes` will come from the cluster with the
  // partials.
  BITMILL_DEVICE void prepare(uint32_t other_bytes) {
    if (!cluster_.is_one_block() && place_.warp == 0 && ptx::elect_one()) {
      const uint32_t owned = cluster_.over_size(fragments() + cluster_.last_rank() - rank());
      ptx::mbarrier_arrive_expecting(barrier(), owned * p_.shared.fragment_bytes + other_bytes);
    }
    lane_ =
        place_.shared + p_.shared.partials + (place_.lane / 4 * p_.shared.token_pairs + place_.lane % 4) * kVectorBytes;
    if constexpr (kHasSpareRegisters) {
      first_ = output(place_.warp);
      ptx::pin(lane_);
      first_.pin();
    }
  }

  BITMILL_DEVICE void finish(const typename C::Accumulators& acc, float factor) const {
    send(acc, [](uint32_t /*rank*/, Shared /*barrier*/) {});
    wait();
    if constexpr (C::kWide) {
      store_wide(factor);
    } else {
      store_narrow(factor);
    }
  }

  // The steps of finish(), for another epilogue. In a cluster, send_others(rank, barrier) sends those other bytes.
  template <class SendOthers>
  BITMILL_DEVICE void send(const typename C::Accumulators& acc, const SendOthers& send_others) const {
    if constexpr (C::kWide) {  // their partials overwrite the x stages
      cluster_.is_one_block() ? ptx::sync_block() : ptx::cluster_arrive_relaxed();
    }
    if (cluster_.is_one_block()) {
      send_partials(acc,
                    [&](uint32_t /*owner*/, Shared to, const Bits& partial) { ptx::store_shared_x4(to, partial); });
    } else {
      ptx::cluster_wait();
      send_partials(
          acc, [&](uint32_t owner, Shared to, const Bits& partial) { ptx::send_x4(owner, to, partial, barrier()); });
      send_others(rank(), barrier());
    }
  }

  BITMILL_DEVICE void wait() const {
    cluster_.is_one_block() ? ptx::sync_block() : ptx::mbarrier_wait_for_cluster(barrier());
  }

  [[nodiscard]] BITMILL_DEVICE bool owns(uint32_t owned) const { return fragment_of(owned) < fragments(); }

  [[nodiscard]] BITMILL_DEVICE Spot spot(uint32_t owned) const {
    return {place_.token + token_tile(fragment_of(owned)) * kTokenTile + place_.lane % 4 * 2,
            place_.block_row + row_tile(fragment_of(owned)) * kTileRows + place_.lane / 4};
  }

  // Call it only in a lane whose first token exists.
  BITMILL_DEVICE void add_partials(Array<float, 4>& total, uint32_t owned) const {
    constexpr int kLoadsInFlight = 8;
    Shared partial = lane_ + owned * p_.shared.fragment_bytes;
    const Shared end = partial + p_.shared.fragment_bytes;
    BITMILL_NO_UNROLL
    do {
      Array<Bits, kLoadsInFlight> bits = {};
      BITMILL_UNROLL
      for (int i = 0; i < kLoadsInFlight; ++i, partial += p_.shared.partial_bytes) {
        if (i == 0 || partial < end) ptx::load_shared_x4(bits[i], partial);
      }
      BITMILL_UNROLL
      for (int i = 0; i < 4 * kLoadsInFlight; ++i) total[i % 4] += ptx::float_from_bits(bits[i / 4][i % 4]);
    } while (partial < end);
  }

 private:
  using Bits = Array<uint32_t, 4>;
  static constexpr bool kHasSpareRegisters = !C::kHeavy && !C::kWide && !C::kFused;
  static constexpr uint32_t kWarpFragments = C::kRowTiles * C::kTokenTiles;

  [[nodiscard]] BITMILL_DEVICE uint32_t rank() const { return cluster_.rank_of(place_.k_block); }
  [[nodiscard]] BITMILL_DEVICE uint32_t fragments() const { return p_.row_warps * kWarpFragments; }
  [[nodiscard]] BITMILL_DEVICE Shared barrier() const { return place_.shared + kPartialsBarrier; }

  // Where a fragment lies in the block's output tile. A wide shape numbers its fragments so that neighbours lie side by
  // side in y.
  static constexpr uint32_t row_tile(uint32_t fragment) {
    return C::kWide ? fragment / kWarpFragments * C::kRowTiles + fragment % C::kRowTiles : fragment / C::kTokenTiles;
  }
  static constexpr uint32_t token_tile(uint32_t fragment) {
    return (C::kWide ? fragment / C::kRowTiles : fragment) % C::kTokenTiles;
  }

  [[nodiscard]] BITMILL_DEVICE uint32_t fragment_of(uint32_t owned) const {
    return cluster_.times_size(owned) + rank();
  }

  [[nodiscard]] BITMILL_DEVICE Output<C> output(uint32_t owned) const {
    if (!owns(owned)) return {};
    return {p_, place_.k_block, spot(owned)};
  }

  template <class Store>
  BITMILL_DEVICE void send_partials(const typename C::Accumulators& acc, const Store& store) const {
    if (place_.lane % 4 >= p_.shared.token_pairs) return;
    const Shared partial = lane_ + (rank() * p_.k_warps + place_.k_warp) * p_.shared.partial_bytes;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < kWarpFragments; ++i) {
      const uint32_t fragment = place_.row_warp * kWarpFragments + i;
      Bits bits;
      BITMILL_UNROLL
      for (int j = 0; j < 4; ++j) bits[j] = ptx::bits_of_float(acc[row_tile(i)][token_tile(i)][j]);
      store(cluster_.rank_of(fragment), partial + cluster_.over_size(fragment) * p_.shared.fragment_bytes, bits);
    }
  }

  // Four lanes store each fragment.
  BITMILL_DEVICE void store_wide(float factor) const {
    const uint32_t pair = place_.lane % 4;
    BITMILL_NO_UNROLL
    for (uint32_t owned = place_.warp * 8 + place_.lane / 4;; owned += place_.warps * 8) {
      const uint32_t fragment = fragment_of(owned);
      if (fragment >= fragments()) return;
      WideOutput<C> output(p_, place_.k_block, place_.token + token_tile(fragment) * kTokenTile + pair * 2,
                           place_.block_row + row_tile(fragment) * kTileRows);
      if (!output.exists()) continue;
      const Shared first = place_.shared + p_.shared.partials + owned * p_.shared.fragment_bytes + pair * kVectorBytes;
      BITMILL_NO_UNROLL
      for (uint32_t partial = 0; partial < p_.shared.fragment_bytes; partial += p_.shared.partial_bytes)
        output.add(first + partial);
      output.store(factor);
    }
  }

  // A warp stores each fragment.
  BITMILL_DEVICE void store_narrow(float factor) const {
    Output<C> next = kHasSpareRegisters ? first_ : output(place_.warp);
    BITMILL_NO_UNROLL
    for (uint32_t owned = place_.warp;;) {
      if (next.exists()) add_and_store(owned, next, factor);
      owned += place_.warps;
      if (cluster_.times_size(owned) >= fragments()) return;
      next = output(owned);
    }
  }

  BITMILL_DEVICE void add_and_store(uint32_t owned, const Output<C>& output, float factor) const {
    Array<float, 4> total = {};
    add_partials(total, owned);
    output.store(p_.epilogue, total, {factor, factor});
  }

  const StreamParams& p_;
  const Place& place_;
  Cluster<C> cluster_;
  Shared lane_ = 0;  // this lane's place in the first partial of the first fragment
  Output<C> first_;
};

}  // namespace bitmill::kernels
