#include "format/w8a8.hpp"

#include "base/error.hpp"

namespace bitmill {

bool has_block_scales(const Layout& layout) {
  const Format& format = layout.format;
  const bool in_blocks = format.sharing == Sharing::block;
  const bool has_bytes = format.codes == Codes::e4m3 || (format.codes == Codes::int8 && format.zeros == Zeros::none);
  if (!has_bytes || (format.group != 0 && !in_blocks)) {
    reject("the format is ", format_name(format),
           "; scaled_mm takes fp8-tensor, fp8-channel, fp8-block or int8-channel");
  }
  return in_blocks && (layout.n > kBlockSide || layout.k > kBlockSide);  // one block's scale is the tensor's
}

void check_takes_codes(const Format& format, bitmill_dtype codes) {
  if (codes == BITMILL_I8 && !is_integer(format.codes)) {
    reject("activations asks for INT8, and the weight is ", format_name(format),
           "; use an INT4 or INT8 weight, or leave activations out");
  }
  if (codes != BITMILL_I8 && format.codes != Codes::e4m3 && code_bits(format.codes) != 4) {
    reject("activations asks for FP8, and the weight is ", format_name(format),
           "; use an FP8 or 4-bit weight, or leave activations out");
  }
}

}  // namespace bitmill
