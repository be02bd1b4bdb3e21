// cuBLASLt as gpu.hpp's route, and as the timer's yardstick. It is loaded on first use, so the library runs without it.
#include <cublasLt.h>
#include <dlfcn.h>

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <type_traits>

#include "base/error.hpp"
#include "base/integers.hpp"
#include "base/matrix.hpp"
#include "cuda/cuda_calls.hpp"
#include "cuda/gpu.hpp"
#include "device/tensors.hpp"

namespace bitmill::gpu {
namespace {

// A framework's copy comes first: a second one would cost hundreds of megabytes.
void* open_library() {
  const std::string own = text("libcublasLt.so.", CUBLAS_VER_MAJOR);
  for (const int only_if_loaded : {RTLD_NOLOAD, 0}) {
    for (const char* name : {own.c_str(), "libcublasLt.so.13", "libcublasLt.so.12", "libcublasLt.so",
                             "/usr/local/cuda/lib64/libcublasLt.so"}) {
      if (void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL | only_if_loaded)) return library;
    }
  }
  fail(BITMILL_UNSUPPORTED, own, " was not found; install cuBLAS, or add its folder to LD_LIBRARY_PATH");
}

void* find_cublaslt_symbol(const char* name) {
  static void* const library = open_library();  // never closed: CUDA holds on to its kernels
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) fail(BITMILL_UNSUPPORTED, "the installed cuBLASLt has no ", name, "; install a newer one");
  return symbol;
}

// The function of that name in the loaded library.
#define BITMILL_CUBLASLT(name)                                                                     \
  ([] {                                                                                            \
    static const auto function = reinterpret_cast<decltype(&(name))>(find_cublaslt_symbol(#name)); \
    return function;                                                                               \
  }())

template <class Handle>
using CublasltObject = std::shared_ptr<std::remove_pointer_t<Handle>>;

// `what` completes the sentence "cuBLASLt failed while ...".
void check_cublaslt(cublasStatus_t status, const char* what) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  cudaGetLastError();
  fail(status == CUBLAS_STATUS_NOT_SUPPORTED ? BITMILL_UNSUPPORTED : BITMILL_CUDA_ERROR, "cuBLASLt failed while ", what,
       ": ", BITMILL_CUBLASLT(cublasLtGetStatusString)(status));
}

template <class Handle, class... Arguments>
CublasltObject<Handle> create(cublasStatus_t (*make)(Handle*, Arguments...), cublasStatus_t (*destroy)(Handle),
                              std::type_identity_t<Arguments>... arguments) {
  Handle handle = nullptr;
  check_cublaslt(make(&handle, arguments...), "setting up");
  return {handle, destroy};
}

// cuBLASLt's matrices are column-major, so ours appear transposed, and the weight is its A.
CublasltObject<cublasLtMatrixLayout_t> layout_of(const bitmill_matrix& matrix) {
  cudaDataType_t type = matrix.dtype == BITMILL_F16 ? CUDA_R_16F : CUDA_R_16BF;
  if (matrix.dtype == BITMILL_E4M3) type = CUDA_R_8F_E4M3;
  if (matrix.dtype == BITMILL_F32) type = CUDA_R_32F;
  const int64_t pitch = matrix.rows > 1 ? matrix.row_stride : round_up(matrix.cols, kernels::kVectorBytes);
  return create(BITMILL_CUBLASLT(cublasLtMatrixLayoutCreate), BITMILL_CUBLASLT(cublasLtMatrixLayoutDestroy), type,
                matrix.cols, matrix.rows, pitch);
}

// False if the installed version lacks what the product needs.
bool describe_product(cublasLtMatmulDesc_t operation, const CublasltProduct& product) {
  const auto set = [&]<class T>(int attribute, T value) {
    return BITMILL_CUBLASLT(cublasLtMatmulDescSetAttribute)(operation,
                                                            static_cast<cublasLtMatmulDescAttributes_t>(attribute),
                                                            &value, sizeof(T)) == CUBLAS_STATUS_SUCCESS;
  };
  if (!set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T)) return false;
  if (product.bias != nullptr && !(set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS) &&
                                   set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, product.bias->data))) {
    return false;
  }
  if (product.fp8 == nullptr) return true;
  // These are numbers, because headers before CUDA 12.9 have no names for them.
  constexpr int kWeightScaleMode = 31, kTokenScaleMode = 32;
  constexpr int32_t kVector = 3, kPer128 = 4, kPerBlock = 5;
  const bool blocks = product.fp8->block_scales;
  return set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, product.fp8->w_scales.data) &&
         set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, product.fp8->a_scales.data) &&
         set(CUBLASLT_MATMUL_DESC_FAST_ACCUM, static_cast<int8_t>(product.fast_accumulation && !blocks)) &&
         (product.fp8->has_tensor_scales() ||
          (set(kWeightScaleMode, blocks ? kPerBlock : kVector) && set(kTokenScaleMode, blocks ? kPer128 : kVector)));
}

