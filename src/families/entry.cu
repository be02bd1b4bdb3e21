#include "device/gather/kernel.cuh"
#include "families/cublaslt/dequantize_kernel.cuh"
#include "families/stream/instances/instances.cuh"
#include "families/stream/sum_parts.cuh"
#include "families/wgmma/instances/instances.cuh"

namespace bitmill::kernels {

Entry entry(int kernel) {
  if (kernel >= kFirstFusionKernel) return fusion_entry(kernel - kFirstFusionKernel);
  if (kernel == kDequantizeKernel) return as_entry(dequantize_kernel<kDequantizeRegisters>);
  if (kernel == kGatherKernel) return as_entry(gather_kernel<kGatherRegisters>);
  if (kernel >= kFirstW8a8Kernel) return w8a8_entry(kernel - kFirstW8a8Kernel);
  if (kernel >= kFirstInvariantKernel) return invariant_entry(kernel - kFirstInvariantKernel);
  constexpr int kSumF16 = sum_parts_index(Activations::f16);
  constexpr int kSumBf16 = sum_parts_index(Activations::bf16);
  if (kernel == kSumF16) return as_entry(sum_parts_kernel<Config<kSumF16>>);
  if (kernel == kSumBf16) return as_entry(sum_parts_kernel<Config<kSumBf16>>);
  if (kernel_at(kernel).family == Family::tile) {
    constexpr std::array<Entry (*)(int), kTileShapes.size()> kByShape = {tile_entry<0>, tile_entry<1>, tile_entry<2>};
    return kByShape.at(tile_shape_index(kernel))(kernel);
  }
  switch (kernel_at(kernel).decoder.codes) {
    case Codes::int4:
      return stream_entry<Codes::int4>(kernel);
    case Codes::int8:
      return stream_entry<Codes::int8>(kernel);
    case Codes::e4m3:
      return stream_entry<Codes::e4m3>(kernel);
    case Codes::e2m1:
      return stream_entry<Codes::e2m1>(kernel);
  }
  return nullptr;
}

}  // namespace bitmill::kernels
