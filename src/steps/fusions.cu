#include "device/instances.cuh"
#include "steps/copy.cuh"
#include "steps/finish.cuh"
#include "steps/normalize.cuh"

namespace bitmill::kernels {
static const bool kNormalize =
    add_kernels<PerType<NormalizeParams>, normalize_kernel<ptx::F16>, normalize_kernel<ptx::Bf16>>();
static const bool kCopy = add_kernels<Single<CopyParams>, copy_kernel<kStepRegisters>>();
static const bool kFinish = add_kernels<PerType<FinishParams>, finish_kernel<ptx::F16>, finish_kernel<ptx::Bf16>>();
}  // namespace bitmill::kernels
