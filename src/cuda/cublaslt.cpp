#include "cuda/cublaslt.hpp"

#include <cublasLt.h>
#include <dlfcn.h>

#include <string>

#include "base/error.hpp"
#include "cuda/owned.hpp"

namespace bitmill::gpu {
namespace {

constexpr size_t kWorkspaceBytes = size_t{32} << 20;  // what NVIDIA recommends from Hopper on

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

void* find_symbol(const char* name) {
  static void* const library = open_library();  // never closed: CUDA holds on to its kernels
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) fail(BITMILL_UNSUPPORTED, "the installed cuBLASLt has no ", name, "; install a newer one");
  return symbol;
}

// The function of that name in the loaded library.
#define BITMILL_CUBLASLT(name) reinterpret_cast<decltype(&(name))>(find_symbol(#name))

// `what` completes the sentence "cuBLASLt failed while ...".
void check_cublaslt(cublasStatus_t status, const char* what) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  cudaGetLastError();
  fail(status == CUBLAS_STATUS_NOT_SUPPORTED ? BITMILL_UNSUPPORTED : BITMILL_CUDA_ERROR, "cuBLASLt failed while ", what,
       ": ", BITMILL_CUBLASLT(cublasLtGetStatusString)(status));
}

template <class Handle>
using Shared = std::shared_ptr<std::remove_pointer_t<Handle>>;

template <class Handle, class... Arguments>
Shared<Handle> create(cublasStatus_t (*make)(Handle*, Arguments...), cublasStatus_t (*destroy)(Handle),
                      std::type_identity_t<Arguments>... arguments) {
  Handle handle = nullptr;
  check_cublaslt(make(&handle, arguments...), "setting up");
  return {handle, destroy};
}

// cuBLASLt's matrices are column-major, so ours appear transposed.
Shared<cublasLtMatrixLayout_t> row_major(bitmill_dtype dtype, int64_t rows, int64_t cols) {
  return create(BITMILL_CUBLASLT(cublasLtMatrixLayoutCreate), BITMILL_CUBLASLT(cublasLtMatrixLayoutDestroy),
                dtype == BITMILL_F16 ? CUDA_R_16F : CUDA_R_16BF, cols, rows, cols);
}

Shared<cublasLtMatmulDesc_t> transposing_first_operand() {
  auto operation = create(BITMILL_CUBLASLT(cublasLtMatmulDescCreate), BITMILL_CUBLASLT(cublasLtMatmulDescDestroy),
                          CUBLAS_COMPUTE_32F, CUDA_R_32F);
  const cublasOperation_t transpose = CUBLAS_OP_T;
  check_cublaslt(BITMILL_CUBLASLT(cublasLtMatmulDescSetAttribute)(operation.get(), CUBLASLT_MATMUL_DESC_TRANSA,
                                                                  &transpose, sizeof(transpose)),
                 "describing the product");
  return operation;
}

Shared<cublasLtMatmulPreference_t> allowing_workspace() {
  auto preference =
      create(BITMILL_CUBLASLT(cublasLtMatmulPreferenceCreate), BITMILL_CUBLASLT(cublasLtMatmulPreferenceDestroy));
  const uint64_t bytes = kWorkspaceBytes;
  check_cublaslt(BITMILL_CUBLASLT(cublasLtMatmulPreferenceSetAttribute)(
                     preference.get(), CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &bytes, sizeof(bytes)),
                 "offering a workspace");
  return preference;
}

}  // namespace

struct CublasLt::State {
  Shared<cublasLtHandle_t> handle = create(BITMILL_CUBLASLT(cublasLtCreate), BITMILL_CUBLASLT(cublasLtDestroy));
  OwnedMemory workspace = allocate_owned(kWorkspaceBytes);
};

CublasLt::CublasLt() : state_(std::make_unique<State>()) {}
CublasLt::~CublasLt() = default;

DenseProduct CublasLt::product(const DenseProblem& problem, cudaStream_t stream) const {
  const auto operation = transposing_first_operand();
  const auto w = row_major(problem.dtype, problem.n, problem.k);
  const auto x = row_major(problem.dtype, problem.m, problem.k);
  const auto y = row_major(problem.dtype, problem.m, problem.n);

  cublasLtMatmulHeuristicResult_t best{};
  int found = 0;
  check_cublaslt(
      BITMILL_CUBLASLT(cublasLtMatmulAlgoGetHeuristic)(state_->handle.get(), operation.get(), w.get(), x.get(), y.get(),
                                                       y.get(), allowing_workspace().get(), 1, &best, &found),
      "choosing a kernel");
  if (found == 0) {
    fail(BITMILL_UNSUPPORTED, "cuBLASLt has no kernel for M=", problem.m, ", N=", problem.n, ", K=", problem.k);
  }

  return [=, state = state_.get(), matmul = BITMILL_CUBLASLT(cublasLtMatmul)](const void* weights) {
    const float one = 1, zero = 0;
    check_cublaslt(
        matmul(state->handle.get(), operation.get(), &one, weights, w.get(), problem.x, x.get(), &zero, problem.y,
               y.get(), problem.y, y.get(), &best.algo, state->workspace.get(), kWorkspaceBytes, stream),
        "multiplying");
  };
}

}  // namespace bitmill::gpu
