/* bitmill: y = x * transpose(W) + bias, for low-bit weights W [N, K] and M tokens.
 *
 * Errors: a function that can fail returns a status, and bitmill_last_error() then says why.
 * Sized structs: zero the struct, then set `size` to its sizeof. Later releases add fields at the end, and a
 * zero field always means the default.
 * Threads: any function may be called from any thread. Do not fill or destroy a weight while it is in use.
 * Devices: BITMILL_CPU, or a CUDA device ordinal. No function changes the caller's current CUDA device.
 * Streams: a cudaStream_t passed as void*. NULL is CUDA's default stream. */
#ifndef BITMILL_BITMILL_H_
#define BITMILL_BITMILL_H_

#include <stddef.h>
#include <stdint.h>

#include "version.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BITMILL_API __attribute__((visibility("default")))
#define BITMILL_CPU (-1)

/* ---- Status, types and matrices ---- */

typedef int32_t bitmill_status;
enum {
  BITMILL_OK = 0,
  BITMILL_INVALID_ARGUMENT = 1,
  BITMILL_OUT_OF_MEMORY = 2,
  BITMILL_NO_DEVICE = 3,   /* no driver, no such GPU, or a build without CUDA */
  BITMILL_UNSUPPORTED = 4, /* a GPU that this build does not cover, or a missing optional library */
  BITMILL_CUDA_ERROR = 5,
  BITMILL_INTERNAL_ERROR = 6,
  BITMILL_INTERRUPTED = 7 /* see bitmill_set_interrupt */
};

/* Why the calling thread's latest failed call failed. Valid until its next failure; never NULL. */
BITMILL_API const char* bitmill_last_error(void);

typedef int32_t bitmill_dtype;
enum {
  BITMILL_DEFAULT_DTYPE = 0,
  BITMILL_F16 = 1,
  BITMILL_BF16 = 2,
  BITMILL_F32 = 3,
  BITMILL_U8 = 4,
  BITMILL_I8 = 5,
  BITMILL_U4X2 = 6, /* one element is a byte with two 4-bit codes, the even k in the low nibble */
  BITMILL_E4M3 = 7,
  BITMILL_E8M0 = 8,
  BITMILL_I32 = 9 /* for indices, and for a checkpoint's packed words */
};

/* A view of the caller's memory. Strides count elements and are not negative. This struct never grows. */
typedef struct bitmill_matrix {
  void* data;
  bitmill_dtype dtype;
  int32_t device;
  int64_t rows, cols;
  int64_t row_stride, col_stride;
} bitmill_matrix;

/* ---- The build and the devices ---- */

/* "major.minor.patch". */
BITMILL_API const char* bitmill_version(void);

typedef struct bitmill_build_info {
  size_t size;
  const char* cuda_version;       /* "13.0", or "" in a build without CUDA */
  const char* cuda_architectures; /* in CMake's words, such as "80-real,90a-real,80-virtual" */
  const char* cpu_kernels; /* the instruction set chosen on this machine: "avx512", "avx2", "neon" or "portable" */
  int64_t gpu_kernels;     /* in the table; each architecture has most of them */
} bitmill_build_info;
BITMILL_API bitmill_status bitmill_get_build_info(bitmill_build_info* info);

/* Sets *count. With no usable GPU that is 0, and the status and message say why. Creates no CUDA context. */
BITMILL_API bitmill_status bitmill_device_count(int32_t* count);

typedef struct bitmill_device_info {
  size_t size;
  char name[256];
  int32_t capability;  /* 10 * major + minor */
  int32_t code_target; /* the same for the code that this build runs there, which may be older */
  int32_t sm_count;
  int32_t has_clusters, has_dependent_launch;
  int64_t shared_bytes_per_block, l2_bytes, memory_bytes;
  char warning[320]; /* "", or that this build would run from PTX there, with the fix */
} bitmill_device_info;
/* Fails with BITMILL_UNSUPPORTED for a GPU that this build does not cover. */
BITMILL_API bitmill_status bitmill_get_device_info(int32_t device, bitmill_device_info* info);

