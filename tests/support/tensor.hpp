// Matrices in the memory of any device.
#pragma once

#include <bitmill/bitmill.h>

#include <cstddef>
#include <vector>

#include "support/grid.hpp"

namespace bitmill::tests {

constexpr int kGpu = 0;  // the one that the tests use

class Memory {
 public:
  Memory(int device, size_t bytes);
  ~Memory() { bitmill_free(device_, data_); }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_); }

 private:
  int device_;
  void* data_ = nullptr;
};

// How a matrix lies in its allocation, in elements.
struct Placement {
  int64_t offset = 0;
  int64_t gap = 0;   // after each row, or each column if transposed
  int64_t step = 1;  // between neighbours there
  bool transposed = false;
};

// Rows of `cols` 16-bit values that start at multiples of 16 bytes, as the wgmma kernels need.
inline Placement aligned_rows(int64_t cols) { return {.gap = (8 - cols % 8) % 8}; }

// Every byte of the allocation that is no element holds 0xFF, which is NaN in each float type.
class Tensor {
 public:
  // An input. Its allocation ends with its last element, so that the emulator and memory checkers see a read past that.
  Tensor(int device, bitmill_dtype dtype, const Values& values, const Placement& placement = {});
  // An output, between guard bytes. Its elements start as 0xFF too.
  Tensor(int device, bitmill_dtype dtype, int64_t rows, int64_t cols, const Placement& placement = {});

  [[nodiscard]] const bitmill_matrix* matrix() const { return &matrix_; }
  // NULL if there are no elements.
  [[nodiscard]] const bitmill_matrix* optional() const { return matrix_.rows * matrix_.cols == 0 ? nullptr : &matrix_; }

  // Both wait for the stream. Reading throws if a byte outside the elements has changed.
  void write(const Values& values, void* stream = nullptr) const;
  [[nodiscard]] Values read(void* stream = nullptr) const;

 private:
  Tensor(const bitmill_matrix& shape, const Placement& placement, size_t guard_bytes);
  [[nodiscard]] size_t byte_of(int64_t row, int64_t col) const;

  bitmill_matrix matrix_;
  size_t element_bytes_, first_byte_, bytes_;
  Memory memory_;
};

}  // namespace bitmill::tests
