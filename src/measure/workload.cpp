#include "measure/workload.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"

namespace bitmill::measure {
namespace {

constexpr size_t kCopyAlignment = 256;
constexpr int64_t kMaxM = std::numeric_limits<int32_t>::max();

void succeed(bitmill_status status) {
  if (status != BITMILL_OK) fail(status, bitmill_last_error());
}

// Doubles the filled part each time, so that thousands of small copies take few transfers.
void replicate(const bitmill_weight& weight, const Copies& copies, void* stream) {
  std::byte* first = copies.at(0);
  succeed(bitmill_copy(first, weight.device, weight.data, weight.device, weight.layout.bytes, stream));
  for (size_t filled = copies.stride; filled < copies.memory.size(); filled *= 2) {
    const size_t bytes = std::min(filled, copies.memory.size() - filled);
    succeed(bitmill_copy(first + filled, weight.device, first, weight.device, bytes, stream));
  }
}

bitmill_dtype checked_dtype(bitmill_dtype dtype, int device) {
  if (dtype == BITMILL_DEFAULT_DTYPE) return BITMILL_BF16;
  if (dtype == BITMILL_F16 || dtype == BITMILL_BF16 || (dtype == BITMILL_F32 && device == BITMILL_CPU)) return dtype;
  reject("the arm's dtype is ", dtype_name(dtype), "; pass float16 or bfloat16, or on the CPU float32");
}

}  // namespace

Copies::Copies(int device, size_t bytes_each, size_t cold_bytes, size_t min_bytes)
    : stride(round_up(bytes_each, kCopyAlignment)),
      count(static_cast<int64_t>(cdiv(cold_bytes, stride))),
      memory(device, std::max(count * stride, round_up(min_bytes, kCopyAlignment))) {}

std::byte* Copies::at(int64_t index) const { return memory.data() + (index % count + count) % count * stride; }

Workload::Workload(const bitmill_weight& weight, Timer& timer, bool reads)
    : timer_(timer),
      packed_(weight.device, weight.layout.bytes, timer.cold_bytes(), reads ? timer.long_stream_bytes() : 0) {
  view_.layout = weight.layout;
  view_.format_name = weight.format_name;
  view_.device = weight.device;
  view_.data = packed_.at(0);
  view_.filled = true;
  replicate(weight, packed_, timer.stream());
}

Work Workload::work_of(const bitmill_arm& arm) {
  if (arm.kind == BITMILL_ARM_READ) {
    const size_t bytes = packed_.memory.size();
    return {[this, bytes](int64_t /*copy*/) { timer_.read(packed_.at(0), bytes); },
            static_cast<double>(view_.layout.bytes) / static_cast<double>(bytes)};
  }
  if (arm.kind != BITMILL_ARM_MATMUL && arm.kind != BITMILL_ARM_DENSE) {
    reject("the arm's kind is ", arm.kind, "; pass BITMILL_ARM_MATMUL, BITMILL_ARM_READ or BITMILL_ARM_DENSE");
  }
  if (arm.m < 1 || arm.m > kMaxM) reject("the arm's m is ", arm.m, "; pass 1 to ", kMaxM);
  const Operands& operands = operands_for(arm.m, checked_dtype(arm.dtype, view_.device));
  return {arm.kind == BITMILL_ARM_MATMUL ? matmul_call(arm, operands) : dense_call(arm.m, operands)};
}

const Workload::Operands& Workload::operands_for(int64_t m, bitmill_dtype dtype) {
  for (const Operands& operands : operands_) {
    if (operands.dtype == dtype && operands.max_m >= m) return operands;
  }
  const size_t column_bytes = static_cast<size_t>(m) * dtype_bytes(dtype);
  size_t workspace_bytes = 0;
  succeed(bitmill_workspace_bytes(&view_, m, &workspace_bytes));
  Operands operands{m, dtype, Buffer(view_.device, column_bytes * view_.layout.k),
                    Buffer(view_.device, column_bytes * view_.layout.n),
                    workspace_bytes > 0 ? Buffer(view_.device, workspace_bytes) : Buffer()};
  timer_.fill_random(operands.x.data(), m * view_.layout.k, dtype);
  return operands_.emplace_back(std::move(operands));
}

Call Workload::matmul_call(const bitmill_arm& arm, const Operands& operands) {
  const auto matrix = [&](const Buffer& buffer, int64_t cols) {
    return bitmill_matrix{buffer.data(), operands.dtype, view_.device, arm.m, cols, cols, 1};
  };
  bitmill_matmul_options options{};
  options.size = sizeof(options);
  options.stream = timer_.stream();
  options.workspace = operands.workspace.data();
  options.workspace_bytes = operands.workspace.size();
  options.schedule = arm.schedule;
  options.no_dependent_launch = arm.no_dependent_launch;
  return [this, options, x = matrix(operands.x, view_.layout.k), y = matrix(operands.y, view_.layout.n)](int64_t copy) {
    view_.data = packed_.at(copy);
    succeed(bitmill_matmul(&x, &view_, &y, &options));
  };
}

Call Workload::dense_call(int64_t m, const Operands& operands) {
  const int64_t n = view_.layout.n, k = view_.layout.k;
  const DenseProduct product = timer_.dense_product({m, n, k, operands.dtype, operands.x.data(), operands.y.data()});
  const auto [entry, is_new] = dense_.try_emplace(operands.dtype, view_.device, n * k * 2, timer_.cold_bytes(), 0);
  const Copies& copies = entry->second;
  if (is_new) timer_.fill_random(copies.at(0), copies.memory.size() / 2, operands.dtype);
  return [product, &copies](int64_t copy) { product(copies.at(copy)); };
}

}  // namespace bitmill::measure