/* Threads for CPU products and for packing. 0 restores the default: the cores that the process may use. */
BITMILL_API bitmill_status bitmill_set_threads(int32_t threads);
BITMILL_API int32_t bitmill_get_threads(void);

/* An engine's own threads. */
typedef struct bitmill_thread_pool {
  size_t size;
  /* Calls task(argument, i) for each i below `count`, on any threads, and returns when all have. It must not throw. */
  void (*run)(void* context, void (*task)(void* argument, size_t i), void* argument, size_t count);
  void* context;
  int64_t threads; /* the most tasks that it is given at once; by default, bitmill_get_threads() */
} bitmill_thread_pool;
/* The calling thread's CPU work then runs on that pool, and not on the library's. NULL restores the library's. */
BITMILL_API bitmill_status bitmill_set_thread_pool(const bitmill_thread_pool* pool);

/* The calling thread's CPU products, those of experts too, call `function` on that thread as they start, and then about
 * every 50 ms. Once it returns nonzero they fail with BITMILL_INTERRUPTED, and y may be partly written. It must not
 * throw. NULL removes it. */
typedef int32_t (*bitmill_interrupt)(void* context);
BITMILL_API void bitmill_set_interrupt(bitmill_interrupt function, void* context);

/* ---- Memory, for callers with no allocator of their own ---- */

BITMILL_API bitmill_status bitmill_allocate(int32_t device, size_t bytes, void** data); /* 256-byte aligned */
BITMILL_API void bitmill_free(int32_t device, void* data);
/* Copies after the stream's earlier work, and returns once the bytes have arrived. */
BITMILL_API bitmill_status bitmill_copy(void* to, int32_t to_device, const void* from, int32_t from_device,
                                        size_t bytes, void* stream);
/* Returns once the stream's earlier work is done. */
BITMILL_API bitmill_status bitmill_synchronize(int32_t device, void* stream);

/* ---- Weights ---- */

typedef struct bitmill_weight bitmill_weight;

/* All that fixes a weight's size and kernels. Values never do, so a refill cannot invalidate a captured graph. */
typedef struct bitmill_weight_spec {
  size_t size;
  /* "int4-gG" or "int4-channel", either with "-zeros"; the same for int8; "fp8-tensor", "fp8-channel", "fp8-gG",
   * "fp8-block"; "nvfp4"; "mxfp4"; or "bf16" or "fp16" for a dense weight. G is 16 or more. */
  const char* format;
  int64_t n, k; /* each at least 1 */
  /* Integer formats: F16, BF16 (the default) or F32. FP8: the same, with F32 the default. NVFP4 has E4M3 scales,
   * MXFP4 has E8M0, and a dense weight has none. */
  bitmill_dtype scale_dtype;
  /* "-zeros" formats: U8 (the default) for integer zero points, or scale_dtype's value for fractional ones. */
  bitmill_dtype zero_dtype;
  /* 0, or the number of stored columns of a gathered weight: K or more. Such a weight keeps its columns in an order of
   * its own, with padding, as act-order layers and cuts inside a group need. A product first copies x into that order,
   * and so on a GPU cannot do without a workspace. */
  int64_t gathered_k;
} bitmill_weight_spec;

/* A spec as the functions of layouts.h and shards.h work it out. */
typedef struct bitmill_found_spec {
  size_t size;
  char format[32];
  int64_t n, k;
  bitmill_dtype scale_dtype, zero_dtype;
  int64_t gathered_k;
  char warning[512]; /* always empty: a doubt about the values is an error */
} bitmill_found_spec;

BITMILL_API bitmill_status bitmill_weight_bytes(const bitmill_weight_spec* spec, size_t* bytes);

/* Makes a weight with no values yet, and loads its kernels. It lives in `buffer`, which must be on `device`, 16-byte
 * aligned, and outlive the weight. With a NULL buffer the library allocates. */
BITMILL_API bitmill_status bitmill_weight_create(const bitmill_weight_spec* spec, int32_t device, void* buffer,
                                                 size_t buffer_bytes, bitmill_weight** weight);
