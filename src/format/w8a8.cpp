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
  const bool integers = codes == BITMILL_I8;
  if (takes_codes(format, integers)) return;
  reject("activations asks for ", integers ? "INT8" : "FP8", ", and the weight is ", format_name(format), "; use an ",
         integers ? "INT4 or INT8" : "FP8 or 4-bit", " weight, or leave activations out");
}

}  // namespace bitmill
