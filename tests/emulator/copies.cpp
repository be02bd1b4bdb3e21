// The emulator of copies.cuh. A copy lands at the last moment: when a thread waits for it.
#include <algorithm>
#include <cstring>

#include "emulator/ordering.hpp"
#include "emulator/ptx.hpp"
#include "emulator/shared_memory.hpp"

namespace bitmill::emulator {
namespace {

constexpr uint32_t kCopyBytes = 16;
constexpr uint32_t kMaxBoxRows = 256;

// On the hardware the phase may now complete at any time.
bool can_complete(const Mbarrier& barrier) {
  return barrier.arrivals == barrier.expected && barrier.missing_bytes == 0;
}

void wake_if_complete(Mbarrier& barrier) {
  if (!can_complete(barrier)) return;
  for (Thread* sleeper : barrier.sleepers) wake(*sleeper);
  barrier.sleepers.clear();
}

void arrive(Mbarrier& barrier, Shared address) {
  if (++barrier.arrivals > barrier.expected) {
    fault("the mbarrier at shared byte ", offset_of(address), " got over ", barrier.expected, " arrivals with no wait");
  }
  wake_if_complete(barrier);
}

// A copy whose bytes count toward the open phase of an mbarrier in the same block.
void begin_counted_copy(Block& block, Shared to, const void* from, uint32_t bytes, Shared address) {
  const uint16_t index = find_mbarrier(block, address);
  check_fenced(block, address);
  Mbarrier& barrier = block.mbarriers[index];
  if (can_complete(barrier)) fault("the mbarrier at shared byte ", offset_of(address), " expects no more bytes");
  begin_copy(block, barrier.copies.emplace_back(Copy{to, bytes}), from);
  barrier.missing_bytes -= bytes;
  wake_if_complete(barrier);
}

void complete_phase(Mbarrier& barrier, uint16_t index) {
  for (const Copy& copy : barrier.copies) land_copy(copy, index);
  barrier.copies.clear();
  barrier.arrivals = 0;
  barrier.completed.push_back(cluster->now);
}

void check_map(const ptx::TensorMap& map) {
  constexpr uint64_t kMaxSide = uint64_t{1} << 31, kPitchLimit = uint64_t{1} << 40;
  const auto limit = [](const char* what, uint64_t value, uint64_t least, uint64_t most) {
    if (value < least || value > most) fault("a tensor map's ", what, " is ", value, ", not ", least, " to ", most);
  };
  limit("rows", map.rows, 1, kMaxSide);
  limit("row_bytes", map.row_bytes, 1, kMaxSide);
  limit("pitch", map.pitch, map.row_bytes, kPitchLimit - 1);
  limit("tile_rows", map.tile_rows, 1, kMaxBoxRows);
  if (map.pitch % kCopyBytes != 0 || reinterpret_cast<uintptr_t>(map.data) % kCopyBytes != 0) {
    fault("misaligned: a tensor map at ", map.data, " with a pitch of ", map.pitch);
  }
}

// A block of the cluster that the running thread may touch.
Block& block_at(uint32_t rank, const char* access) {
  if (rank >= cluster->blocks.size()) fault(access, " to rank ", rank, ", which is outside the cluster");
  Block& block = cluster->blocks[rank];
  if (&block != self->block && self->cluster_waits == 0) fault(access, " to a block that may not have started");
  if (block.live == 0) fault(access, " to a block that has ended");
  return block;
}

void send(uint32_t rank, Shared to, const void* from, uint32_t bytes, Shared barrier) {
  require_sm90("a send");
  if (cluster->blocks.size() == 1) fault("a send in a launch with no clusters");
  begin_counted_copy(block_at(rank, "a store"), to, from, bytes, barrier);
}

void arrive_in(Block& block, Shared address) {
  const uint16_t index = find_mbarrier(block, address);
  record_release(block, index);
  arrive(block.mbarriers[index], address);
}

// The bytes as they will lie in shared memory at `to`. They last until the next call.
const std::byte* gather_box(Shared to, const ptx::TensorMap& map, uint32_t byte, uint32_t row) {
  require_sm90a("tma_load");
  check_map(map);
  if (to % ptx::kTmaAlignment != 0) fault("misaligned: a box at shared byte ", offset_of(to));
  if (byte % kCopyBytes != 0) fault("misaligned: a box from byte ", byte, " of its rows");
  if (std::max(byte, row) > INT32_MAX) fault("tma_load with a coordinate that the hardware takes as negative");
  check_global_source(map.data, (map.rows - 1) * map.pitch + map.row_bytes, kCopyBytes);
  thread_local std::vector<std::byte> box;
  box.assign(size_t{map.tile_rows} * ptx::kTmaRowBytes, std::byte{0});
  for (uint32_t r = 0; r < map.tile_rows && row + r < map.rows; ++r) {
    const std::byte* from = static_cast<const std::byte*>(map.data) + (row + r) * map.pitch;
    for (uint32_t at = 0; at < ptx::kTmaRowBytes && byte + at < map.row_bytes; at += kCopyBytes) {
      const size_t bytes = std::min<size_t>(kCopyBytes, map.row_bytes - byte - at);
      std::memcpy(&box[swizzled(r * ptx::kTmaRowBytes + at)], from + byte + at, bytes);
    }
  }
  return box.data();
}

}  // namespace

void check_copies_landed(const Block& block) {
  const auto cell = std::ranges::find(block.cells, Content::in_flight, &Cell::content);
  if (cell == block.cells.end()) return;
  fault("a block has ended with a copy in flight to shared byte ", (cell - block.cells.begin()) * kCellBytes);
}

}  // namespace bitmill::emulator

