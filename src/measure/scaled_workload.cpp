#include "measure/scaled_workload.hpp"

#include <algorithm>
#include <random>
#include <vector>

#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "format/w8a8.hpp"

namespace bitmill::measure {
namespace {

constexpr size_t kScalesAlignment = 256;
constexpr size_t kPeriod = 262'139;  // of the random values: a prime, so that rows differ

template <class T, class Draw>
void fill(int device, std::byte* data, size_t count, void* stream, Draw draw) {
  std::vector<T> values(std::min(count, kPeriod));
  std::ranges::generate(values, draw);
  succeed(bitmill_copy(data, device, values.data(), BITMILL_CPU, values.size() * sizeof(T), stream));
  repeat(device, data, values.size() * sizeof(T), count * sizeof(T), stream);
}

// As in a real tensor, whose largest value is four or five deviations. The bits decide how much power a GPU draws.
void fill_codes(int device, std::byte* data, size_t count, void* stream) {
  std::mt19937 random(count);
  std::normal_distribution<float> normal(0, 100);
  fill<uint8_t>(device, data, count, stream, [&] { return to_e4m3(normal(random)); });
}

void fill_scales(int device, std::byte* data, size_t count, void* stream) {
  std::mt19937 random(count);
  std::uniform_real_distribution<float> uniform(1e-3F, 2e-3F);
  fill<float>(device, data, count, stream, [&] { return uniform(random); });
}

bitmill_matrix column_major(void* data, bitmill_dtype dtype, int device, int64_t rows, int64_t cols) {
  return {data, dtype, device, rows, cols, 1, rows};
}

bitmill_matrix scales_of_b(const Layout& layout, int device) {
  if (layout.format.sharing == Sharing::block) {
    return column_major(nullptr, BITMILL_F32, device, cdiv(layout.k, kBlockSide), cdiv(layout.n, kBlockSide));
  }
  return column_major(nullptr, BITMILL_F32, device, 1, layout.format.sharing == Sharing::row ? layout.n : 1);
}

}  // namespace

ScaledWorkload::ScaledWorkload(const Layout& layout, int device, Timer& timer)
    : timer_(timer),
      device_(device),
      block_scales_(has_block_scales(layout)),
      b_(column_major(nullptr, BITMILL_E4M3, device, layout.k, layout.n)),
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
  const int64_t scaled_tokens = block_scales_ || scale_b_.cols > 1 ? arm.m : 1;
  const bitmill_matrix scale_a =
      column_major(operands.scale_a.data(), BITMILL_F32, device_, scaled_tokens, scale_b_.rows);
  const bitmill_scaled_mm_options options{.size = sizeof(options),
                                          .bias = nullptr,
                                          .stream = timer_.stream(),
                                          .schedule = arm.schedule,
                                          .no_dependent_launch = arm.no_dependent_launch,
                                          .fast_accumulation = arm.fast_accumulation};
  return [this, a, y, scale_a, options](int64_t copy) {
    bitmill_matrix b = b_, scale_b = scale_b_;
    b.data = copies_.at(copy);
    scale_b.data = copies_.at(copy) + scales_offset_;
    succeed(bitmill_scaled_mm(&a, &b, &scale_a, &scale_b, &y, &options));
  };
}

}  // namespace bitmill::measure
