#include "torch_tensors.hpp"

#include <nanobind/stl/string.h>

#include <utility>

namespace bitmill::python {
namespace {

// Interned, an attribute's name is neither built nor hashed again.
struct Names {
  nb::handle dtype = PyUnicode_InternFromString("dtype");
  nb::handle device = PyUnicode_InternFromString("device");
  nb::handle shape = PyUnicode_InternFromString("shape");
  nb::handle is_contiguous = PyUnicode_InternFromString("is_contiguous");
  nb::handle is_neg = PyUnicode_InternFromString("is_neg");
  nb::handle data_ptr = PyUnicode_InternFromString("data_ptr");
  nb::handle new_empty = PyUnicode_InternFromString("new_empty");
};

const Names& names() {
  static const Names interned;
  return interned;
}

View contiguous_view(nb::object tensor, std::string dtype, int32_t device, Extents shape) {
  const auto address = nb::cast<uintptr_t>(tensor.attr(names().data_ptr)());
  Extents strides = contiguous_strides(shape);
  return {std::move(tensor), address, std::move(dtype), device, std::move(shape), std::move(strides), true};
}

}  // namespace

const View& TensorViews::view(nb::handle tensor, const char* name) {
  std::optional<View>& view = views_.at(count_++);
  const nb::handle dtype = PyDict_GetItem(dtype_names_.ptr(), nb::getattr(tensor, names().dtype).ptr());
  if (!dtype.is_valid() || !nb::getattr(tensor, names().device).equal(device_) ||
      !nb::cast<bool>(tensor.attr(names().is_contiguous)()) || nb::cast<bool>(tensor.attr(names().is_neg)())) {
    return view.emplace(nb::cast<View>(operand_(tensor, name, 0)));  // torch copies on its current stream
  }
  const auto sizes = nb::cast<nb::tuple>(nb::getattr(tensor, names().shape));
  Extents shape(sizes.size());
  for (size_t dim = 0; dim < shape.size(); ++dim) shape[dim] = nb::cast<int64_t>(sizes[dim]);
  return view.emplace(contiguous_view(nb::borrow(tensor), nb::cast<std::string>(dtype), index_, std::move(shape)));
}

View new_tensor(const View& x, Extents shape, nb::handle float32) {
  // torch takes longer to read the sizes as one tuple.
  const auto sizes = nb::steal(PyTuple_New(std::ssize(shape)));
  if (!sizes.is_valid()) throw nb::python_error();
  for (Py_ssize_t dim = 0; dim < std::ssize(shape); ++dim) {
    PyTuple_SetItem(sizes.ptr(), dim, nb::int_(shape[dim]).release().ptr());
  }
  const nb::object keywords = float32.is_none() ? nb::object() : nb::dict();
  if (keywords.is_valid()) keywords[names().dtype] = float32;
  nb::object tensor = nb::steal(PyObject_Call(x.owner.attr(names().new_empty).ptr(), sizes.ptr(), keywords.ptr()));
  if (!tensor.is_valid()) throw nb::python_error();
  return contiguous_view(std::move(tensor), float32.is_none() ? x.dtype : "float32", x.device, std::move(shape));
}

}  // namespace bitmill::python
