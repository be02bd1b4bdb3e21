#include "families/table.hpp"

#include "base/error.hpp"

namespace bitmill::kernels {
namespace {

bool suits(Scaling scaling, const Layout& layout) {
  switch (scaling) {
    case Scaling::per_tile:
      return layout.group % tile_cols(layout.format.codes) == 0;
    case Scaling::per_32:
      return layout.group == 32 || layout.group == 64;
    case Scaling::any_group:
    case Scaling::nvfp4:
    case Scaling::mxfp4:
      break;
  }
  return true;
}

}  // namespace

int decoder_index(const Layout& layout) {
  for (size_t line = 0; line < kDecoders.size(); ++line) {
    const Decoder& decoder = kDecoders[line];
    if (decoder.codes == layout.format.codes && decoder.zeros == layout.format.zeros &&
        decoder.scales.value_or(layout.format.scales) == layout.format.scales && suits(decoder.scaling, layout)) {
      return static_cast<int>(line);
    }
  }
  fail(BITMILL_INTERNAL_ERROR, "no kernel decodes ", format_name(layout.format), "; please report this as a bug");
}

std::string kernel_name(int index) {
  if (index >= kFirstFusedKernel) return "fused-" + kernel_name(kFusableKernels.at(index - kFirstFusedKernel));
  if (index >= kFirstFusionKernel) {
    return std::array{"normalize/fp16", "normalize/bf16", "finish/fp16", "finish/bf16"}.at(index - kFirstFusionKernel);
  }
  if (index == kDequantizeKernel) return "dequantize";
  if (index == kGatherKernel) return "gather";
  if (index >= kFirstW8a8Kernel) return w8a8_kernel_name(index - kFirstW8a8Kernel);
  constexpr std::array kCodes = {"int4", "int8", "fp8", "fp4"};
  constexpr std::array kScalings = {"per-tile", "per-32", "any-group", "nvfp4", "mxfp4"};
  constexpr std::array kZeros = {"", "+zeros", "+fractional-zeros"};
  constexpr std::array kScales = {"+fp16-scales", "+bf16-scales", "+fp32-scales", "", ""};
  constexpr std::array kFamilies = {"stream/", "sum-parts/", "tile/", "invariant-stream/"};
  const Kernel kernel = kernel_at(index);
  const char* activations = kernel.activations == Activations::f16 ? "fp16" : "bf16";
  const char* family = kFamilies[static_cast<int>(kernel.family)];
  if (kernel.family == Family::sum_parts) return text(family, activations);
  return text(family, kCodes[static_cast<int>(kernel.decoder.codes)], kZeros[static_cast<int>(kernel.decoder.zeros)],
              "/", kScalings[static_cast<int>(kernel.decoder.scaling)],
              kernel.decoder.scales ? kScales[static_cast<int>(*kernel.decoder.scales)] : "", "/", activations, "/",
              kernel.shape.rows, "x", kernel.shape.tokens);
}

}  // namespace bitmill::kernels
