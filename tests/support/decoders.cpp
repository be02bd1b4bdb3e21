#include "support/decoders.hpp"

#include <algorithm>
#include <array>

namespace bitmill::tests {
namespace {

using kernels::Scaling;

// One of the types that lead to this decoder. Another line of the table may have taken some for itself.
bitmill_dtype scales_for(const kernels::Decoder& decoder, Random& random, bool wgmma_scaled) {
  constexpr std::array kTypes = {std::pair{Scales::f16, BITMILL_F16}, std::pair{Scales::bf16, BITMILL_BF16},
                                 std::pair{Scales::f32, BITMILL_F32}};
  std::vector<bitmill_dtype> choices;
  for (const auto& [scales, dtype] : kTypes) {
    kernels::Decoder fixed = decoder;
    fixed.scales = scales;
    if (decoder == fixed) return dtype;
    const bool is_taken = std::ranges::count(kernels::kDecoders, fixed) != 0;
    fixed.tier = kernels::Tier::dense_wgmma;
    if (!is_taken && !(wgmma_scaled && std::ranges::count(kernels::kDecoders, fixed) != 0)) choices.push_back(dtype);
  }
  return random.pick(choices);
}

const char* group_for(const kernels::Decoder& decoder, Random& random, bool wgmma_scaled) {
  const Scaling scaling = decoder.scaling;
  if (scaling == Scaling::per_32) return decoder.codes == Codes::int4 ? random.pick({"-g32", "-g64"}) : "-g32";
  if (scaling == Scaling::per_tile)
    return wgmma_scaled || decoder.tier == kernels::Tier::dense_wgmma
               ? "-g128"
               : random.pick({"-g128", "-g128", "-g256", "-channel"});
  return wgmma_scaled ? random.pick({"-g16", "-g48", "-g19", "-g40"})
                      : random.pick({"-g16", "-g19", "-g48", "-g100", "-g200"});
}

}  // namespace

Format format_for(int line, Random& random, bool wgmma_scaled) {
  const kernels::Decoder& decoder = kernels::kDecoders.at(line);
  if (decoder.scaling == Scaling::none) return {decoder.codes == Codes::f16 ? "fp16" : "bf16"};
  if (decoder.codes == Codes::e2m1) return {decoder.scaling == Scaling::nvfp4 ? "nvfp4" : "mxfp4"};
  std::string name = decoder.codes == Codes::e4m3 ? "fp8" : "int" + std::to_string(code_type(decoder.codes).bits);
  name += group_for(decoder, random, wgmma_scaled);
  if (decoder.zeros != Zeros::none) name += "-zeros";
  const bitmill_dtype scales = scales_for(decoder, random, wgmma_scaled);
  return {name, scales, decoder.zeros == Zeros::fractional ? scales : 0};
}

Format format_for(const kernels::ByteWeights& weights, bool has_groups, Random& random) {
  using kernels::ByteSource;
  if (weights.is_fp4()) return {weights.source == ByteSource::nvfp4 ? "nvfp4" : "mxfp4"};
  const bitmill_dtype scales = random.pick({BITMILL_F32, BITMILL_BF16, BITMILL_F16});
  const std::string group = has_groups ? random.pick({"-g128", "-g256"}) : "-channel";
  if (weights.source == ByteSource::int4) return {"int4" + group + random.pick({"", "-zeros"}), scales};
  if (weights.integers) return {"int8" + group, scales};
  return {has_groups && random.one_in(2) ? "fp8-block" : "fp8" + group, scales};
}

}  // namespace bitmill::tests
