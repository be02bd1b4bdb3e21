#include "support/decoders.hpp"

#include <algorithm>
#include <array>

namespace bitmill::tests {
namespace {

using kernels::Scaling;

// One of the types that lead to this decoder. An earlier line of the table may have taken some for itself.
bitmill_dtype scales_for(const kernels::Decoder& decoder, Random& random) {
  constexpr std::array kTypes = {std::pair{Scales::f16, BITMILL_F16}, std::pair{Scales::bf16, BITMILL_BF16},
                                 std::pair{Scales::f32, BITMILL_F32}};
  std::vector<bitmill_dtype> choices;
  for (const auto& [scales, dtype] : kTypes) {
    kernels::Decoder fixed = decoder;
    fixed.scales = scales;
    if (decoder == fixed) return dtype;
    if (std::ranges::count(kernels::kDecoders, fixed) == 0) choices.push_back(dtype);
  }
  return random.pick(choices);
}

const char* group_for(const kernels::Decoder& decoder, Random& random, bool wgmma_scaled) {
  const Scaling scaling = decoder.scaling;
  if (scaling == Scaling::per_32) return decoder.codes == Codes::int4 ? random.pick({"-g32", "-g64"}) : "-g32";
  if (scaling == Scaling::per_tile)
    return wgmma_scaled ? "-g128" : random.pick({"-g128", "-g128", "-g256", "-channel"});
  return wgmma_scaled ? random.pick({"-g16", "-g48"}) : random.pick({"-g16", "-g19", "-g48", "-g100", "-g200"});
}

}  // namespace

Format format_for(int line, Random& random, bool wgmma_scaled) {
  const kernels::Decoder& decoder = kernels::kDecoders.at(line);
  if (decoder.scaling == Scaling::none) return {decoder.codes == Codes::f16 ? "fp16" : "bf16"};
  if (decoder.codes == Codes::e2m1) return {decoder.scaling == Scaling::nvfp4 ? "nvfp4" : "mxfp4"};
  std::string name = decoder.codes == Codes::e4m3 ? "fp8" : "int" + std::to_string(code_type(decoder.codes).bits);
  name += group_for(decoder, random, wgmma_scaled);
  if (decoder.zeros != Zeros::none) name += "-zeros";
  const bitmill_dtype scales = scales_for(decoder, random);
  return {name, scales, decoder.zeros == Zeros::fractional ? scales : 0};
}

}  // namespace bitmill::tests
