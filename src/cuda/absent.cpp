// gpu.hpp in a build without CUDA.
#include "base/error.hpp"
#include "cuda/gpu.hpp"

namespace bitmill::gpu {
namespace {

[[noreturn]] void no_cuda() {
  fail(BITMILL_NO_DEVICE, "this build of bitmill has no CUDA; rebuild it with nvcc on PATH, or use the CPU");
}

}  // namespace

int device_count() { no_cuda(); }
const plan::Device& describe(int /*device*/) { no_cuda(); }
void* allocate(int /*device*/, size_t /*bytes*/) { no_cuda(); }
void release(int /*device*/, void* /*data*/) noexcept {}
void check_pointer(int /*device*/, const void* /*data*/, const char* /*name*/) { no_cuda(); }
void copy(int /*device*/, void* /*to*/, const void* /*from*/, size_t /*bytes*/, void* /*stream*/) { no_cuda(); }
void synchronize(int /*device*/, void* /*stream*/) { no_cuda(); }
void prepare(int /*device*/, const kernels::Kernel& /*kernel*/) { no_cuda(); }
void launch(int /*device*/, const kernels::Launch& /*launch*/, const kernels::Arguments& /*arguments*/,
            void* /*stream*/) {
  no_cuda();
}
std::unique_ptr<Timer> make_timer(int /*device*/) { no_cuda(); }
void load_cublaslt(int /*device*/) { no_cuda(); }
bool launch_cublaslt(int /*device*/, const CublasltProduct& /*product*/, void* /*stream*/) { no_cuda(); }

}  // namespace bitmill::gpu