/* The same, over a buffer that holds the packed bytes of a weight of this spec already, such as a copy or a mapping of
 * another's. It reads nothing and does not wait. Other bytes give meaningless values, but no access out of bounds. */
BITMILL_API bitmill_status bitmill_weight_attach(const bitmill_weight_spec* spec, int32_t device, void* buffer,
                                                 size_t buffer_bytes, bitmill_weight** weight);
/* Packed bytes mean the same on every device, and in every release for which this number is the same. */
BITMILL_API int32_t bitmill_packing_version(void);
BITMILL_API void bitmill_weight_destroy(bitmill_weight* weight); /* accepts NULL */

typedef struct bitmill_weight_info {
  size_t size;
  const char* format; /* lives as long as the weight */
  int64_t n, k;
  bitmill_dtype scale_dtype, zero_dtype; /* zero_dtype is 0 without zero points */
  int32_t device;
  void* data;
  size_t bytes;
  int64_t gathered_k;
} bitmill_weight_info;
BITMILL_API bitmill_status bitmill_weight_get_info(const bitmill_weight* weight, bitmill_weight_info* info);

/* Codes and scales that the caller already has. G is the group size: K for "-channel" and "-tensor". For a
 * gathered weight, K stands here for gathered_k. */
typedef struct bitmill_codes {
  size_t size;
  /* [N, K], or U4X2 [N, cdiv(K, 2)] for 4-bit formats. Integer formats: unsigned codes as U8 or U4X2, or I8 holding
   * code - 2^(bits-1). FP8: E4M3, or its bits as U8. FP4: E2M1 bits as U8 or U4X2. Dense: the values. */
  const bitmill_matrix* codes;
  /* [N, cdiv(K, G)]; [1, 1] for "fp8-tensor"; [cdiv(N, 128), cdiv(K, 128)] for "fp8-block". Every value must fit
   * the weight's scale_dtype exactly. E4M3 and E8M0 scales may come as their bits in U8. NULL if it is dense. */
  const bitmill_matrix* scales;
  /* "-zeros" formats only, shaped as the scales: W = (code - zero) * scale. A zero point counts as the codes do:
   * with I8 codes, both are signed. Every value must fit the weight's zero_dtype exactly. */
  const bitmill_matrix* zeros;
  /* NVFP4 only, [1, 1] or [N, 1]: W is multiplied or divided by it. If both are given they are [N, 1], and in each row
   * one of them is 1. */
  const bitmill_matrix* global_scale;
  const bitmill_matrix* global_divisor;
  /* Gathered weights only, I32 [1, K]: the input of each stored column, or -1 for padding. Each input occurs once. */
  const bitmill_matrix* columns;
} bitmill_codes;

/* The three ways to fill or refill a weight in place. Sources may be on any device. Each runs after the stream's
 * earlier work and returns when the weight is ready, so none may be called under graph capture. After an error the
 * weight keeps its old values. A gathered weight cannot be quantized into. */
BITMILL_API bitmill_status bitmill_weight_quantize(bitmill_weight* weight, const bitmill_matrix* dense, void* stream);
BITMILL_API bitmill_status bitmill_weight_pack(bitmill_weight* weight, const bitmill_codes* codes, void* stream);
BITMILL_API bitmill_status bitmill_weight_copy(bitmill_weight* weight, const bitmill_weight* source, void* stream);

/* Writes W to `out`, F32 [N, K] on any device, and returns when it is there. */
BITMILL_API bitmill_status bitmill_weight_dequantize(const bitmill_weight* weight, const bitmill_matrix* out,
                                                     void* stream);

/* Writes the matrices of `out`, in host memory, so that bitmill_weight_pack makes the same weight of them in this and
 * every later release. Codes are unsigned, scales and zero points have the weight's types, and NVFP4 needs both global
 * matrices, as F32 [N, 1]. */
BITMILL_API bitmill_status bitmill_weight_unpack(const bitmill_weight* weight, const bitmill_codes* out, void* stream);

/* ---- Products ---- */

