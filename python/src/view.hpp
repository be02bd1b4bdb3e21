// Where the elements of some framework's array lie.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "binding.hpp"
#include "element_types.hpp"

namespace bitmill::python {

using Extents = std::vector<int64_t>;

struct View {
  nb::object owner;  // keeps the memory alive
  uintptr_t address;
  std::string dtype;
  int32_t device;
  Extents shape, strides;  // strides count elements, and may be negative
  bool writable;

  // Here and below, `name` is the argument that an error blames.
  [[nodiscard]] const ElementType& type(const std::string& name) const;

  // The array with all dimensions but the last merged, if two strides that are not negative can describe that.
  // Leaves the type unset.
  [[nodiscard]] std::optional<bitmill_matrix> merged() const;
  [[nodiscard]] bitmill_matrix matrix(const std::string& name) const;
  // The same, for the few arguments that may be 32-bit integers.
  [[nodiscard]] bitmill_matrix integer_matrix(const std::string& name) const;

  // The size of an array that is lent as raw memory on `wanted_device`.
  [[nodiscard]] size_t raw_bytes(const std::string& name, int32_t wanted_device) const;
};

// A matrix that the ABI takes as a pointer, null when the argument is absent.
class OptionalMatrix {
 public:
  OptionalMatrix(const View* view, const char* name) {
    if (view != nullptr) matrix_ = view->matrix(name);
  }
  [[nodiscard]] const bitmill_matrix* get() const { return matrix_ ? &*matrix_ : nullptr; }

 private:
  std::optional<bitmill_matrix> matrix_;
};

Extents contiguous_strides(const Extents& shape);
nb::tuple to_tuple(const Extents& extents);
std::string to_text(const Extents& extents);

}  // namespace bitmill::python
