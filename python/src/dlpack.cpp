// Views from DLPack capsules, and the other way.
#include <nanobind/ndarray.h>

#include <vector>

#include "view.hpp"

namespace bitmill::python {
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

void bind_dlpack(nb::module_& module) {
  module.def("read_capsule", read_capsule);
  module.def("exporter", exporter, nb::rv_policy::reference);
}

}  // namespace bitmill::python
