/* A mixture of experts: y[t] = sum over j of weights[t][j] * down_e(activation(up_e(x[t]))), where e = ids[t][j].
 *
 * The conventions of bitmill.h apply. */
#ifndef BITMILL_EXPERTS_H_
#define BITMILL_EXPERTS_H_

#include "bitmill.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BITMILL_I64 = 10 }; /* a bitmill_dtype, for ids alone */

/* With a gate g and an up u. Without a gate, g is the one product and u is 1. */
enum {
  BITMILL_ACTIVATION_SILU = BITMILL_GATE_SILU,           /* silu(g) * u */
  BITMILL_ACTIVATION_GELU = BITMILL_GATE_GELU,           /* gelu(g) * u */
  BITMILL_ACTIVATION_GELU_TANH = BITMILL_GATE_GELU_TANH, /* the same, with GELU's approximation by tanh */
  BITMILL_ACTIVATION_RELU2 = 4,                          /* max(g, 0)^2 * u */
  BITMILL_ACTIVATION_GPT_OSS = 5                         /* g * sigmoid(1.702 * g) * (u + 1); needs a gate */
};

typedef struct bitmill_experts bitmill_experts;

typedef struct bitmill_experts_spec {
  size_t size;
  int64_t count; /* E: from 1 to 16,384 */
  /* One expert's two weights. `down` is [N, I]. `up` is [2 * I, K], with gate and up in alternating rows as a join
   * along BITMILL_ALTERNATING leaves them, or [I, K] for experts with no gate. */
  const bitmill_weight_spec* up;
  const bitmill_weight_spec* down;
  int64_t activation; /* SILU is the default */
  double limit;       /* with a gate, unless it is 0: g is first cut to at most this, and u to within this of 0 */
} bitmill_experts_spec;

/* Makes experts over the caller's memory, and loads their kernels. Each buffer holds E packed weights back to back, of
 * bitmill_weight_bytes each. It must be on `device`, 16-byte aligned, and outlive the experts. Nothing is read here.
 * To fill or refill expert e, create a weight over its bytes and fill that. To move one, move its bytes. */
BITMILL_API bitmill_status bitmill_experts_create(const bitmill_experts_spec* spec, int32_t device, const void* up,
                                                  size_t up_bytes, const void* down, size_t down_bytes,
                                                  bitmill_experts** experts);
BITMILL_API void bitmill_experts_destroy(bitmill_experts* experts); /* accepts NULL */

typedef struct bitmill_moe_options {
  size_t size;
  void* stream;
  void* workspace; /* a GPU cannot do without one; see bitmill_moe_workspace_bytes */
  size_t workspace_bytes;
  const bitmill_matrix* up_bias;   /* [E, rows of up], of x's type and in the order of those rows */
  const bitmill_matrix* down_bias; /* [E, N], of x's type */
  /* For expert parallelism, I32 [1, any]: the expert here that each id stands for, or -1 for another rank's. */
  const bitmill_matrix* expert_map;
  int64_t weights_on_input;       /* nonzero: a weight multiplies x, as in Llama 4, and not the expert's result */
  const bitmill_matrix* residual; /* of y's shape, and of x's type or F32. It is added last, and may be y itself */
  int64_t invariant;              /* these two as in bitmill_matmul_options */
  int64_t no_dependent_launch;
  const char *up_schedule, *down_schedule; /* keys of the stream kernels; `tokens` in one holds for both */
} bitmill_moe_options;

/* x is [M, K] and y is [M, N], with types as in bitmill_matmul. ids is [M, top_k], I32 or I64, with top_k from 1 to
 * 128. An id that names no expert here, such as -1, adds nothing, whatever its weight. weights has ids' shape, and is
 * F32 or of x's type. All are on the experts' device. On a GPU the call only launches, and the host never reads the
 * ids, so a captured graph follows new ones. The activation's result is rounded to x's type there. A token's sum is in
 * FP32, in the order of its ids. `options` may be NULL on the CPU. */
BITMILL_API bitmill_status bitmill_moe(const bitmill_matrix* x, const bitmill_experts* experts,
                                       const bitmill_matrix* ids, const bitmill_matrix* weights,
                                       const bitmill_matrix* y, const bitmill_moe_options* options);

/* What serves every call with up to max_m tokens and this top_k. It is 0 on the CPU. */
BITMILL_API bitmill_status bitmill_moe_workspace_bytes(const bitmill_experts* experts, int64_t max_m, int64_t top_k,
                                                       size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif /* BITMILL_EXPERTS_H_ */