namespace bitmill::ptx {

using emulator::kCopyBytes;
using emulator::Mbarrier;
using emulator::self;

void copy_async(Shared to, const void* from) {
  emulator::check_global_read(from, kCopyBytes);
  emulator::begin_copy(*self->block, self->copies.emplace_back(emulator::Copy{to, kCopyBytes}), from);
}

void copy_async_or_zeros(bool exists, Shared to, const void* from) {
  if (exists) return copy_async(to, from);
  const Array<uint32_t, 4> zeros = {};
  emulator::begin_copy(*self->block, self->copies.emplace_back(emulator::Copy{to, kCopyBytes}), zeros);
}

void copy_async_word(Shared to, const void* from) {
  emulator::check_global_read(from, sizeof(uint32_t));
  emulator::begin_copy(*self->block, self->copies.emplace_back(emulator::Copy{to, sizeof(uint32_t)}), from);
}

void mbarrier_init(Shared barrier, uint32_t arrivals) {
  if (arrivals == 0) emulator::fault("an mbarrier that expects no arrivals");
  emulator::Block& block = *self->block;
  emulator::place_mbarrier(barrier, static_cast<uint16_t>(block.mbarriers.size()));
  block.mbarriers.push_back({.expected = arrivals});
  block.mbarriers.back().waited.resize(block.warps.size() * emulator::kLanes);
  block.mbarriers.back().warp_waited.resize(block.warps.size());
}

void fence_mbarrier_init() {
  emulator::require_sm90("fence_mbarrier_init");
  self->fenced = emulator::tick();
}

void mbarrier_arrive(Shared barrier) { emulator::arrive_in(*self->block, barrier); }

void mbarrier_arrive_in_block(uint32_t rank, Shared barrier) {
  emulator::require_sm90("mbarrier_arrive_in_block");
  emulator::Block& block = emulator::block_at(rank, "an arrival");
  emulator::arrive_in(block, barrier);
  emulator::check_fenced(block, barrier);
}

void mbarrier_arrive_after_copies(Shared barrier) {
  Mbarrier& state = self->block->mbarriers[emulator::find_mbarrier(*self->block, barrier)];
  state.copies.insert(state.copies.end(), self->copies.begin(), self->copies.end());
  self->copies.clear();
  emulator::arrive(state, barrier);
}

void mbarrier_arrive_expecting(Shared barrier, uint32_t bytes) {
  emulator::require_sm90("mbarrier_arrive_expecting");
  self->block->mbarriers[emulator::find_mbarrier(*self->block, barrier)].missing_bytes += bytes;
  mbarrier_arrive(barrier);
}

void copy_bulk(Shared to, const void* from, uint32_t bytes, Shared barrier) {
  emulator::require_sm90("copy_bulk");
  if (bytes == 0 || bytes % kCopyBytes != 0) emulator::fault("copy_bulk of ", bytes, " bytes");
  emulator::check_global_source(from, bytes, kCopyBytes);
  emulator::begin_counted_copy(*self->block, to, from, bytes, barrier);
}

void copy_bulk_once(Shared to, const void* from, uint32_t bytes, Shared barrier) {
  copy_bulk(to, from, bytes, barrier);
}

void tma_load(Shared to, const TensorMap& map, uint32_t byte, uint32_t row, Shared barrier) {
  emulator::begin_counted_copy(*self->block, to, emulator::gather_box(to, map, byte, row), map.tile_rows * kTmaRowBytes,
                               barrier);
}

void tma_load_once(Shared to, const TensorMap& map, uint32_t byte, uint32_t row, Shared barrier) {
  tma_load(to, map, byte, row, barrier);
}

void tma_load_multicast(Shared to, const TensorMap& map, uint32_t byte, uint32_t row, Shared barrier) {
  const std::byte* box = emulator::gather_box(to, map, byte, row);
  for (uint32_t rank = 0; rank < 2; ++rank) {
    emulator::begin_counted_copy(emulator::block_at(rank, "a copy"), to, box, map.tile_rows * kTmaRowBytes, barrier);
  }
}

void tma_prefetch(const TensorMap& map, uint32_t byte, uint32_t /*row*/) {
  prefetch_map(map);
  if (byte % kCopyBytes != 0) emulator::fault("misaligned: a box from byte ", byte, " of its rows");
}

void prefetch_map(const TensorMap& map) {
  emulator::require_sm90a("prefetch_map");
  emulator::check_map(map);
}

void send_x4(uint32_t rank, Shared to, const Array<uint32_t, 4>& from, Shared barrier) {
  emulator::send(rank, to, from, sizeof(from), barrier);
}

void send_float(uint32_t rank, Shared to, float value, Shared barrier) {
  emulator::send(rank, to, &value, sizeof(value), barrier);
}

void mbarrier_wait(Shared barrier, uint32_t parity) {
  if (parity > 1) emulator::fault("mbarrier_wait with parity ", parity);
  const uint16_t index = emulator::find_mbarrier(*self->block, barrier);
  const auto state = [&]() -> Mbarrier& { return self->block->mbarriers[index]; };  // the list may grow meanwhile
  const auto is_open = [&] { return state().completed.size() % 2 == parity; };
  if (is_open() && !emulator::can_complete(state())) {
    state().sleepers.push_back(self);
    self->waits_for = barrier;
    emulator::sleep_at("mbarrier_wait");
    self->waits_for = 0;
  }
  if (is_open() && emulator::can_complete(state())) emulator::complete_phase(state(), index);
  if (is_open() || emulator::can_complete(state())) {
    emulator::fault("mbarrier_wait for shared byte ", emulator::offset_of(barrier),
                    " may miss its phase, or has the wrong parity");
  }
  emulator::record_wait(index);
}

}  // namespace bitmill::ptx
