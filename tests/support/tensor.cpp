#include "support/tensor.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "support/numbers.hpp"
#include "support/status.hpp"

namespace bitmill::tests {
namespace {

constexpr size_t kGuardBytes = 256;
constexpr uint8_t kSpare = 0xff;

bitmill_matrix with_strides(bitmill_matrix matrix, const Placement& placement) {
  matrix.row_stride = (placement.transposed ? matrix.rows : matrix.cols) * placement.step + placement.gap;
  matrix.col_stride = placement.step;
  if (placement.transposed) std::swap(matrix.row_stride, matrix.col_stride);
  return matrix;
}

}  // namespace

Memory::Memory(int device, size_t bytes) : device_(device) {
  if (bytes > 0) check(bitmill_allocate(device, bytes, &data_));
}

Tensor::Tensor(const bitmill_matrix& shape, const Placement& placement, size_t guard_bytes)
    : matrix_(with_strides(shape, placement)),
      element_bytes_(bytes_of(shape.dtype)),
      first_byte_(guard_bytes + placement.offset * element_bytes_),
      bytes_(optional() == nullptr ? 0 : byte_of(shape.rows - 1, shape.cols - 1) + element_bytes_ + guard_bytes),
      memory_(shape.device, bytes_) {
  if (bytes_ > 0) matrix_.data = memory_.data() + first_byte_;
}

Tensor::Tensor(int device, bitmill_dtype dtype, const Values& values, const Placement& placement)
    : Tensor({nullptr, dtype, device, values.rows, values.cols, 0, 0}, placement, 0) {
  write(values);
}

Tensor::Tensor(int device, bitmill_dtype dtype, int64_t rows, int64_t cols, const Placement& placement)
    : Tensor({nullptr, dtype, device, rows, cols, 0, 0}, placement, kGuardBytes) {
  write({});
}

size_t Tensor::byte_of(int64_t row, int64_t col) const {
  return first_byte_ + (row * matrix_.row_stride + col * matrix_.col_stride) * element_bytes_;
}

void Tensor::write(const Values& values, void* stream) const {
  if (bytes_ == 0) return;
  std::vector<uint8_t> bytes(bytes_, kSpare);
  for (int64_t row = 0; row < values.rows; ++row) {
    for (int64_t col = 0; col < values.cols; ++col) {
      const uint32_t bits = encode(matrix_.dtype, values(row, col));
      std::memcpy(&bytes[byte_of(row, col)], &bits, element_bytes_);
    }
  }
  check(bitmill_copy(memory_.data(), matrix_.device, bytes.data(), BITMILL_CPU, bytes_, stream));
}

Values Tensor::read(void* stream) const {
  std::vector<uint8_t> bytes(bytes_);
  if (bytes_ > 0) check(bitmill_copy(bytes.data(), BITMILL_CPU, memory_.data(), matrix_.device, bytes_, stream));
  Values values = make_grid(matrix_.rows, matrix_.cols, [&](int64_t row, int64_t col) {
    uint32_t bits = 0;
    std::memcpy(&bits, &bytes[byte_of(row, col)], element_bytes_);
    std::memset(&bytes[byte_of(row, col)], kSpare, element_bytes_);
    return decode(matrix_.dtype, bits);
  });
  const auto changed = std::ranges::find_if(bytes, [](uint8_t byte) { return byte != kSpare; });
  if (changed == bytes.end()) return values;
  const int64_t offset = changed - bytes.begin() - static_cast<int64_t>(first_byte_);
  throw std::runtime_error("byte " + std::to_string(offset) + " was overwritten, and is no element of the matrix");
}

}  // namespace bitmill::tests
