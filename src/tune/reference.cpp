#include "tune/reference.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <random>

#include "base/threads.hpp"
#include "format/convert.hpp"
#include "format/elements.hpp"
#include "tune/copies.hpp"
#include "tune/random_tensors.hpp"
#include "tune/workload.hpp"

namespace bitmill::tune {
namespace {

constexpr int64_t kPeriod = 13;  // a prime, so that a token in the wrong place of any tile shows
constexpr int64_t kValueBytes = sizeof(uint16_t);
constexpr int64_t kSlabBytes = int64_t{32} << 20;

// Of an element's size plus the typical one. Rounding stays well inside; one lost tile of K does not.
constexpr float kTolerance = 1.0F / 32, kFastTolerance = 1.0F / 16;

bitmill_matrix row_major(void* data, bitmill_dtype dtype, int device, int64_t rows, int64_t cols) {
  return {data, dtype, device, rows, cols, cols, 1};
}

template <class T>
std::vector<T> normal_values(size_t count, T deviation) {
  std::mt19937 random(count);
  std::normal_distribution<T> normal(0, deviation);
  std::vector<T> values(count);
  std::ranges::generate(values, [&] { return normal(random); });
  return values;
}

Buffer copy_on(int device, const void* data, size_t bytes, void* stream) {
  Buffer copy(device, bytes);
  succeed(bitmill_copy(copy.data(), device, data, BITMILL_CPU, bytes, stream));
  return copy;
}

}  // namespace

Reference::Reference(int device, const Layout& layout, const bitmill_arm& call, void* stream)
    : layout_(layout),
      dtype_(call.dtype == BITMILL_F16 ? BITMILL_F16 : BITMILL_BF16),
      stream_(stream),
      cpu_{BITMILL_CPU, {}, {}, {}},
      gpu_{device, {}, {}, {}} {
  call.kind == BITMILL_ARM_SCALED_MM ? make_tensors() : make_weights();
}

void Reference::make_weights() {
  const int64_t n = layout_.n, k = layout_.k;
  // Rows are overlapping views of one sequence, which spares making N * K random numbers.
  std::vector<float> values = normal_values(n + k, 0.02F);
  const bitmill_matrix dense{values.data(), BITMILL_F32, BITMILL_CPU, n, k, 1, 1};
  for (Factor* factor : {&cpu_, &gpu_}) factor->weight = api::create_weight({layout_}, factor->device, nullptr, 0);
  succeed(bitmill_weight_quantize(cpu_.weight.get(), &dense, nullptr));
  succeed(bitmill_weight_copy(gpu_.weight.get(), cpu_.weight.get(), stream_));

  tokens_ = Buffer(BITMILL_CPU, kPeriod * k * kValueBytes);
  store_elements(row_major(tokens_.data(), dtype_, BITMILL_CPU, 1, kPeriod * k), 0, 0, normal_values(kPeriod * k, 1.0));
}

void Reference::make_tensors() {
  const size_t scale_bytes = span_bytes(scales_of_b(layout_, BITMILL_CPU));
  for (Factor* factor : {&cpu_, &gpu_}) {
    factor->b = Buffer(factor->device, layout_.n * layout_.k);
    factor->scale_b = Buffer(factor->device, scale_bytes);
    fill_codes(factor->device, factor->b.data(), factor->b.size(), stream_);
    fill_scales(factor->device, factor->scale_b.data(), scale_bytes / sizeof(float), stream_);
  }
  tokens_ = Buffer(BITMILL_CPU, kPeriod * layout_.k);
  fill_codes(BITMILL_CPU, tokens_.data(), tokens_.size(), nullptr);
}

Buffer Reference::repeated(int device, const Buffer& tokens, int64_t m) const {
  Buffer all(device, tokens.size() / kPeriod * m);
  succeed(bitmill_copy(all.data(), device, tokens.data(), BITMILL_CPU, std::min(tokens.size(), all.size()), stream_));
  repeat(device, all.data(), tokens.size(), all.size(), stream_);
  return all;
}

void Reference::run_matmul(const Factor& factor, const bitmill_arm& arm, const bitmill_matrix& y) const {
  const Buffer tokens = repeated(factor.device, tokens_, arm.m);
  const Buffer workspace(factor.device, workspace_for(*factor.weight, arm));
  const bitmill_matrix x = row_major(tokens.data(), dtype_, factor.device, arm.m, layout_.k);
  const bitmill_matmul_options options = matmul_options(arm, workspace, stream_);
  succeed(bitmill_matmul(&x, factor.weight.get(), &y, &options));
  succeed(bitmill_synchronize(factor.device, stream_));
}

void Reference::run_scaled_mm(const Factor& factor, const bitmill_arm& arm, const bitmill_matrix& y) const {
  const int device = factor.device;
  bitmill_matrix scale_b = scales_of_b(layout_, device), scale_a = scales_of_a(scale_b, arm.m);
  std::vector<float> scales(scale_a.rows * scale_a.cols);
  for (int64_t i = 0; i < std::ssize(scales); ++i) {
    const int64_t token = i % scale_a.rows, block = i / scale_a.rows;
    scales[i] = 1e-3F * (1 + static_cast<float>((token + 5 * block) % kPeriod) / kPeriod);
  }
  const Buffer tokens = repeated(device, tokens_, arm.m);
  const Buffer token_scales = copy_on(device, scales.data(), scales.size() * sizeof(float), stream_);
  scale_a.data = token_scales.data();
  scale_b.data = factor.scale_b.data();
  const bitmill_matrix a = row_major(tokens.data(), BITMILL_E4M3, device, arm.m, layout_.k);
  const bitmill_matrix b = transposed(row_major(factor.b.data(), BITMILL_E4M3, device, layout_.n, layout_.k));
  const bitmill_scaled_mm_options options = scaled_mm_options(arm, stream_);
  succeed(bitmill_scaled_mm(&a, &b, &scale_a, &scale_b, &y, &options));
  succeed(bitmill_synchronize(device, stream_));
}

// An element that the call leaves unwritten stays NaN.
Buffer Reference::product(const Factor& factor, const bitmill_arm& arm) const {
  Buffer not_numbers(BITMILL_CPU, kPeriod * layout_.n * kValueBytes);
  std::fill_n(not_numbers.data(), not_numbers.size(), std::byte{0xff});
  Buffer result = repeated(factor.device, not_numbers, arm.m);
  const bitmill_matrix y = row_major(result.data(), dtype_, factor.device, arm.m, layout_.n);
  factor.weight ? run_matmul(factor, arm, y) : run_scaled_mm(factor, arm, y);
  return result;
}

void Reference::find_expected(bitmill_arm arm) {
  arm.m = kPeriod;
  arm.schedule = nullptr;
  const Buffer y = product(cpu_, arm);
  expected_.resize(kPeriod * layout_.n);
  load_elements(row_major(y.data(), dtype_, BITMILL_CPU, 1, std::ssize(expected_)), 0, 0, expected_);
  const double squares = std::inner_product(expected_.begin(), expected_.end(), expected_.begin(), 0.0);
  typical_ = static_cast<float>(std::sqrt(squares / static_cast<double>(expected_.size())));
}

bool Reference::agrees_with(const bitmill_arm& arm) {
  if (expected_.empty()) find_expected(arm);
  const float tolerance = arm.fast_accumulation != 0 ? kFastTolerance : kTolerance;
  const int64_t n = layout_.n, row_bytes = n * kValueBytes, slab_rows = std::min(kSlabBytes / row_bytes + 1, arm.m);
  const Buffer y = product(gpu_, arm), slab(BITMILL_CPU, slab_rows * row_bytes);
  std::atomic<bool> agrees = true;
  for (int64_t first = 0; first < arm.m; first += slab_rows) {
    const int64_t rows = std::min(slab_rows, arm.m - first);
    succeed(
        bitmill_copy(slab.data(), BITMILL_CPU, y.data() + first * row_bytes, gpu_.device, rows * row_bytes, stream_));
    parallel_for(rows, [&](int64_t row) {
      std::vector<float> got(n);
      load_elements(row_major(slab.data(), dtype_, BITMILL_CPU, rows, n), row, 0, got);
      const auto is_close = [&](float value, float wanted) {
        return std::abs(value - wanted) <= tolerance * (std::abs(wanted) + typical_);
      };
      if (!std::equal(got.begin(), got.end(), expected_.begin() + (first + row) % kPeriod * n, is_close))
        agrees = false;
    });
  }
  return agrees;
}

}  // namespace bitmill::tune
