// The emulator of warpgroups.cuh. A product runs at the last moment: in the wait that covers its batch. Until then
// lanes and warps only take note of it, so they need not meet, and their notes are compared at checkpoints.
#include <algorithm>
#include <cstring>

#include "emulator/ptx.hpp"
#include "emulator/shared_memory.hpp"
#include "emulator/tensor_cores.hpp"

namespace bitmill::emulator {
namespace {

constexpr const char* kClaim = "claim_registers";
constexpr uint32_t kMinRegisters = 24, kMaxRegisters = 256, kRegisterStep = 8;
constexpr uint32_t kWarpRows = 16, kMaxTokens = 256;

uint64_t mix(uint64_t digest, uint64_t value) { return (std::rotl(digest, 23) ^ value) * 0x9e3779b97f4a7c15; }

uint64_t digest_of_sums(const Product& product) {
  uint64_t digest = 0;
  for (uint32_t i = 0; i < product.tokens / 2; ++i) {
    uint32_t bits = 0;
    std::memcpy(&bits, static_cast<const uint32_t*>(product.sums) + i, sizeof(bits));
    digest += uint64_t{bits} * (2 * i + 1);
  }
  return digest;
}

// `operands` are those that the whole warpgroup must agree on.
void note(const char* instruction, uint64_t operands = 0) {
  require_sm90a(instruction);
  if (self->number / kWarpgroupThreads >= self->block->warps.size() * kLanes / kWarpgroupThreads) {
    fault(instruction, " in a warpgroup of fewer than four warps");
  }
  self->member.sequence = mix(mix(self->member.sequence, reinterpret_cast<uintptr_t>(instruction)), operands);
}

// The first thread of the warpgroup to come this far sets the sequence that the others must have had.
void checkpoint() {
  WarpgroupMember& member = self->member;
  std::vector<uint64_t>& sequences = self->block->sequences[self->number / kWarpgroupThreads];
  if (member.checkpoints == sequences.size()) sequences.push_back(member.sequence);
  if (sequences[member.checkpoints++] != member.sequence) {
    fault("the warpgroup has diverged: its threads differ in their warpgroup instructions, or in their boxes");
  }
}

void note_registers(const char* instruction, uint32_t registers, uint32_t least, uint32_t most) {
  note(instruction, registers);
  checkpoint();
  if (registers < least || registers > most || registers % kRegisterStep != 0) {
    fault(instruction, " to ", registers, ", from ", self->member.registers);
  }
}

Shared address_of(uint32_t operand) {
  const Shared address = operand << 4;
  if (operand != ptx::smem_operand(address) || address % ptx::kTmaAlignment >= ptx::kTmaRowBytes ||
      address % kSliceBytes != 0) {
    fault("misaligned: a wgmma operand at shared byte ", offset_of(address));
  }
  return address;
}

// Runs the product at this place in every lane's list.
void run_product(size_t place) {
  Accumulators sums;
  Fragments fragments;
  Time issued = 0;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    const Product& part = self->warp->lanes[lane].member.products[place];
    sums[lane] = part.sums;
    fragments[lane] = part.a.data();
    issued = std::max(issued, part.issued);
  }
  const Product& product = self->member.products[place];
  ptx::Array<uint16_t, kMaxTokens * kSliceBytes / sizeof(uint16_t)> b;
  read_box_slice(b, address_of(product.b), product.tokens, issued);
  if (product.factors == Factors::f16) return multiply_16_bit<ptx::F16>(sums, fragments, b, product.tokens);
  if (product.factors == Factors::bf16) return multiply_16_bit<ptx::Bf16>(sums, fragments, b, product.tokens);
  ptx::Array<uint8_t, kWarpRows * kSliceBytes> a;
  if (product.in_registers) {
    gather_byte_rows(a, fragments);
  } else {
    const uint32_t first_row = self->number % kWarpgroupThreads / kLanes * kWarpRows;
    read_box_slice(a, address_of(product.a[0]) + first_row * ptx::kTmaRowBytes, kWarpRows, issued);
  }
  const auto multiply = product.factors == Factors::int8 ? multiply_int8 : multiply_e4m3;
  multiply(sums, a, reinterpret_cast<const uint8_t*>(b), product.tokens, product.accumulate);
}

}  // namespace

void release_registers(uint32_t registers) {
  uint32_t& held = self->member.registers;
  note_registers("release_registers", registers, kMinRegisters, held);
  self->block->spare_registers += held - registers;
  held = registers;
  if (gather_warp("release_registers", nullptr)) wake_all_at(kClaim, *self->block);
}

void claim_registers(uint32_t registers) {
  uint32_t& held = self->member.registers;
  note_registers(kClaim, registers, held, kMaxRegisters);
  while (self->block->spare_registers < registers - held) sleep_at(kClaim);
  self->waits_at = nullptr;
  self->block->spare_registers -= registers - held;
  held = registers;
}

void issue_product(Factors factors, bool in_registers, uint32_t tokens, void* sums, const ptx::Array<uint32_t, 4>& a,
                   uint32_t b, bool accumulate) {
  const uint64_t shape = tokens << 8 | static_cast<uint32_t>(factors) << 1 | (accumulate ? 1 : 0);
  note("wgmma", mix(shape << 32 | b, in_registers ? 0 : a[0]));
  WarpgroupMember& member = self->member;
  if (tokens == 0 || tokens > kMaxTokens) fault("a wgmma of ", tokens, " tokens");
  if (!member.fenced) fault("a wgmma with no warpgroup_fence before it in its batch");
  Product& product = member.products.emplace_back(
      Product{factors, in_registers, tokens, sums, {a[0], a[1], a[2], a[3]}, b, accumulate, member.batches, tick()});
  product.sums_digest = digest_of_sums(product);
}

void wait_for_products(uint32_t running) {
  note("warpgroup_wait", running);
  checkpoint();
  std::vector<Product>& products = self->member.products;
  size_t ending = 0;
  for (const Product& product : products) {
    if (product.sums_digest != digest_of_sums(product)) fault("sums were changed with a wgmma in flight");
    if (product.batch + running < self->member.batches) ++ending;
  }
  if (gather_warp("warpgroup_wait", nullptr)) {
    for (size_t place = 0; place < ending; ++place) run_product(place);
  }
  products.erase(products.begin(), products.begin() + static_cast<ptrdiff_t>(ending));
  for (Product& product : products) product.sums_digest = digest_of_sums(product);
}

void leave_warpgroup() {
  if (!self->member.products.empty()) fault("a thread has ended with a wgmma in flight");
  checkpoint();
}

}  // namespace bitmill::emulator

namespace bitmill::ptx {

using emulator::self;

void warpgroup_fence() {
  emulator::note("warpgroup_fence");
  self->member.fenced = true;
}

void warpgroup_commit() {
  emulator::note("warpgroup_commit");
  self->member.fenced = false;
  ++self->member.batches;
}

}  // namespace bitmill::ptx
