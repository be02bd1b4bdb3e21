#include "format/w8a8.hpp"

#include "base/error.hpp"

namespace bitmill {

bool has_block_scales(const Layout& layout) {
  const Format& format = layout.format;
  const bool in_blocks = format.sharing == Sharing::block;
  if (format.codes != Codes::e4m3 || (format.group != 0 && !in_blocks)) {
    reject("the format is ", format_name(format), "; scaled_mm takes fp8-tensor, fp8-channel or fp8-block");
  }
  return in_blocks && (layout.n > kBlockSide || layout.k > kBlockSide);  // one block's scale is the tensor's
}

}  // namespace bitmill
