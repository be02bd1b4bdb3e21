// The build gives this file exact division, since the quantizer's bits must be the CPU's.
#include "device/instances.cuh"
#include "steps/gather.cuh"
#include "steps/quantize.cuh"

namespace bitmill::kernels {
static const bool kGather = add_kernels<Single<GatherParams>, gather_kernel<kStepRegisters>>();
static const bool kQuantize =
    add_kernels<PerType<QuantizeParams>, quantize_kernel<ptx::F16, false>, quantize_kernel<ptx::Bf16, false>>();
static const bool kQuantizeToInt8 =
    add_kernels<PerType<QuantizeToInt8>, quantize_kernel<ptx::F16, true>, quantize_kernel<ptx::Bf16, true>>();
}  // namespace bitmill::kernels