CublasltObject<cublasLtMatmulPreference_t> preference_for(uint64_t workspace_bytes) {
  auto preference =
      create(BITMILL_CUBLASLT(cublasLtMatmulPreferenceCreate), BITMILL_CUBLASLT(cublasLtMatmulPreferenceDestroy));
  const auto set = [&]<class T>(cublasLtMatmulPreferenceAttributes_t attribute, T value) {
    check_cublaslt(
        BITMILL_CUBLASLT(cublasLtMatmulPreferenceSetAttribute)(preference.get(), attribute, &value, sizeof(T)),
        "stating the limits");
  };
  set(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, workspace_bytes);
  if (workspace_bytes > 0) return preference;  // a yardstick, on aligned memory, may run any kernel
  set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
  for (const auto operand : {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
                             CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES}) {
    set(operand, kernels::kVectorBytes);
  }
  return preference;
}

// The device must be the current one. Handles are never destroyed: calls may come from exit handlers.
cublasLtHandle_t handle_of(int device) {
  static auto* const handles = new std::array<CublasltObject<cublasLtHandle_t>, kMaxDevices>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!handles->at(device))
    handles->at(device) = create(BITMILL_CUBLASLT(cublasLtCreate), BITMILL_CUBLASLT(cublasLtDestroy));
  return handles->at(device).get();
}

// Launches the first choice of cuBLASLt's heuristic on a weight of the product's shape. It is empty if there is no such
// kernel. With no workspace, the kernel never adds into y.
DenseProduct find_kernel(int device, const CublasltProduct& product, void* workspace, size_t workspace_bytes,
                         void* stream) {
  cublasLtHandle_t handle = handle_of(device);
  const auto operation = create(BITMILL_CUBLASLT(cublasLtMatmulDescCreate), BITMILL_CUBLASLT(cublasLtMatmulDescDestroy),
                                CUBLAS_COMPUTE_32F, CUDA_R_32F);
  if (!describe_product(operation.get(), product)) return {};
  const auto x = layout_of(product.x), w = layout_of(product.w), y = layout_of(product.y);

  cublasLtMatmulHeuristicResult_t best{};
  int found = 0;
  const cublasStatus_t status =
      BITMILL_CUBLASLT(cublasLtMatmulAlgoGetHeuristic)(handle, operation.get(), w.get(), x.get(), y.get(), y.get(),
                                                       preference_for(workspace_bytes).get(), 1, &best, &found);
  if (status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_INVALID_VALUE) return {};
  check_cublaslt(status, "choosing a kernel");
  if (found == 0) return {};
  return [=, in = product.x.data, out = product.y.data](const void* weight) {
    const float one = 1, zero = 0;
    check_cublaslt(BITMILL_CUBLASLT(cublasLtMatmul)(handle, operation.get(), &one, weight, w.get(), in, x.get(), &zero,
                                                    out, y.get(), out, y.get(), &best.algo, workspace, workspace_bytes,
                                                    static_cast<cudaStream_t>(stream)),
                   "multiplying");
  };
}

}  // namespace

DenseProduct cublaslt_yardstick(const bitmill_matrix& x, const bitmill_matrix& y, void* workspace, void* stream) {
  const CublasltProduct product{x, row_major(nullptr, x.dtype, x.device, y.cols, x.cols), y, nullptr};
  if (DenseProduct kernel = find_kernel(x.device, product, workspace, kYardstickWorkspaceBytes, stream)) return kernel;
  fail(BITMILL_UNSUPPORTED, "cuBLASLt has no kernel for M=", x.rows, ", N=", y.cols, ", K=", x.cols);
}

void load_cublaslt(int device) {
  describe(device);
  const DeviceGuard guard(device);
  handle_of(device);
}

bool launch_cublaslt(int device, const CublasltProduct& product, void* stream) {
  const DeviceGuard guard(device);
  const DenseProduct kernel = find_kernel(device, product, nullptr, 0, stream);
  if (kernel) kernel(product.w.data);
  return kernel != nullptr;
}

}  // namespace bitmill::gpu