/* What bitmill_matmul does to x first. */
enum {
  BITMILL_ACTIVATIONS_AS_GIVEN = 0,
  /* The rest quantize it as bitmill_quantize_activations does. FP8 needs an FP8 or 4-bit weight. This one gives x a
   * scale per 128 columns if the weight is FP8 with groups or blocks, and else one per token. */
  BITMILL_ACTIVATIONS_FP8 = 1,
  BITMILL_ACTIVATIONS_FP8_PER_TOKEN = 2,
  BITMILL_ACTIVATIONS_FP8_PER_128 = 3,
  /* INT8 needs an INT4 or INT8 weight. On a GPU this one gives x a scale per token. On the CPU it gives one to each
   * block of 128, 64, 32 or 16 columns: the most that divide the weight's groups. With none, x stays as it is. */
  BITMILL_ACTIVATIONS_INT8 = 4,
  BITMILL_ACTIVATIONS_INT8_PER_TOKEN = 5
};

/* With a gate, the weight's rows alternate between gate and up, as a join along BITMILL_ALTERNATING leaves them. Their
 * products g and u make one output, so the result has N / 2 columns. */
enum {
  BITMILL_GATE_NONE = 0,
  BITMILL_GATE_SILU = 1,      /* silu(g) * u, or SwiGLU */
  BITMILL_GATE_GELU = 2,      /* gelu(g) * u, or GeGLU */
  BITMILL_GATE_GELU_TANH = 3, /* the same, with GELU's approximation by tanh */
  BITMILL_GATE_RELU2 = 4,     /* max(g, 0)^2 * u */
  BITMILL_GATE_GPT_OSS = 5    /* g * sigmoid(1.702 * g) * (u + 1) */
};

typedef struct bitmill_matmul_options {
  size_t size;
  const bitmill_matrix* bias; /* [1, N], of x's type; with a gate [2, N / 2], the gate's and then up's */
  void* stream;
  /* Optional scratch on the weight's device, 16-byte aligned, with any content. Calls that may overlap in time
   * each need their own. */
  void* workspace;
  size_t workspace_bytes;
  /* Forces some or all of a GPU schedule, as in "rows=64,k_split=4". The planner chooses the rest. */
  const char* schedule;
  int64_t no_dependent_launch; /* nonzero: start only after the stream's previous kernel has ended */
  /* On a GPU, 8-bit activations need a workspace, as the fusions below do. Where 8-bit tensor cores would gain
   * nothing, each code times its scale is rounded once to x's type, and 16-bit ones multiply that. FP8 tensor cores get
   * FP4 weights rounded to E4M3, under a power of two for each 128 columns. */
  int64_t activations;
  const bitmill_matrix* activation_scale; /* F32 [1, 1], with ..._FP8 or ..._INT8: a static scale for all of x */
  int64_t fast_accumulation;              /* with FP8 activations, as in bitmill_scaled_mm_options */
  /* Fusions, in the order in which they apply. On a GPU each of these options, and `invariant`, needs a workspace; see
   * bitmill_matmul_workspace_bytes. The matrices have x's type, but the residual may also be F32. */
  const bitmill_matrix* norm_gamma; /* [1, K]: each token becomes x * gamma / sqrt(mean(x * x) + norm_epsilon) */
  double norm_epsilon;
  int64_t gate;
  const bitmill_matrix* residual; /* of y's shape, and added last. It may be y itself */
  /* Nonzero: a token's result has the same bits whatever M is, whatever the other tokens are, and wherever x lies. */
  int64_t invariant;
  /* With a gate, unless it is 0: g is first cut to at most this, and u to within this of 0. On a GPU a limit takes a
   * launch after the product's, as BITMILL_GATE_RELU2 and BITMILL_GATE_GPT_OSS do. */
  double gate_limit;
  /* For bitmill_matmul_workspace_bytes. Nonzero: x's rows may not be contiguous and 16-byte aligned, so leave room for
   * a copy. Without that room, such an x is read where it lies, which for many tokens takes several times as long. */
  int64_t unaligned;
} bitmill_matmul_options;

