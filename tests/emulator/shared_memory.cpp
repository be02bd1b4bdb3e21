#include "emulator/shared_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "base/integers.hpp"
#include "emulator/ordering.hpp"
#include "emulator/ptx.hpp"

namespace bitmill::emulator {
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

// Cells that are touched together mostly have the same history, and then need no check of their own.
template <class Update>
auto remembering(Update update) {
  return [update, before = Cell{.written = ~Time{0}}, after = Cell{}](std::span<Cell> cells) mutable {
    for (Cell& cell : cells) {
      if (cell != before) {
        before = after = cell;
        update(after);
      }
      cell = after;
    }
  };
}

Access write_of(const Cell& cell) { return access_by(cell.writer, cell.written); }

bool is_fenced(const Cell& cell) {
  return cell.content == Content::mbarrier && cell.written < cluster->threads[cell.writer].fenced;
}

bool was_announced(const Block& block, const Cell& cell) {
  return cell.content == Content::data && cell.barrier != kNoBarrier && &block == self->block &&
         cell.written < last_passed(block.mbarriers[cell.barrier]);
}

bool is_visible(const Block& block, const Cell& cell) {
  return was_announced(block, cell) || is_synced(write_of(cell)) || (is_fenced(cell) && is_before(write_of(cell)));
}

[[noreturn]] void race(const char* access, Shared address, const char* earlier, const Access& other) {
  const Thread& thread = cluster->threads[other.warp * kLanes + std::countr_zero(other.lanes) % kLanes];
  cluster->fault = text("race: no barrier lies between a ", earlier, " of shared byte ", offset_of(address), " by ",
                        describe(thread), " and a ", access, " by ", describe(*self));
  abandon_launch();
}

// The list grows only where one entry cannot stand for both reads.
void add_read(Block& block, Reads& reads, Access read) {
  const Access& last = reads.last;
  const Warp& warp = *self->warp;
  if (last.time < block.synced || last.time == 0) {
    reads.earlier = 0;
  } else if (last.warp != read.warp || (last.time >= warp.synced && last.time < warp.released)) {
    if (block.reads.back() != reads) block.reads.push_back(reads);
    reads.earlier = block.reads.size() - 1;
  } else if (last.time >= warp.synced) {
    read.lanes |= last.lanes;
  }
  reads.last = read;
}

void check_readable(const Block& block, const Cell& cell, Shared address, Content expected) {
  if (cell.content == Content::in_flight) fault("a read of shared byte ", offset_of(address), " with a copy in flight");
  if (cell.content != expected) {
    fault("shared byte ", offset_of(address), expected == Content::data ? " is an mbarrier" : " is no mbarrier");
  }
  if (cell.written == 0) fault("a read of shared byte ", offset_of(address), ", which is still poisoned");
  if (!is_visible(block, cell)) race("read", address, "write", write_of(cell));
}

void record_read(Block& block, Shared address, uint32_t bytes, Content expected) {
  remembering([&](Cell& cell) {
    check_readable(block, cell, address, expected);
    add_read(block, cell.reads, access_by(self->id, cluster->now));
  })(cells_of(block, address, bytes));
}

Cell written_cell(Content content, uint16_t barrier) {
  return {.written = cluster->now, .writer = self->id, .barrier = barrier, .content = content};
}

std::byte* record_write(Block& block, Shared address, uint32_t bytes, const Cell& written) {
  remembering([&](Cell& cell) {
    if (cell.content == Content::in_flight)
      fault("a write to shared byte ", offset_of(address), " with a copy in flight");
    for (const Reads* reads = &cell.reads; reads->last.time != 0; reads = &block.reads[reads->earlier]) {
      if (!is_before(reads->last)) race("write", address, "read", reads->last);
    }
    if (cell.reads.last.time == 0 && !was_announced(block, cell) && !is_before(write_of(cell))) {
      race("write", address, "write", write_of(cell));
    }
    cell = written;
  })(cells_of(block, address, bytes));
  return block.shared.data() + offset_of(address);
}

}  // namespace

void poison_shared(Block& block, uint32_t bytes) {
  block.shared.resize(bytes, std::byte{0xff});
  block.cells.resize(cdiv(bytes, kCellBytes));
  block.reads.resize(1);
}

void read_shared(void* to, Shared from, uint32_t bytes) {
  record_read(*self->block, from, bytes, Content::data);
  std::memcpy(to, self->block->shared.data() + offset_of(from), bytes);
}

void read_box_slice(void* to, Shared first, uint32_t rows, Time since) {
  Block& block = *self->block;
  Shared address = 0;
  auto record = remembering([&](Cell& cell) {
    if (cell.written >= since) race("wgmma in flight", address, "write", write_of(cell));
    if (cell.written != 0 || !cluster->job->has_short_tiles) check_readable(block, cell, address, Content::data);
    add_read(block, cell.reads, {.time = cluster->now, .warp = static_cast<uint16_t>(self->id / kLanes)});
  });
  for (uint32_t at = 0; at < rows * kSliceBytes; at += kWidestAlignment) {
    address = swizzled(first + at / kSliceBytes * ptx::kTmaRowBytes + at % kSliceBytes);
    record(cells_of(block, address, kWidestAlignment));
    std::memcpy(static_cast<std::byte*>(to) + at, block.shared.data() + offset_of(address), kWidestAlignment);
  }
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

}  // namespace bitmill::emulator
