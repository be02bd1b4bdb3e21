#include "tune/workload.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <random>
#include <tuple>
#include <utility>
#include <vector>

#include "format/convert.hpp"
#include "format/elements.hpp"
#include "format/packing/packer.hpp"
#include "ops/product.hpp"

namespace bitmill::tune {
namespace {

using plan::Problem;

constexpr size_t kAlignment = 256;
constexpr size_t kLongPeriod = 262'139;  // a prime, so that rows differ

bool is_scaled(const Problem& problem) { return problem.operation == plan::Operation::scaled_mm; }
bitmill_dtype x_dtype(const Problem& problem) { return is_scaled(problem) ? problem.options.x_codes() : problem.dtype; }
bitmill_dtype y_dtype(const Problem& problem) {
  return problem.options.f32_output ? bitmill_dtype{BITMILL_F32} : problem.dtype;
}
int64_t outputs(const Problem& problem) { return problem.layout().n / rows_per_output(problem.options.gate); }

// Fills memory with copies of some bytes. It doubles the filled part each time, so that thousands take few transfers.
void repeat(const bitmill_matrix& bytes, size_t period, const Buffer& memory, int device, void* stream) {
  if (memory.size() == 0) return;
  copy_bytes(device, memory.data(), bytes.data, std::min<size_t>(bytes.cols, memory.size()), stream);
  for (size_t filled = period; filled < memory.size(); filled *= 2) {
    copy_bytes(device, memory.data() + filled, memory.data(), std::min(filled, memory.size() - filled), stream);
  }
}

template <class T>
std::vector<T> normal_values(size_t count, T deviation) {
  std::mt19937 random(count);
  std::normal_distribution<T> normal(0, deviation);
  std::vector<T> values(count);
  std::ranges::generate(values, [&] { return normal(random); });
  return values;
}

// The scales are column-major, as cuBLASLt needs them. They repeat after `period` rows.
std::vector<float> scales_of(int64_t rows, int64_t cols, int64_t period) {
  std::vector<float> scales(rows * cols);
  for (int64_t i = 0; i < std::ssize(scales); ++i) {
    scales[i] = 1e-3F * (1 + static_cast<float>((i % rows % period + 5 * (i / rows)) % 13) / 13);
  }
  return scales;
}

// Where the scales of scaled_mm's b lie, which is after its codes.
struct Scaling {
  explicit Scaling(const Layout& layout)
      : is_shared(layout.format.sharing == Sharing::tensor),
        rows(layout.format.sharing == Sharing::block ? cdiv(layout.n, kBlockSide) : layout.n),
        cols(layout.format.sharing == Sharing::block ? layout.k_tiles : 1),
        offset(round_up(layout.bytes, kAlignment)) {}