/* x is [M, K] and y is [M, N], both on the weight's device. x is F16 or BF16, or on the CPU F32 too; on a GPU, a dense
 * weight takes only its own type. y has x's type, or is F32.
 * On a GPU the call only launches, and is safe under graph capture. `options` may be NULL.
 * Above 16 tokens on Hopper, and through cuBLASLt, each scaled weight may be rounded once to x's type. The schedule
 * "tile=0" rounds none. */
BITMILL_API bitmill_status bitmill_matmul(const bitmill_matrix* x, const bitmill_weight* weight,
                                          const bitmill_matrix* y, const bitmill_matmul_options* options);

/* The most workspace that any plan uses for an M up to max_m, under the routing in force. Products also run with less,
 * or none, but a gathered weight needs room for its copy of x. */
BITMILL_API bitmill_status bitmill_workspace_bytes(const bitmill_weight* weight, int64_t max_m, size_t* bytes);

/* The same with FP8 activations, whose room a product cannot do without. */
BITMILL_API bitmill_status bitmill_fp8_workspace_bytes(const bitmill_weight* weight, int64_t max_m, size_t* bytes);

/* The same for calls with these options, which may be NULL. Only `activations`, the fusions, `invariant` and
 * `unaligned` count, and of a matrix only whether it is NULL. */
BITMILL_API bitmill_status bitmill_matmul_workspace_bytes(const bitmill_weight* weight, int64_t max_m,
                                                          const bitmill_matmul_options* options, size_t* bytes);

/* With a nonzero `use`, loads cuBLASLt for a GPU, or fails with BITMILL_UNSUPPORTED. From then on the planner weighs it
 * for bitmill_scaled_mm and, on GPUs other than Hopper, for bitmill_matmul on a BF16 copy of the weight, for which
 * bitmill_workspace_bytes then makes room. Routing tables may then name it too, on any GPU. Without this, it is loaded
 * inside the first call that takes it: by the schedule "cublaslt=1", for which bitmill_explain gives the workspace, by
 * an override, or by the published policy.
 * A call on that route does more than launch: it asks cuBLASLt for a kernel, which allocates on the host and may load
 * code. It can be captured once this function has been called. */
BITMILL_API bitmill_status bitmill_use_cublaslt(int32_t device, int32_t use);

/* ---- 8-bit products on unpacked tensors (W8A8) ----
 *
 * All matrices of a call are on one device, and E4M3 may come as its bits in U8. On a GPU both functions only launch,
 * and are safe under graph capture. The first call of either on a GPU also loads the kernels of both. */

typedef struct bitmill_scaled_mm_options {
  size_t size;
  const bitmill_matrix* bias; /* [1, N], of y's type; with an F32 y, also F16 or BF16 */
  void* stream;
  const char* schedule; /* these two as in bitmill_matmul_options */
  int64_t no_dependent_launch;
  int64_t fast_accumulation; /* nonzero: tensor cores may sum all of K at their own precision, and not only 128 */
  /* Zero points of an I8 `a`, as in vLLM. `azp` is I32, with 1 or M values, and `azp_adj` I32 with the N sums of b's
   * columns. Their product is taken off a * b. Without `azp`, `azp_adj` has been multiplied by the one zero point. */
  const bitmill_matrix *azp_adj, *azp;
} bitmill_scaled_mm_options;

/* y = (scale_a * a) * (scale_b * b) + bias. a [M, K] and b [K, N] are both E4M3 or both I8, and y is F16, BF16 or
 * F32 [M, N]; any size may be 0. Any strides will do, and the fastest are 1 along K, so that b is column-major, with
 * 16-byte aligned rows of a and columns of b. The scales are F32, with any strides, and their shapes give their kind:
 *   per tensor, token or output: a row or a column of 1 or M values, and one of 1 or N values;
 *   in blocks, for E4M3: [M, cdiv(K, 128)] and [cdiv(K, 128), cdiv(N, 128)].
 * A pair of shapes that fits both kinds means the same in both. `options` may be NULL. */
BITMILL_API bitmill_status bitmill_scaled_mm(const bitmill_matrix* a, const bitmill_matrix* b,
                                             const bitmill_matrix* scale_a, const bitmill_matrix* scale_b,
                                             const bitmill_matrix* y, const bitmill_scaled_mm_options* options);

