// The emulator of memory.cuh.
#include <algorithm>
#include <cstring>

#include "emulator/ptx.hpp"
#include "emulator/shared_memory.hpp"

namespace bitmill::emulator {
namespace {

void check_global(const char* access, const void* address, size_t bytes) {
  const auto holds = [&](const Range& range) { return range.holds(address, bytes); };
  if (std::ranges::none_of(cluster->job->memory, holds)) {
    fault("out of bounds: a global ", access, " of ", bytes, " bytes at ", address);
  }
}

void check_aligned(const char* access, const void* address, size_t alignment) {
  if (reinterpret_cast<uintptr_t>(address) % alignment != 0) {
    fault("misaligned: a global ", access, " at ", address, " needs ", alignment, "-byte alignment");
  }
}

bool previous_kernel_may_run() {
  return cluster->job->has_sm90 && cluster->job->waited == nullptr && !self->waited_for_previous_kernel;
}

}  // namespace

void check_global_source(const void* from, size_t bytes, size_t alignment) {
  check_aligned("read", from, alignment);
  check_global("read", from, bytes);
  const auto holds = [&](const Range& range) { return range.holds(from, bytes); };
  if (previous_kernel_may_run() && std::ranges::none_of(cluster->job->early, holds)) {
    fault("a global read outside the weight before wait_for_previous_kernel");
  }
}

void check_global_read(const void* from, size_t bytes) { check_global_source(from, bytes, bytes); }

void check_global_write(const void* to, size_t bytes) {
  check_aligned("write", to, bytes);
  check_global("write", to, bytes);
  if (previous_kernel_may_run()) fault("a global write before wait_for_previous_kernel");
}

}  // namespace bitmill::emulator

namespace bitmill::ptx {

using emulator::self;

Shared shared_start() { return emulator::kSharedStart; }

void load_global_x4(Array<uint32_t, 4>& to, const void* from) {
  emulator::check_global_read(from, sizeof(to));
  std::memcpy(to, from, sizeof(to));
}

void store_global_x4(void* to, const Array<uint32_t, 4>& from) {
  emulator::check_global_write(to, sizeof(from));
  std::memcpy(to, from, sizeof(from));
}

void prefetch_l2(const void* address) { emulator::check_global("prefetch", address, 1); }

float load_shared_float(Shared from) { return float_from_bits(load_shared<uint32_t>(from)); }

void store_shared_float(Shared to, float value) { emulator::write_shared(to, &value, sizeof(value)); }

// It counts as a read, so that it races with plain writes and not with other additions.
uint32_t add_shared(Shared to, uint32_t value) {
  const uint32_t before = load_shared<uint32_t>(to), after = before + value;
  std::memcpy(self->block->shared.data() + emulator::offset_of(to), &after, sizeof(after));
  return before;
}

void load_shared_x4(Array<uint32_t, 4>& to, Shared from) { emulator::read_shared(to, from, sizeof(to)); }

void store_shared_x4(Shared to, const Array<uint32_t, 4>& from) { emulator::write_shared(to, from, sizeof(from)); }

namespace {

void load_matrices(const char* name, bool transposed, Array<uint32_t, 4>& to, Shared row) {
  struct Operands {
    uint32_t* to;
    Array<uint32_t, 4> row;
  } mine{to, {}};
  load_shared_x4(mine.row, row);
  if (!emulator::gather_warp(name, &mine)) return;
  const auto of = [](uint32_t lane) { return static_cast<Operands*>(self->warp->operands[lane]); };
  for (uint32_t lane = 0; lane < emulator::kLanes; ++lane) {
    const uint32_t g = lane / 4, t = lane % 4;
    for (uint32_t matrix = 0; matrix < 4; ++matrix) {
      const auto in_column = [&](uint32_t r) { return of(8 * matrix + r)->row[g / 2] >> 16 * (g % 2) & 0xffff; };
      of(lane)->to[matrix] = transposed ? in_column(2 * t) | in_column(2 * t + 1) << 16 : of(8 * matrix + g)->row[t];
    }
  }
}

void store_matrices(const char* name, bool transposed, Shared row, const Array<uint32_t, 4>& from) {
  emulator::require_sm90(name);
  struct Operands {
    const uint32_t* from;
    Array<uint16_t, 8> row;
  } mine{from, {}};
  if (emulator::gather_warp(name, &mine)) {
    const auto of = [](uint32_t lane) { return static_cast<Operands*>(self->warp->operands[lane]); };
    for (uint32_t lane = 0; lane < emulator::kLanes; ++lane) {
      const uint32_t matrix = lane / 8, r = lane % 8;
      for (uint32_t col = 0; col < 8; ++col) {
        const uint32_t element = transposed ? 8 * col + r : 8 * r + col;
        of(lane)->row[col] = of(element / 2)->from[matrix] >> 16 * (element % 2);
      }
    }
  }
  emulator::write_shared(row, mine.row, sizeof(mine.row));
}

}  // namespace

void load_matrices_x4(Array<uint32_t, 4>& to, Shared row) { load_matrices("load_matrices_x4", false, to, row); }

void load_matrices_x4_transposed(Array<uint32_t, 4>& to, Shared row) {
  load_matrices("load_matrices_x4_transposed", true, to, row);
}

void store_matrices_x4(Shared row, const Array<uint32_t, 4>& from) {
  store_matrices("store_matrices_x4", false, row, from);
}

void store_matrices_x4_transposed(Shared row, const Array<uint32_t, 4>& from) {
  store_matrices("store_matrices_x4_transposed", true, row, from);
}

}  // namespace bitmill::ptx
