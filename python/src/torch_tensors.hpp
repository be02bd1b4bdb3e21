// Torch tensors, reached through their Python attributes, so that the binding links no torch.
#pragma once

#include <array>

#include "view.hpp"

namespace bitmill::python {

// Makes views of the tensors of one call. At one token the host's time is the call's time, and Python is slower at
// this.
class TensorViews {
 public:
  // `device` is the torch.device that `index` stands for, and `dtype_names` maps torch's float types to their names.
  // `operand` is bitmill._kinds.operand, for any tensor that is not contiguous floats on that device.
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

}  // namespace bitmill::python
