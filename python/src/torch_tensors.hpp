// Torch tensors, reached through their Python attributes, so that the binding links no torch.
#pragma once

#include <nanobind/stl/tuple.h>

#include <array>

#include "view.hpp"

namespace bitmill::python {

// Makes views of the tensors of one call. At one token the host's time is the call's time, and Python is slower at
// this.
class TensorViews {
 public:
  // `device` is the torch.device that `index` stands for, and `dtype_names` maps torch's types to their names.
  // `operand` is bitmill._kinds.operand, for any tensor that is not contiguous, of those types and on that device.
  TensorViews(nb::handle device, int32_t index, nb::handle dtype_names, nb::handle operand)
      : device_(device), dtype_names_(dtype_names), operand_(operand), index_(index) {}

  // It lasts as long as this object.
  const View& view(nb::handle tensor, const char* name);

 private:
  nb::handle device_, dtype_names_, operand_;
  int32_t index_;
  std::array<std::optional<View>, 8> views_;
  size_t count_ = 0;
};

// A view of x.new_empty(*shape, dtype=float32), where that is torch.float32 or None.
View new_tensor(const View& x, Extents shape, nb::handle float32);

// The names of types, bitmill._kinds.operand, and torch's allocate and release. bitmill/torch/direct.py has them.
using TorchHelpers = std::tuple<nb::handle, nb::handle, nb::handle, nb::handle>;

// Lends `options` a workspace from torch's allocator for the time of `launch`.
template <class Options, class Launch>
void with_torch_workspace(Options& options, size_t bytes, int32_t device, uintptr_t stream, const TorchHelpers& helpers,
                          const Launch& launch) {
  if (bytes == 0) return launch();
  const auto& [dtype_names, operand, allocate, release] = helpers;
  const nb::object workspace = allocate(bytes, device, stream);
  options.workspace = pointer(nb::cast<uintptr_t>(workspace));
  options.workspace_bytes = bytes;
  try {
    launch();
  } catch (...) {
    release(workspace);
    throw;
  }
  release(workspace);  // torch hands it out again only to later work on this stream
}

}  // namespace bitmill::python
