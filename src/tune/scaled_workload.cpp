#include "tune/scaled_workload.hpp"

#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "format/w8a8.hpp"
#include "tune/random_tensors.hpp"

namespace bitmill::tune {
namespace {

constexpr size_t kScalesAlignment = 256;

bitmill_matrix b_of(const Layout& layout, int device) {
  has_block_scales(layout);  // rejects a format that scaled_mm does not take
  return {nullptr, BITMILL_E4M3, device, layout.k, layout.n, 1, layout.k};
}

}  // namespace

bitmill_scaled_mm_options scaled_mm_options(const bitmill_arm& arm, void* stream) {
  return {.size = sizeof(bitmill_scaled_mm_options),
          .bias = nullptr,
          .stream = stream,
          .schedule = arm.schedule,
          .no_dependent_launch = arm.no_dependent_launch,
          .fast_accumulation = arm.fast_accumulation};
}

ScaledWorkload::ScaledWorkload(const Layout& layout, int device, Timer& timer)
    : timer_(timer),
      device_(device),
      b_(b_of(layout, device)),
      scale_b_(scales_of_b(layout, device)),
      scales_offset_(round_up(span_bytes(b_), kScalesAlignment)),
      copies_(device, scales_offset_ + span_bytes(scale_b_), timer.cold_bytes(), 0) {
  fill_codes(device, copies_.at(0), scales_offset_, timer.stream());
  fill_scales(device, copies_.at(0) + scales_offset_, scale_b_.rows * scale_b_.cols, timer.stream());
  repeat(device, copies_.at(0), copies_.stride, copies_.memory.size(), timer.stream());
}

const ScaledWorkload::Operands& ScaledWorkload::operands_for(int64_t m) {
  for (const Operands& operands : operands_) {
    if (operands.max_m >= m) return operands;
  }
  const auto tokens = static_cast<size_t>(m);
  Operands operands{m, Buffer(device_, tokens * b_.rows), Buffer(device_, tokens * scale_b_.rows * sizeof(float)),
                    Buffer(device_, tokens * b_.cols * sizeof(uint16_t))};
  fill_codes(device_, operands.a.data(), operands.a.size(), timer_.stream());
  fill_scales(device_, operands.scale_a.data(), tokens * scale_b_.rows, timer_.stream());
  return operands_.emplace_back(std::move(operands));
}

Call ScaledWorkload::call_of(const bitmill_arm& arm) {
  const bitmill_dtype dtype = arm.dtype == BITMILL_DEFAULT_DTYPE ? BITMILL_BF16 : arm.dtype;
  if (dtype != BITMILL_F16 && dtype != BITMILL_BF16) {
    reject("the arm's dtype is ", dtype_name(dtype), "; scaled_mm gives float16 or bfloat16");
  }
  const Operands& operands = operands_for(arm.m);
  const bitmill_matrix a{operands.a.data(), BITMILL_E4M3, device_, arm.m, b_.rows, b_.rows, 1};
  const bitmill_matrix y{operands.y.data(), dtype, device_, arm.m, b_.cols, b_.cols, 1};
  bitmill_matrix scale_a = scales_of_a(scale_b_, arm.m);
  scale_a.data = operands.scale_a.data();
  const bitmill_scaled_mm_options options = scaled_mm_options(arm, timer_.stream());
  return [this, a, y, scale_a, options](int64_t copy) {
    bitmill_matrix b = b_, scale_b = scale_b_;
    b.data = copies_.at(copy);
    scale_b.data = copies_.at(copy) + scales_offset_;
    succeed(bitmill_scaled_mm(&a, &b, &scale_a, &scale_b, &y, &options));
  };
}

}  // namespace bitmill::tune
