#include "kernels/instances/instances.cuh"
#include "kernels/stream/sum_parts.cuh"

namespace bitmill::kernels {

Entry entry(int kernel) {
  constexpr int kSumF16 = sum_parts_index(Activations::f16);
  constexpr int kSumBf16 = sum_parts_index(Activations::bf16);
  if (kernel == kSumF16) return sum_parts_kernel<Config<kSumF16>>;
  if (kernel == kSumBf16) return sum_parts_kernel<Config<kSumBf16>>;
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