typedef struct bitmill_activation_options {
  size_t size;
  int64_t group;                      /* columns per scale: 128, or 0 for a scale per token */
  const bitmill_matrix* static_scale; /* F32 [1, 1]: serves all of x, and no scale is computed */
  void* stream;
  int64_t no_dependent_launch;
} bitmill_activation_options;

/* Writes x * (1 / scale), computed in F32, to `out`, E4M3 or I8 [M, K]: rounded to nearest even, and saturated. x is
 * F16 or BF16, or on the CPU F32 too. Writes the scales to `out_scales`, F32 [M, 1] or [M, cdiv(K, 128)], which is NULL
 * with a static scale. Each is its values' largest magnitude over 448 or 127, and at least 2^-126; if one of them is
 * not finite, the scale is NaN, and all their codes are NaN or in I8 0. Every device gives the same bits. `options` may
 * be NULL. */
BITMILL_API bitmill_status bitmill_quantize_activations(const bitmill_matrix* x, const bitmill_matrix* out,
                                                        const bitmill_matrix* out_scales,
                                                        const bitmill_activation_options* options);

/* ---- Plans ---- */

enum {
  BITMILL_OPERATION_MATMUL = 0,
  BITMILL_OPERATION_SCALED_MM = 1,
  BITMILL_OPERATION_EXPERTS_UP = 2, /* these two are the products of bitmill_moe */
  BITMILL_OPERATION_EXPERTS_DOWN = 3
};

typedef struct bitmill_problem {
  size_t size;
  const bitmill_weight_spec* weight;
  int64_t m;
  bitmill_dtype dtype; /* of x: F16 or BF16. The default is BF16, or a dense weight's type */
  /* "a100", "l40s", "rtx4090", "h100", "h200", "b200", "rtx5090" or "gb10", which need no GPU; or "cuda:N". */
  const char* device;
  const char* schedule; /* as in bitmill_matmul_options */
  size_t workspace_bytes;
  /* For bitmill_scaled_mm, `weight` gives N, K and the kind of scales, as "fp8-tensor", "fp8-channel", "fp8-block"
   * or "int8-channel", and `dtype` is y's. */
  int64_t operation;
  int64_t fast_accumulation;    /* with FP8 activations only */
  int64_t unaligned;            /* nonzero: x, a or b does not run along K in contiguous, 16-byte aligned lines */
  int64_t activations;          /* as in bitmill_matmul_options; a static scale plans as one per token */
  const char* policy;           /* as in bitmill_set_policy, for this question only; NULL for the one in force */
  int64_t invariant;            /* as in bitmill_matmul_options */
  int64_t norm, gate, residual; /* the call's fusions: `gate` is a BITMILL_GATE constant, and the others are 0 or 1 */
  int64_t out_dtype;            /* BITMILL_F32, or by default the same as `dtype` */
  /* For bitmill_tune. Nonzero: a model runs this product right after the previous problem's, in the same block. */
  int64_t follows;
  double gate_limit; /* as in bitmill_matmul_options */
  /* For a product of experts, `weight` is one expert's, m counts the call's tokens, and there are no fusions. The first
   * two are `count` and `shared` of bitmill_experts_spec. `mapped_ids` is the length of the expert_map, or 0. */
  int64_t experts, shared, top_k, mapped_ids;
} bitmill_problem;

typedef struct bitmill_plan {
  size_t size;
  char schedule[128]; /* complete: passing it back forces this plan */
  char kernel[96];
  /* "caller", "override", "user table", "shipped table", "published rule" or "cost model"; see routing.h */
  char chosen_by[32];
  char bound[32]; /* the largest part of the predicted time: "memory", "instructions" or "latency" */
  int64_t blocks;
  int32_t threads, shared_bytes, blocks_per_sm;
  double waves, predicted_us;
  size_t workspace_bytes;
  char reason[512]; /* of the first plan: why it was chosen, and which routes were passed over */
} bitmill_plan;

/* Writes up to `capacity` candidate plans, and sets *count to how many there are. The first is the one that the
 * product runs, and the others follow by predicted time. Set plans[0].size; it is the array's stride. */
