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

typedef struct bitmill_experts bitmill_experts;

typedef struct bitmill_experts_spec {
  size_t size;
  int64_t count; /* E: from 1 to 4,096 */
  /* One expert's two weights. `down` is [N, I]. `up` is [2 * I, K], with gate and up in alternating rows as a join
   * along BITMILL_ALTERNATING leaves them, or [I, K] for experts with no gate. */
  const bitmill_weight_spec* up;
  const bitmill_weight_spec* down;
  /* A BITMILL_GATE constant, where 0 stands for SILU. Without a gate, g is the one product and u is 1, and there is
   * neither GPT_OSS nor a limit. */
  int64_t activation;
  double limit;   /* as gate_limit in bitmill_matmul_options */
  int64_t shared; /* how many of the E, the last ones, every token gets with a weight of 1. No id names them */
} bitmill_experts_spec;

/* Makes experts over the caller's memory, and loads their kernels. Each buffer holds E packed weights back to back, of
 * bitmill_weight_bytes each. It must be on `device`, 16-byte aligned, and outlive the experts. Nothing is read here.
 * To fill or refill expert e, create a weight over its bytes and fill that. To move one, move its bytes. */
BITMILL_API bitmill_status bitmill_experts_create(const bitmill_experts_spec* spec, int32_t device, const void* up,
                                                  size_t up_bytes, const void* down, size_t down_bytes,
                                                  bitmill_experts** experts);
BITMILL_API void bitmill_experts_destroy(bitmill_experts* experts); /* accepts NULL */

enum { BITMILL_SCORING_SOFTMAX = 0, BITMILL_SCORING_SIGMOID = 1 };

/* Chooses each token's ids, best first, from the scores of its logits, which are x times the weight in FP32. Of equals
 * it takes the lower id. The scores of the chosen ids are their weights. */
typedef struct bitmill_router {
  size_t size;
  const bitmill_weight* weight; /* [R, K], in any format: a row for each id, and at most 4,096 */
  const bitmill_matrix* bias;   /* [1, R], of x's type; added to the logits */
  int64_t top_k;
  int64_t scoring;                   /* SOFTMAX is the default */
  int64_t renormalize;               /* nonzero: a token's weights are divided by their sum */
  const bitmill_matrix* choice_bias; /* F32 [1, R]; added to the scores for choosing, and not to the weights */
  /* With `groups`, from 1 to 32, the ids fall into that many equal runs, and only the best `top_groups` of those count.
   * A group is as good as its best id or, with a choice_bias, as the sum of its best two. */
  int64_t groups, top_groups;
  const bitmill_matrix* logits; /* [M, R], F32 or of x's type: the caller's own, in place of `weight` and `bias` */
} bitmill_router;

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
  const char *up_schedule, *down_schedule; /* each product's, without the keys pair, cublaslt and body */
  double routed_scale;                     /* multiplies the result of each expert that an id names; 0 stands for 1 */
  const bitmill_router* router;
  const bitmill_matrix* norm_gamma; /* these two as in bitmill_matmul_options, for the router and the experts alike */
  double norm_epsilon;
  /* As in bitmill_matmul_options. It quantizes x, after the norm, and the activation's result. The
   * router gets x as it is. */
  int64_t activations;
} bitmill_moe_options;

/* x is [M, K] and y is [M, N], with types as in bitmill_matmul. ids is [M, top_k], I32 or I64, with top_k from 1 to 128
 * less the shared experts. An id that names no expert here, such as -1, adds nothing, whatever its weight. weights has
 * ids' shape, and is F32 or of x's type. All are on the experts' device. On a GPU the call only launches, and the host
 * never reads the ids, so a captured graph follows new ones. The activation's result is rounded to x's type there. With
 * over 16 tokens and a BF16 y, so may each expert's be, unless `invariant` is set. A token's sum is in FP32, in the
 * order of its ids. `options` may be NULL on the CPU.
 *
 * With a router, the call writes ids, as I32, and weights, as F32. Either may then be NULL. */
BITMILL_API bitmill_status bitmill_moe(const bitmill_matrix* x, const bitmill_experts* experts,
                                       const bitmill_matrix* ids, const bitmill_matrix* weights,
                                       const bitmill_matrix* y, const bitmill_moe_options* options);

/* What serves every call with up to max_m tokens, this top_k, and the router, the norm and the activations of
 * `options`, which may be NULL. A router's top_k takes the place of this one. It is 0 on the CPU. */
BITMILL_API bitmill_status bitmill_moe_workspace_bytes(const bitmill_experts* experts, int64_t max_m, int64_t top_k,
                                                       const bitmill_moe_options* options, size_t* bytes);

/* The launches of a call from ids to y, as bitmill_explain_steps gives a product's. The two problems differ only in
 * their operations, weights and schedules. It needs no experts and no GPU. */
BITMILL_API bitmill_status bitmill_moe_explain(const bitmill_problem* up, const bitmill_problem* down,
                                               bitmill_step* steps, size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

#endif /* BITMILL_EXPERTS_H_ */