  bool is_shared;
  int64_t rows, cols;
  size_t offset;
};

}  // namespace

Buffer random_factor(const Problem& problem) {
  const Layout& layout = problem.layout();
  if (is_scaled(problem)) {
    const Scaling scaling(layout);
    const std::vector<float> scales = scales_of(scaling.rows * scaling.cols, 1, kLongPeriod);
    Buffer bytes = random_values(BITMILL_CPU, x_dtype(problem), scaling.offset + scales.size() * sizeof(float),
                                 kLongPeriod, nullptr);
    std::memcpy(bytes.data() + scaling.offset, scales.data(), scales.size() * sizeof(float));
    return bytes;
  }
  // Rows are overlapping views of one sequence, which spares making N * K random numbers.
  std::vector<float> values = normal_values(layout.n + layout.k, 0.02F);
  Buffer packed(BITMILL_CPU, layout.bytes);
  quantize(*packing::host_packer(), layout, {values.data(), BITMILL_F32, BITMILL_CPU, layout.n, layout.k, 1, 1},
           packed.data());
  return packed;
}

Buffer repeated_bytes(const bitmill_matrix& bytes, size_t size, int device, void* stream) {
  Buffer memory(device, size);
  repeat(bytes, bytes.cols, memory, device, stream);
  return memory;
}

Copies::Copies(const bitmill_matrix& bytes, int device, size_t cold_bytes, size_t least_bytes, void* stream)
    : stride_(round_up(bytes.cols, kAlignment)),
      count_(static_cast<int64_t>(cdiv(std::max<size_t>(cold_bytes, 1), stride_))),
      memory_(device, std::max(count_ * stride_, round_up(least_bytes, kAlignment))) {
  repeat(bytes, stride_, memory_, device, stream);
}

// The bits decide how much power a GPU draws. E4M3's and INT8's are as in a real tensor, whose largest value is four or
// five deviations.
Buffer random_values(int device, bitmill_dtype dtype, size_t count, size_t period, void* stream) {
  const double deviation = dtype == BITMILL_E4M3 ? 100 : (dtype == BITMILL_I8 ? 28 : 1);
  const std::vector<double> values = normal_values(period > 0 ? period : std::min(kLongPeriod, count), deviation);
  std::vector<std::byte> bytes(values.size() * dtype_bytes(dtype));
  if (dtype_bytes(dtype) == 1) {
    std::ranges::transform(values, bytes.begin(), [&](double value) {
      return std::byte{dtype == BITMILL_I8 ? to_int8(static_cast<float>(value)) : to_e4m3(value)};
    });
  } else {
    store_elements(row_major(bytes.data(), dtype, BITMILL_CPU, 1, std::ssize(values)), 0, 0, values);
  }
  return repeated(bytes, count * dtype_bytes(dtype), device, stream);
}

Tensors::Tensors(const Problem& largest, int device, void* stream, int64_t period)
    : largest_(largest), device_(device), stream_(stream) {
  const int64_t m = largest.m, k = largest.weight.k(), cols = outputs(largest);
  x_ = random_values(device, x_dtype(largest), m * k, period * k, stream);
  if (is_scaled(largest)) {
    const int64_t groups = Scaling(largest.layout()).cols;
    x_scales_ = repeated(scales_of(m, groups, period > 0 ? period : m), m * groups, device, stream);
  }
  if (largest.options.norm) gamma_ = random_values(device, largest.dtype, k, 0, stream);
  if (largest.options.residual) residual_ = random_values(device, y_dtype(largest), m * cols, period * cols, stream);
  y_ = repeated(std::vector(kAlignment, std::byte{0xff}), m * cols * dtype_bytes(y_dtype(largest)), device, stream);
  workspace_ = Buffer(device, ops::workspace_bytes(largest, device));
  gamma_view_ = row_major(gamma_.data(), largest.dtype, device, 1, k);
}

bool Tensors::serve(const Problem& problem) const {
  const auto kind = [](const Problem& each) {
    return std::tuple(each.dtype, y_dtype(each), each.options.norm, outputs(each), each.options.residual);
  };
  return kind(problem) == kind(largest_) && problem.m <= largest_.m &&
         ops::workspace_bytes(problem, device_) <= workspace_.size();
}

plan::Operands Tensors::operands(const Problem& problem, const std::byte* factor) const {
  const int64_t m = problem.m, k = problem.weight.k();
  plan::Operands on{.x = row_major(x_.data(), x_dtype(problem), device_, m, k),
                    .y = row_major(y_.data(), y_dtype(problem), device_, m, outputs(problem)),
                    .gamma = problem.options.norm ? &gamma_view_ : nullptr,
                    .epsilon = 1e-6F,
                    .workspace = workspace_.data(),
                    .workspace_bytes = workspace_.size(),
                    .stream = stream_};
  if (problem.options.residual) on.residual = row_major(residual_.data(), on.y.dtype, device_, m, on.y.cols);
  if (!is_scaled(problem)) {
    on.packed = {factor, problem.weight.size()};
    return on;
  }
  const Scaling scaling(problem.layout());
  on.w = row_major(factor, x_dtype(problem), device_, problem.layout().n, k);
  on.w_scales = row_major(factor + scaling.offset, BITMILL_F32, device_, scaling.rows, scaling.cols);
  on.x_scales = transposed(row_major(x_scales_.data(), BITMILL_F32, device_, scaling.cols, m));
  if (scaling.is_shared) on.w_scales.row_stride = on.x_scales.row_stride = 0;
  return on;
}

const Tensors& Workload::tensors_for(const Problem& problem) {
  const auto found = std::ranges::find_if(tensors_, [&](const Tensors& tensors) { return tensors.serve(problem); });
  return found != tensors_.end() ? *found : tensors_.emplace_back(problem, device_, stream_);
}

Call Workload::call_of(const Problem& problem, bool pdl) {
  return [this, problem, pdl, &tensors = tensors_for(problem)](int64_t copy) {
    plan::Operands on = tensors.operands(problem, factor_.at(copy));
    on.pdl = pdl;
    ops::multiply(problem, on);
  };
}

Call in_order(std::vector<Call> calls) {
  return [calls = std::move(calls)](int64_t copy) {
    for (const Call& call : calls) call(copy);
  };
}

}  // namespace bitmill::tune