BITMILL_API bitmill_status bitmill_explain(const bitmill_problem* problem, bitmill_plan* plans, size_t capacity,
                                           size_t* count);

/* One launch of a call. */
typedef struct bitmill_step {
  size_t size;
  char kernel[96];
  char schedule[128]; /* of a step that multiplies; otherwise "" */
  int64_t first_token, tokens;
  int64_t blocks; /* these three are 0 for cuBLASLt */
  int32_t threads, shared_bytes;
} bitmill_step;

/* Writes up to `capacity` of the launches of the plan that the product runs, in order, and sets *count to how many
 * there are. Set steps[0].size; it is the array's stride. */
BITMILL_API bitmill_status bitmill_explain_steps(const bitmill_problem* problem, bitmill_step* steps, size_t capacity,
                                                 size_t* count);

/* ---- Timing ---- */

enum {
  BITMILL_ARM_MATMUL = 0,
  BITMILL_ARM_READ = 1,  /* reads as many bytes as the weight has, at the bandwidth of a long stream */
  BITMILL_ARM_DENSE = 2, /* cuBLASLt on a 16-bit weight of the same shape; GPU only */
  /* bitmill_scaled_mm on random tensors with the shape and the kind of scales of an "fp8-tensor", "fp8-channel",
   * "fp8-block" or "int8-channel" weight */
  BITMILL_ARM_SCALED_MM = 3,
  /* bitmill_moe from ids to y, with evenly drawn ids, on copies of a block's two products: one expert's up and down.
   * Its result is first compared with the CPU's. With no_dependent_launch, just its first launch waits. */
  BITMILL_ARM_MOE = 4
};

/* One thing to time. */
typedef struct bitmill_arm {
  size_t size;
  int32_t kind;
  bitmill_dtype dtype; /* of x and y, or of y alone for BITMILL_ARM_SCALED_MM; BF16 is the default */
  int64_t m;
  const char* schedule;
  int64_t no_dependent_launch;
  int64_t fast_accumulation; /* with FP8 activations only */
  int64_t activations;       /* as in bitmill_matmul_options, for BITMILL_ARM_MATMUL and BITMILL_ARM_MOE */
  /* Calls are timed in chains of 700 microseconds on a GPU, and 10,000 on the CPU. A smaller value here shortens them,
   * to screen many schedules quickly and less exactly. */
  double chain_us;
  int64_t invariant;                          /* as `activations` */
  int64_t experts, shared, top_k, mapped_ids; /* BITMILL_ARM_MOE only, as in bitmill_problem */
} bitmill_arm;

typedef struct bitmill_timing {
  size_t size;
  bitmill_status status; /* an arm that fails does not stop the others */
  char message[256];
  double median_us, low_us, high_us; /* per call; low and high are the quartiles over the rounds */
} bitmill_timing;

/* Times `count` arms on cold copies of the weight, interleaved in random order for `rounds` rounds (0: the default).
 * Set arms[0].size and timings[0].size; they are the arrays' strides. */
BITMILL_API bitmill_status bitmill_measure(const bitmill_weight* weight, const bitmill_arm* arms, size_t count,
                                           int32_t rounds, bitmill_timing* timings);

/* One of the products that a model runs one after another. */
typedef struct bitmill_block_product {
  size_t size;
  const bitmill_weight* weight;
  const char* schedule;         /* in place of the arm's, unless it is NULL */
  int64_t norm, gate, residual; /* as in bitmill_problem; only BITMILL_ARM_MATMUL applies them */
  double gate_limit;            /* likewise */
} bitmill_block_product;

/* The same, where one call of an arm runs all the products in order. A product takes longer behind one of another
 * shape than behind itself, so this is the time that a model sees. The weights are on one device. Set products[0].size
 * too. */
BITMILL_API bitmill_status bitmill_measure_block(const bitmill_block_product* products, size_t product_count,
                                                 const bitmill_arm* arms, size_t count, int32_t rounds,
                                                 bitmill_timing* timings);

#ifdef __cplusplus
}
#endif

#endif /* BITMILL_BITMILL_H_ */
