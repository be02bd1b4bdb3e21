// Attention for one new token of each sequence. A cluster has one head of one sequence, and up to eight of its queries.
//
//   cache --> | tile | tile | --.                      a warp's tiles     the block's warps    the cluster's blocks
//   qkv --> norm --> RoPE ------+--> scores --> running softmax, sums --> merged ------------> merged --> y
//                      '--> cache
//
// The cached tokens are on their way before the previous kernel has ended, if the caller allows that. Each block of a
// cluster finishes a share of the results, in the order of the blocks.
#pragma once

#include "families/attention/new_token.cuh"
#include "families/attention/ring.cuh"
#include "families/attention/softmax.cuh"

namespace bitmill::kernels {

// A unit is a chunk of one query's result. Block b of the cluster finishes the units b, b + splits, and so on.
template <class C>
class AttentionOutput {
 public:
  BITMILL_DEVICE AttentionOutput(const AttentionParams& p, const AttentionPlace& place)
      : p_(p), place_(place), splits_(1U << place.splits_log2), units_(place.queries * C::kChunks) {}

  BITMILL_DEVICE void set_up() const {
    if (splits_ > 1 && place_.thread == 0) {
      ptx::mbarrier_init(barrier(), 1);
      ptx::fence_mbarrier_init();
      ptx::mbarrier_arrive_expecting(barrier(), own_units() * splits_ * kPartialBytes);
    }
    ptx::sync_block();
    if (splits_ > 1) ptx::cluster_arrive_relaxed();
  }

  // Each warp has left its partials at the start of its ring.
  BITMILL_DEVICE void finish() const {
    ptx::sync_block();
    if (splits_ > 1) ptx::cluster_wait();
    const uint32_t part = place_.thread % kChunkLanes;
    for (uint32_t unit = place_.thread / kChunkLanes; unit < units_; unit += kUnitsAtOnce) {
      const ptx::Shared first = place_.shared + C::shared().ring(0, p_.stages) + unit * kPartialBytes;
      const float floor = splits_ > 1 ? kNoScore : sink(unit);
      const Partial block = Partial::merged(first, p_.stages * C::kStageBytes, kAttentionWarps, part, floor);
      splits_ > 1 ? send(block, unit, part) : store(block, floor, unit, part);
    }
    if (splits_ == 1) return;
    for (uint32_t index = place_.thread / kChunkLanes; index < own_units(); index += kUnitsAtOnce) {
      const uint32_t unit = index * splits_ + place_.split;
      const float floor = sink(unit);
      ptx::mbarrier_wait_for_cluster(barrier());
      store(Partial::merged(received(index, 0), kPartialBytes, splits_, part, floor), floor, unit, part);
    }
  }

 private:
  using Number = typename C::Number;
  static constexpr uint32_t kUnitsAtOnce = kAttentionWarps * kWarpLanes / kChunkLanes;

  [[nodiscard]] BITMILL_DEVICE ptx::Shared barrier() const {
    return place_.shared + AttentionShared::cluster_barrier();
  }
  [[nodiscard]] BITMILL_DEVICE uint32_t own_units() const {
    return (units_ + splits_ - 1 - place_.split) >> place_.splits_log2;
  }
  [[nodiscard]] BITMILL_DEVICE ptx::Shared received(uint32_t index, uint32_t split) const {
    return place_.shared + C::shared().ring(kAttentionWarps, p_.stages) + (index * splits_ + split) * kPartialBytes;
  }
  [[nodiscard]] BITMILL_DEVICE float sink(uint32_t unit) const {
    if (p_.sinks.bytes.data == nullptr) return kNoScore;
    return fmaxf(load_float<Number>(p_.sinks, 0, place_.first_query + unit / C::kChunks) * kLog2E, kNoScore);
  }

  BITMILL_DEVICE void send(const Partial& block, uint32_t unit, uint32_t part) const {
    const uint32_t owner = unit & (splits_ - 1);
    const ptx::Shared to = received(unit >> place_.splits_log2, place_.split);
    ptx::send_x4(owner, to + part * kVectorBytes, Softmax<C>::bits_of(block.sums).words, barrier());
    if (part != 0) return;
    ptx::send_x4(owner, to + kChunkLanes * kVectorBytes, Softmax<C>::bits_of({block.most, block.total, 0, 0}).words,
                 barrier());
  }

  // Padding has no score at all. Its absent sink then weighs 1, and leaves zeros.
  BITMILL_DEVICE void store(const Partial& all, float sink, uint32_t unit, uint32_t part) const {
    const float factor = load_scale(p_.value_scale) / (all.total + exp2f(sink - all.most));
    const uint32_t first = place_.first_query * C::kHeadSize + unit * kChunkCols + 2 * part;
    BITMILL_UNROLL
    for (uint32_t i = 0; i < 4; ++i) {
      ptx::store_global(p_.y.at(place_.sequence, first + i / 2 * 8 + i % 2), ptx::narrow<Number>(all.sums[i] * factor));
    }
  }

  const AttentionParams& p_;
  const AttentionPlace& place_;
  uint32_t splits_, units_;
};

template <class C>
BITMILL_KERNEL(C::kRegisters)
void attention_kernel(const BITMILL_GRID_CONSTANT AttentionParams p) {
  ptx::let_next_kernel_start();
  if (!p.reads_early) ptx::wait_for_previous_kernel();
  const AttentionPlace place(p);
  if (place.split >> place.splits_log2 != 0) return;
  const AttentionOutput<C> output(p, place);
  CacheRing<C>::set_up(place);
  output.set_up();
  CacheRing<C> ring(p, place);
  const NewToken<C> token(p, place);

  if (p.reads_early) ptx::wait_for_previous_kernel();
  token.stage();
  ptx::sync_block();
  token.write_cache();
  Softmax<C> softmax(p, place);
  BITMILL_NO_UNROLL
  for (; ring.has_tile(); ring.advance()) softmax.add(ring.wait(), ring.first_token());
  softmax.store_partials(place.shared + C::shared().ring(place.warp, p.stages));
  output.finish();
}

}  // namespace bitmill::kernels
