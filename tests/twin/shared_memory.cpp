#include "twin/shared_memory.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "base/integers.hpp"
#include "twin/ptx.hpp"

namespace bitmill::twin {
namespace {

constexpr uint32_t kMbarrierBytes = 8;
constexpr uint32_t kWidestAlignment = 16;

std::span<Cell> cells_of(Block& block, Shared address, uint32_t bytes) {
  const int64_t offset = offset_of(address);
  if (offset < 0 || offset + bytes > std::ssize(block.shared)) {
    fault("out of bounds: ", bytes, " bytes at shared byte ", offset, " of ", block.shared.size());
  }
  if ((address & (std::min(bytes, kWidestAlignment) - 1)) != 0) {
    fault("misaligned: ", bytes, " bytes at shared byte ", offset);
  }
  return {block.cells.data() + offset / kCellBytes, cdiv(bytes, kCellBytes)};
}

// Neighbouring cells mostly have the same history, and then need no check of their own.
template <class Update>
void update_cells(std::span<Cell> cells, const Update& update) {
  for (size_t next = 0; next < cells.size();) {
    const Cell before = cells[next];
    Cell after = before;
    update(after);
    do {
      cells[next++] = after;
    } while (next < cells.size() && std::memcmp(&cells[next], &before, sizeof(Cell)) == 0);
  }
}

// Whether a barrier of the warp or block lies between what a thread, and those within `scope` of it, did at `time`
// and the running thread.
bool is_synced(uint16_t thread, Scope scope, Time time) {
  if (time == 0 || (scope == Scope::thread && thread == self->id)) return true;
  const Thread& other = cluster->threads[thread];
  if (scope != Scope::block && other.warp == self->warp && time < self->warp->synced) return true;
  return other.block == self->block && time < self->block->synced;
}

// The cluster's barrier is relaxed. It says that memory is free again, but publishes only what was fenced.
bool is_before(uint16_t thread, Scope scope, Time time) {
  if (is_synced(thread, scope, time)) return true;
  const std::vector<Time>& arrivals = cluster->threads[thread].cluster_arrivals;
  const size_t phases = std::min(self->cluster_waits, arrivals.size());
  return phases > 0 && time < arrivals[phases - 1];
}

bool is_fenced(const Cell& cell) {
  return cell.content == Content::mbarrier && cell.written < cluster->threads[cell.writer].fenced;
}

bool was_announced(const Block& block, const Cell& cell) {
  return cell.content == Content::data && cell.barrier != kNoBarrier && &block == self->block &&
         cell.written < block.mbarriers[cell.barrier].waited[self->number];
}

bool is_visible(const Block& block, const Cell& cell) {
  return is_synced(cell.writer, Scope::thread, cell.written) || was_announced(block, cell) ||
         (is_fenced(cell) && is_before(cell.writer, Scope::thread, cell.written));
}

[[noreturn]] void race(const char* access, Shared address, const char* earlier, uint16_t thread) {
  cluster->fault = text("race: no barrier lies between a ", earlier, " of shared byte ", offset_of(address), " by ",
                        describe(cluster->threads[thread]), " and a ", access, " by ", describe(*self));
  abandon_launch();
}

void record_read(Block& block, Shared address, uint32_t bytes, Content expected) {
  update_cells(cells_of(block, address, bytes), [&](Cell& cell) {
    if (cell.content == Content::in_flight)
      fault("a read of shared byte ", offset_of(address), " with a copy in flight");
    if (cell.content != expected) {
      fault("shared byte ", offset_of(address), expected == Content::data ? " is an mbarrier" : " is no mbarrier");
    }
    if (cell.written == 0) fault("a read of shared byte ", offset_of(address), ", which is still poisoned");
    if (!is_visible(block, cell)) race("read", address, "write", cell.writer);
    if (is_before(cell.reader, cell.readers, cell.read)) {
      cell.readers = Scope::thread;
    } else {
      cell.readers = std::max(cell.readers, cell.reader / kLanes == self->id / kLanes ? Scope::warp : Scope::block);
    }
    cell.reader = self->id;
    cell.read = cluster->now;
  });
}

Cell written_cell(Content content, uint16_t barrier) {
  return {.written = cluster->now, .writer = self->id, .barrier = barrier, .content = content};
}

std::byte* record_write(Block& block, Shared address, uint32_t bytes, const Cell& written) {
  update_cells(cells_of(block, address, bytes), [&](Cell& cell) {
    if (cell.content == Content::in_flight)
      fault("a write to shared byte ", offset_of(address), " with a copy in flight");
    if (!is_before(cell.reader, cell.readers, cell.read)) race("write", address, "read", cell.reader);
    if (cell.read == 0 && !is_before(cell.writer, Scope::thread, cell.written) && !was_announced(block, cell)) {
      race("write", address, "write", cell.writer);
    }
    cell = written;
  });
  return block.shared.data() + offset_of(address);
}

}  // namespace

void poison_shared(Block& block, uint32_t bytes) {
  block.shared.resize(bytes);
  block.cells.resize(cdiv(bytes, kCellBytes));
}

void read_shared(void* to, Shared from, uint32_t bytes) {
  record_read(*self->block, from, bytes, Content::data);
  std::memcpy(to, self->block->shared.data() + offset_of(from), bytes);
}

void write_shared(Shared to, const void* from, uint32_t bytes) {
  std::memcpy(record_write(*self->block, to, bytes, written_cell(Content::data, kNoBarrier)), from, bytes);
}

void begin_copy(Block& block, const Copy& copy, const void* from) {
  std::memcpy(record_write(block, copy.to, copy.bytes, written_cell(Content::in_flight, kNoBarrier)), from, copy.bytes);
}

// The data counts as written by the thread that waited. Others need a barrier with it, or a wait of their own.
void land_copy(const Copy& copy, uint16_t barrier) {
  std::ranges::fill(cells_of(*self->block, copy.to, copy.bytes), written_cell(Content::data, barrier));
}

void place_mbarrier(Shared address, uint16_t index) {
  record_write(*self->block, address, kMbarrierBytes, written_cell(Content::mbarrier, index));
}

uint16_t find_mbarrier(Block& block, Shared address) {
  record_read(block, address, kMbarrierBytes, Content::mbarrier);
  return block.cells[offset_of(address) / kCellBytes].barrier;
}

void check_fenced(const Block& block, Shared mbarrier) {
  if (is_fenced(block.cells[offset_of(mbarrier) / kCellBytes])) return;
  fault("no fence_mbarrier_init follows the mbarrier_init of shared byte ", offset_of(mbarrier));
}

}  // namespace bitmill::twin
