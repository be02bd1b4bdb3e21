#include "tune/workload.hpp"

#include <limits>

#include "base/error.hpp"
#include "base/matrix.hpp"
#include "plan/cublaslt_plans.hpp"

namespace bitmill::tune {
namespace {

constexpr int64_t kMaxM = std::numeric_limits<int32_t>::max();

bitmill_dtype checked_dtype(bitmill_dtype dtype, int device) {
  if (dtype == BITMILL_DEFAULT_DTYPE) return BITMILL_BF16;
  if (dtype == BITMILL_F16 || dtype == BITMILL_BF16 || (dtype == BITMILL_F32 && device == BITMILL_CPU)) return dtype;
  reject("the arm's dtype is ", dtype_name(dtype), "; pass float16 or bfloat16, or on the CPU float32");
}

}  // namespace

size_t workspace_for(const bitmill_weight& weight, const bitmill_arm& arm) {
  size_t bytes = 0;
  const bitmill_matmul_options options = matmul_options(arm, Buffer(), nullptr);
  succeed(bitmill_matmul_workspace_bytes(&weight, arm.m, &options, &bytes));
  const bool copies = plan::parse_schedule(arm.schedule != nullptr ? arm.schedule : "").cublaslt == 1;
  return bytes + (copies ? plan::dense_copy_bytes(weight.layout) : 0);
}

bitmill_matmul_options matmul_options(const bitmill_arm& arm, const Buffer& workspace, void* stream) {
  bitmill_matmul_options options{};
  options.size = sizeof(options);
  options.stream = stream;
  options.workspace = workspace.data();
  options.workspace_bytes = workspace.size();
  options.schedule = arm.schedule;
  options.no_dependent_launch = arm.no_dependent_launch;
  options.activations = arm.activations;
  options.fast_accumulation = arm.fast_accumulation;
  options.invariant = arm.invariant;
  return options;
}

Workload::Workload(const bitmill_weight& weight, Timer& timer, bool reads)
    : timer_(timer), packed_(weight.device, weight.size(), timer.cold_bytes(), reads ? timer.long_stream_bytes() : 0) {
  static_cast<Storage&>(view_) = weight;
  view_.format_name = weight.format_name;
  view_.device = weight.device;
  view_.data = packed_.at(0);
  view_.filled = true;
  succeed(bitmill_copy(view_.data, weight.device, weight.data, weight.device, weight.size(), timer.stream()));
  repeat(weight.device, view_.data, packed_.stride, packed_.memory.size(), timer.stream());
}

Work Workload::work_of(const bitmill_arm& arm) {
  if (!(arm.chain_us >= 0)) reject("the arm's chain_us is ", arm.chain_us, "; pass a time, or 0 for the default");
  if (arm.kind == BITMILL_ARM_READ) {
    const size_t bytes = packed_.memory.size();
    return {[this, bytes](int64_t /*copy*/) { timer_.read(packed_.at(0), bytes); },
            static_cast<double>(view_.size()) / static_cast<double>(bytes)};
  }
  if (arm.kind != BITMILL_ARM_MATMUL && arm.kind != BITMILL_ARM_DENSE && arm.kind != BITMILL_ARM_SCALED_MM) {
    reject("the arm's kind is ", arm.kind,
           "; pass BITMILL_ARM_MATMUL, BITMILL_ARM_READ, BITMILL_ARM_DENSE or BITMILL_ARM_SCALED_MM");
  }
  if (arm.m < 1 || arm.m > kMaxM) reject("the arm's m is ", arm.m, "; pass 1 to ", kMaxM);
  if (arm.kind != BITMILL_ARM_MATMUL && arm.activations != 0) {
    reject("the arm's activations is ", arm.activations, ", and only matmul has it; leave it out");
  }
  if (arm.kind != BITMILL_ARM_MATMUL && arm.invariant != 0) {
    reject("the arm sets invariant, and only matmul has it; leave it out");
  }
  if (arm.kind == BITMILL_ARM_SCALED_MM) {
    if (!scaled_) scaled_.emplace(view_.layout, view_.device, timer_);
    return {scaled_->call_of(arm)};
  }
  if (arm.fast_accumulation != 0 && arm.activations == 0) {
    reject("the arm sets fast_accumulation, and only scaled_mm and FP8 activations have it; leave it out");
  }
  const Operands& operands = operands_for(arm.m, checked_dtype(arm.dtype, view_.device), workspace_for(view_, arm));
  return {arm.kind == BITMILL_ARM_MATMUL ? matmul_call(arm, operands) : dense_call(arm.m, operands)};
}

const Workload::Operands& Workload::operands_for(int64_t m, bitmill_dtype dtype, size_t workspace_bytes) {
  for (const Operands& operands : operands_) {
    if (operands.dtype == dtype && operands.max_m >= m && operands.workspace.size() >= workspace_bytes) return operands;
  }
  const size_t column_bytes = static_cast<size_t>(m) * dtype_bytes(dtype);
  Operands operands{m, dtype, Buffer(view_.device, column_bytes * view_.k()),
                    Buffer(view_.device, column_bytes * view_.layout.n),
                    workspace_bytes > 0 ? Buffer(view_.device, workspace_bytes) : Buffer()};
  timer_.fill_random(operands.x.data(), m * view_.k(), dtype);
  return operands_.emplace_back(std::move(operands));
}

Call Workload::matmul_call(const bitmill_arm& arm, const Operands& operands) {
  const auto matrix = [&](const Buffer& buffer, int64_t cols) {
    return bitmill_matrix{buffer.data(), operands.dtype, view_.device, arm.m, cols, cols, 1};
  };
  const bitmill_matmul_options options = matmul_options(arm, operands.workspace, timer_.stream());
  return [this, options, x = matrix(operands.x, view_.k()), y = matrix(operands.y, view_.layout.n)](int64_t copy) {
    view_.data = packed_.at(copy);
    succeed(bitmill_matmul(&x, &view_, &y, &options));
  };
}

Call Workload::dense_call(int64_t m, const Operands& operands) {
  const int64_t n = view_.layout.n, k = view_.k();
  const DenseProduct product = timer_.dense_product({m, n, k, operands.dtype, operands.x.data(), operands.y.data()});
  const auto [entry, is_new] = dense_.try_emplace(operands.dtype, view_.device, n * k * 2, timer_.cold_bytes(), 0);
  const Copies& copies = entry->second;
  if (is_new) timer_.fill_random(copies.at(0), copies.memory.size() / 2, operands.dtype);
  return [product, &copies](int64_t copy) { product(copies.at(copy)); };
}

}  // namespace bitmill::tune
