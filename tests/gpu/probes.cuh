// The probes' source. It is compiled twice into one executable, so all of it has internal linkage.
#pragma once

#include "device/ptx/ptx.cuh"
#include "gpu/probes.hpp"

namespace bitmill::tests {
namespace {

using namespace ptx;

// One thread's place, and its words of input and output.
struct Io {
  uint32_t thread;  // in the block
  const uint32_t* in;
  uint32_t* out;

  [[nodiscard]] BITMILL_DEVICE uint32_t word(int i) const { return load_global(in + i); }
  [[nodiscard]] BITMILL_DEVICE float number(int i) const { return float_from_bits(word(i)); }
  BITMILL_DEVICE void put(int i, uint32_t value) const { store_global(out + i, value); }
  // Kernels do not depend on a NaN's payload.
  BITMILL_DEVICE void put_number(int i, float value) const {
    put(i, (bits_of_float(value) & 0x7fffffff) > 0x7f800000 ? ~0U : bits_of_float(value));
  }
  BITMILL_DEVICE void put_vector(int first, Shared from) const {
    Array<uint32_t, 4> words;
    load_shared_x4(words, from);
    for (int i = 0; i < 4; ++i) put(first + i, words[i]);
  }
};

BITMILL_DEVICE Shared barrier() { return shared_start(); }
BITMILL_DEVICE Shared slot(uint32_t index) { return shared_start() + 16 * (index + 1); }

BITMILL_DEVICE void probe_bits(const Io& io) {
  io.put(0, mask_and_flip(io.word(0), io.word(1), io.word(2)));
  io.put(1, select_bits(io.word(0), io.word(1), io.word(2)));
  io.put(2, pick_bytes(io.word(0), io.word(1), io.word(2) & 0x7777));
  io.put(3, repeat_half<0>(io.word(0)));
  io.put(4, repeat_half<1>(io.word(0)));
  io.put_number(5, multiply_add(io.number(0), io.number(1), io.number(2)));
  io.put(6, widen_signed_bytes(io.word(0), 0) ^ widen_signed_bytes(io.word(1), 1));
  io.put(7, exchange_lanes(io.word(0), 1) ^ exchange_lanes(io.word(1), io.word(2) % 32) ^ max_over_lanes(io.word(2)));
  store_global_x4(io.out + 8, {io.word(3), io.word(2), io.word(1), io.word(0)});
}

BITMILL_DEVICE void probe_e4m3(const Io& io) {
  Array<uint32_t, 2> pairs = {};
  widen_e4m3_pairs(pairs, io.word(0));
  for (int i = 0; i < 4; ++i) io.put_number(i, widen<F16>(static_cast<uint16_t>(pairs[i / 2] >> i % 2 * 16)));
  io.put(4, narrow_e4m3_pair(widen<F16>(static_cast<uint16_t>(io.word(0))), io.number(1)));  // F16s include the ties
}

template <class T>
BITMILL_DEVICE void probe_floats(const Io& io) {
  io.put(0, subtract_pairs<T>(io.word(0), io.word(1)));
  io.put(1, multiply_pairs<T>(io.word(0), io.word(1)));
  io.put_number(2, widen<T>(static_cast<uint16_t>(io.word(0))));
  io.put(3, narrow<T>(io.number(2)));
  io.put(4, narrow<T>(float_from_bits(io.word(2) & 0xfffff000)));  // ties in F16
  io.put(5, narrow<T>(float_from_bits(io.word(2) & 0xffff8000)));  // and in BF16
  io.put(6, multiply_add_pairs<T>(io.word(0), io.word(1), io.word(2)));
  io.put(7, narrow_pair<T>(io.number(2), io.number(3)));
}

template <class T>
BITMILL_DEVICE void probe_mma(const Io& io) {
  const Array<uint32_t, 4> a = {io.word(0), io.word(1), io.word(2), io.word(3)};
  Array<float, 4> c = {io.number(6), io.number(7), io.number(8), io.number(9)};
  mma<T>(c, a, io.word(4), io.word(5));
  for (int i = 0; i < 4; ++i) io.put_number(i, c[i]);
}

BITMILL_DEVICE void probe_threads(const Io& io) {
  const uint32_t first_lane = io.thread / 32 * 32;
  store_shared_x4(slot(io.thread), {io.word(0), io.word(1), io.word(2), io.word(3)});
  store_shared_x4(slot(kProbeBlockThreads + io.thread), {elect_one() ? 1U : 0U, 0, 0, 0});
  sync_warp();
  uint32_t elected = 0;
  for (uint32_t lane = 0; lane < 32; ++lane)
    elected += load_shared<uint16_t>(slot(kProbeBlockThreads + first_lane + lane));
  sync_block();
  const Shared other = slot((io.thread * 37 + 5) % kProbeBlockThreads);
  Array<uint32_t, 4> matrices;
  load_matrices_x4(matrices, other);
  Array<uint32_t, 4> transposed;
  load_matrices_x4_transposed(transposed, other);
  for (int i = 0; i < 4; ++i) io.put(i, matrices[i] + 3 * transposed[i]);
  io.put_vector(4, other);
  io.put(8, load_shared<uint8_t>(other + 3) | load_shared<uint16_t>(other + 6) << 16);
  io.put(9, load_shared<uint32_t>(other + 12));
  uint32_t uniform = warp_uniform(io.word(4));
  pin(uniform);
  sync_block();
  io.put(10, uniform + lane_index() + add_shared(slot(io.thread), io.word(5)) + load_shared<uint32_t>(slot(io.thread)));
  io.put(11, elected | shared_start() % 128 << 8 | (has_sm90() ? 1 << 16 : 0));
}

// Three phases of one mbarrier. Where there are bulk copies, the last two use them, and one of those starts before
// its bytes are expected.
BITMILL_DEVICE void probe_copies(const Io& io) {
  if (io.thread == 0) mbarrier_init(barrier(), kProbeBlockThreads);
  if (has_sm90()) fence_mbarrier_init();
  for (uint32_t phase = 0; phase < 3; ++phase) {
    const Shared to = slot(phase * kProbeBlockThreads + io.thread);
    const uint32_t* from = io.in + 4 * phase;
    sync_block();
    if (phase == 0 || !has_sm90()) {
      if (io.thread % 4 == 0) copy_async(to, from);
      if (io.thread % 4 == 2) copy_async_or_zeros(phase > 0 || io.thread % 8 == 2, to, from);
      for (uint32_t i = 0; i < 4 && io.thread % 2 == 1; ++i) copy_async_word(to + 4 * i, from + i);
      mbarrier_arrive_after_copies(barrier());
    } else {
      if (phase == 1) copy_bulk(to, from, 16, barrier());
      mbarrier_arrive_expecting(barrier(), 16);
      if (phase == 2) copy_bulk_once(to, from, 16, barrier());
    }
    mbarrier_wait(barrier(), phase % 2);
    io.put_vector(4 * phase, slot((phase + 1) * kProbeBlockThreads - 1 - io.thread));
  }
}

// One lane's arrival hands on what its whole warp has written.
BITMILL_DEVICE void probe_arrivals(const Io& io) {
  if (io.thread == 0) mbarrier_init(barrier(), kProbeBlockThreads / 32);
  sync_block();
  store_shared_x4(slot(io.thread), {io.word(0), io.word(1), io.word(2), io.word(3)});
  sync_warp();
  if (elect_one()) mbarrier_arrive(barrier());
  mbarrier_wait(barrier(), 0);
  io.put_vector(0, slot(kProbeBlockThreads - 1 - io.thread));
}

BITMILL_DEVICE void probe_moved_floats(const Io& io) {
  Array<uint32_t, 4> words;
  load_global_x4(words, io.in + 4);
  store_global_x4(io.out, words);
  io.put_number(4, exchange_floats(io.number(0), 4));
  store_shared_float(slot(io.thread) + 4, io.number(1));
  fence_bulk_copies();
  sync_block();
  io.put_number(5, load_shared_float(slot(io.thread ^ 33) + 4));
}

BITMILL_DEVICE void probe_matrices(const Io& io) {
  store_matrices_x4_transposed(slot(io.thread ^ 5), {io.word(0), io.word(1), io.word(2), io.word(3)});
  store_matrices_x4(slot(kProbeBlockThreads + (io.thread ^ 9)), {io.word(4), io.word(5), io.word(6), io.word(7)});
  sync_warp();
  io.put_vector(0, slot(io.thread));
  io.put_vector(4, slot(kProbeBlockThreads + io.thread));
}

BITMILL_DEVICE void probe_cluster(const Io& io) {
  if (io.thread == 0) {
    mbarrier_init(barrier(), 1);
    mbarrier_arrive_expecting(barrier(), 16 * kProbeBlockThreads);
    fence_mbarrier_init();
  }
  cluster_arrive_relaxed();
  cluster_wait();
  const uint32_t rank = (block_index().y + io.thread) % 2;  // half of the threads send to their own block
  if (io.thread % 4 < 2) {
    send_x4(rank, slot(io.thread), {io.word(0), io.word(1), io.word(2), io.word(3)}, barrier());
  } else {
    for (int i = 0; i < 4; ++i) send_float(rank, slot(io.thread) + 4 * i, float_from_bits(io.word(i)), barrier());
  }
  mbarrier_wait_for_cluster(barrier());
  io.put_vector(0, slot(io.thread ^ 32));
}

BITMILL_KERNEL(64) void probe_kernel(Probe probe, const uint32_t* in, uint32_t* out) {
  const Index thread = thread_index(), block = block_index();
  const uint32_t number = (thread.z * 2 + thread.y) * 32 + thread.x;
  const uint32_t first = (((block.x * 2 + block.y) * 2 + block.z) * kProbeBlockThreads + number) * kProbeWords;
  const Io io{number, in + first, out + first};
  prefetch_l2(io.in);
  wait_for_previous_kernel();
  let_next_kernel_start();
  if (probe == Probe::bits) probe_bits(io);
  if (probe == Probe::e4m3) probe_e4m3(io);
  if (probe == Probe::f16) probe_floats<F16>(io);
  if (probe == Probe::bf16) probe_floats<Bf16>(io);
  if (probe == Probe::mma_f16) probe_mma<F16>(io);
  if (probe == Probe::mma_bf16) probe_mma<Bf16>(io);
  if (probe == Probe::threads) probe_threads(io);
  if (probe == Probe::copies) probe_copies(io);
  if (probe == Probe::arrivals) probe_arrivals(io);
  if (probe == Probe::matrices) probe_matrices(io);
  if (probe == Probe::cluster) probe_cluster(io);
  if (probe == Probe::moved_floats) probe_moved_floats(io);
}

}  // namespace
}  // namespace bitmill::tests
