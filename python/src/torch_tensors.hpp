// Torch tensors, reached through their Python attributes, so that the binding links no torch.
#pragma once

#include <optional>

#include "view.hpp"

namespace bitmill::python {

// Makes views of the tensors of one call. At one token the host's time is the call's time, and Python is slower at
// this.
class TensorViews {
 public:
  // `dtype_names` maps torch's float types to their names. `device` is the torch.device that `index` stands for.
  TensorViews(nb::handle dtype_names, nb::handle device, int32_t index)
      : dtype_names_(dtype_names), device_(device), index_(index) {}

  // Nothing for None, and for an unusual tensor: one that is not contiguous floats on the device.
  std::optional<View> view(nb::handle tensor);
  [[nodiscard]] bool saw_unusual() const { return saw_unusual_; }

 private:
  nb::handle dtype_names_, device_;
  int32_t index_;
  bool saw_unusual_ = false;
};

// A view of x.new_empty(*shape, dtype=float32), where that is torch.float32 or None.
View new_tensor(const View& x, Extents shape, nb::handle float32);

}  // namespace bitmill::python
