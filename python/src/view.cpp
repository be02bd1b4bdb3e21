// Views, and their way from and to DLPack.
#include "view.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <utility>

namespace bitmill::python {

const ElementType& View::type(const std::string& name) const {
  const ElementType* found = find_type(dtype);
  if (found == nullptr) bad_type(name + " has type " + dtype + ", which bitmill does not use; convert it");
  return *found;
}

std::optional<bitmill_matrix> View::merged() const {
  bitmill_matrix matrix{pointer(address), 0, device, 1, shape.empty() ? 1 : shape.back(), 0, 1};
  bool regular = true;
  // A dimension of one element may have any stride.
  if (matrix.cols > 1) matrix.col_stride = strides.back();
  for (auto dim = std::ssize(shape) - 2; dim >= 0; --dim) {
    if (shape[dim] == 1) continue;
    if (matrix.rows == 1) matrix.row_stride = strides[dim];
    regular = regular && strides[dim] == matrix.rows * matrix.row_stride;
    matrix.rows *= shape[dim];
  }
  const bool empty = matrix.rows == 0 || matrix.cols == 0;
  if (empty) matrix.col_stride = 1;
  if (empty || matrix.rows == 1) matrix.row_stride = matrix.cols * matrix.col_stride;
  if ((!empty && !regular) || matrix.row_stride < 0 || matrix.col_stride < 0) return std::nullopt;
  return matrix;
}

bitmill_matrix View::untyped_matrix(const std::string& name) const {
  const std::optional<bitmill_matrix> result = merged();
  if (!result) {
    bad_value(name + " has shape " + to_text(shape) + " and strides " + to_text(strides) +
              ", so its rows are not evenly spaced in rising order; pass a contiguous array");
  }
  return *result;
}

bitmill_matrix View::matrix(const std::string& name) const {
  bitmill_matrix result = untyped_matrix(name);
  result.dtype = type(name).dtype;
  if (result.dtype == 0) {
    bad_type(name + " has type " + dtype + ", which is too wide; convert it" + (dtype == "int64" ? " to int32" : ""));
  }
  return result;
}

Extents View::with_columns(const std::string& name, int64_t columns) const {
  if (shape.empty()) bad_value(name + " has shape (); pass " + name + " as [..., K]");
  Extents result = shape;
  result.back() = columns;
  return result;
}

size_t View::raw_bytes(const std::string& name, int32_t wanted_device) const {
  if (device != wanted_device) {
    bad_value(name + " is on " + device_name(device) + "; pass an array on " + device_name(wanted_device));
  }
  const std::optional<bitmill_matrix> all = merged();
  if (!all || all->col_stride != 1 || all->row_stride != all->cols) {
    bad_value(name + " has shape " + to_text(shape) + " and strides " + to_text(strides) + "; pass a contiguous array");
  }
  if (!writable) bad_value(name + " cannot be written in place; pass a writable, aligned array");
  return all->rows * all->cols * type(name).bytes();
}

void require_type(const View* view, const char* name, std::initializer_list<std::string_view> allowed) {
  if (view == nullptr || std::ranges::find(allowed, view->dtype) != allowed.end()) return;
  std::string choices;
  for (const std::string_view type : allowed) {
    if (choices != type) choices.append(choices.empty() ? "" : " or ").append(type);
  }
  bad_type(name + (" has type " + view->dtype) + "; pass " + choices);
}

void require_shape(const View* view, const char* name, const Extents& shape) {
  if (view == nullptr || view->shape == shape) return;
  bad_value(name + (" has shape " + to_text(view->shape)) + "; pass shape " + to_text(shape));
}

void require_output(const View* view, const char* name, const Extents& shape) {
  require_shape(view, name, shape);
  if (view == nullptr || view->writable) return;
  bad_value(std::string(name) + " cannot be written in place; pass a writable, aligned array in native byte order");
}

void require_activations(const View& x) {
  if (x.device == BITMILL_CPU) return require_type(&x, "x", {"bfloat16", "float16", "float32"});
  require_type(&x, "x", {"bfloat16", "float16"});
}

Extents contiguous_strides(const Extents& shape) {
  Extents strides(shape.size(), 1);
  for (auto dim = std::ssize(shape) - 1; dim > 0; --dim) {
    strides[dim - 1] = strides[dim] * std::max<int64_t>(shape[dim], 1);
  }
  return strides;
}

nb::tuple to_tuple(const Extents& extents) { return nb::tuple(nb::cast(extents)); }

std::string to_text(const Extents& extents) { return nb::repr(to_tuple(extents)).c_str(); }

namespace {

// DLManagedTensorVersioned, which nanobind does not declare.
struct VersionedTensor {
  uint32_t major, minor;
  void* context;
  void (*deleter)(VersionedTensor*);
  uint64_t flags;
  nb::dlpack::dltensor tensor;
};

// With either flag, a write would not reach the producer's array.
constexpr uint64_t kReadOnlyFlag = 1, kCopiedFlag = 2;

std::string dlpack_name(const nb::dlpack::dtype& dtype) {
  for (const ElementType& type : kElementTypes) {
    if (type.dlpack == dtype) return std::string(type.name);
  }
  return "DLPack code " + std::to_string(dtype.code) + " of " + std::to_string(dtype.bits) + " bits";
}

// The capsule is kept rather than consumed, so its own destructor hands the tensor back.
View read_capsule(const nb::capsule& capsule, int32_t device) {
  const nb::dlpack::dltensor* tensor = nullptr;
  bool writable = true;
  if (PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned") != 0) {
    const auto* versioned = static_cast<const VersionedTensor*>(capsule.data());
    if (versioned->major != 1)
      bad_type("the array uses DLPack " + std::to_string(versioned->major) + "; pass version 1");
    tensor = &versioned->tensor;
    writable = (versioned->flags & (kReadOnlyFlag | kCopiedFlag)) == 0;
  } else if (PyCapsule_IsValid(capsule.ptr(), "dltensor") != 0) {
    tensor = static_cast<const nb::dlpack::dltensor*>(capsule.data());
  } else {
    bad_type("__dlpack__ returned a capsule that holds no unused DLPack tensor; pass another kind of array");
  }
  const Extents shape(tensor->shape, tensor->shape + tensor->ndim);
  return {.owner = capsule,
          .address = reinterpret_cast<uintptr_t>(tensor->data) + tensor->byte_offset,
          .dtype = dlpack_name(tensor->dtype),
          .device = device,
          .shape = shape,
          .strides = tensor->strides != nullptr ? Extents(tensor->strides, tensor->strides + tensor->ndim)
                                                : contiguous_strides(shape),
          .writable = writable};
}

nb::ndarray<nb::array_api> exporter(const View& view) {
  const std::vector<size_t> shape(view.shape.begin(), view.shape.end());
  const bool on_cpu = view.device == BITMILL_CPU;
  return nb::ndarray<nb::array_api>(
      pointer(view.address), shape.size(), shape.data(), view.owner, view.strides.data(), view.type("the array").dlpack,
      on_cpu ? nb::device::cpu::value : nb::device::cuda::value, on_cpu ? 0 : view.device);
}

}  // namespace

void bind_views(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<View>(module, "View")
      .def(
          "__init__",
          [](View* self, nb::object owner, uintptr_t address, std::string dtype, int32_t device, Extents shape,
             std::optional<Extents> strides, bool writable) {
            Extents steps = strides ? std::move(*strides) : contiguous_strides(shape);
            if (steps.size() != shape.size()) bad_value("shape and strides differ in length");
            new (self)
                View{std::move(owner), address, std::move(dtype), device, std::move(shape), std::move(steps), writable};
          },
          "owner"_a, "address"_a, "dtype"_a, "device"_a, "shape"_a, "strides"_a.none(), "writable"_a)
      .def_ro("owner", &View::owner)
      .def_ro("address", &View::address)
      .def_ro("dtype", &View::dtype)
      .def_ro("device", &View::device)
      .def_rw("writable", &View::writable)
      .def_prop_ro("shape", [](const View& view) { return to_tuple(view.shape); })
      .def_prop_ro("strides", [](const View& view) { return to_tuple(view.strides); })
      .def_prop_ro("is_matrix", [](const View& view) { return view.merged().has_value(); });
  module.def("read_capsule", read_capsule);
  module.def("exporter", exporter, nb::rv_policy::reference);
}

}  // namespace bitmill::python
