// Where the elements of some framework's array lie.
#pragma once

#include <cstdint>
#include <initializer_list>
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
  [[nodiscard]] bitmill_matrix untyped_matrix(const std::string& name) const;
  [[nodiscard]] bitmill_matrix matrix(const std::string& name) const;

  // The shape of a result with this array's leading dimensions.
  [[nodiscard]] Extents with_columns(const std::string& name, int64_t columns) const;

  // The size of an array that is lent as raw memory on `wanted_device`.
  [[nodiscard]] size_t raw_bytes(const std::string& name, int32_t wanted_device) const;
};

// These check what the ABI cannot: a wrong type is a TypeError, and the ABI sees no leading dimensions.
// A null view passes.
void require_type(const View* view, const char* name, std::initializer_list<std::string_view> allowed);
void require_shape(const View* view, const char* name, const Extents& shape);
void require_output(const View* view, const char* name, const Extents& shape);
// The types that a product or the quantizer takes on x's device.
void require_activations(const View& x);

Extents contiguous_strides(const Extents& shape);
nb::tuple to_tuple(const Extents& extents);
std::string to_text(const Extents& extents);

}  // namespace bitmill::python
