/* Attention for one step of decoding: each sequence brings one new token. The conventions of bitmill.h apply. */
#ifndef BITMILL_ATTENTION_H_
#define BITMILL_ATTENTION_H_

#include "experts.h" /* for BITMILL_I64 */

#ifdef __cplusplus
extern "C" {
#endif

/* Keys or values, as [page, token, head, head_size]. Strides count elements and are not negative, and a head's values
 * are neighbours. On a GPU each head starts at a multiple of 16 bytes. This struct never grows. */
typedef struct bitmill_pages {
  void* data;
  int64_t page_stride, token_stride, head_stride;
} bitmill_pages;

typedef struct bitmill_cache {
  size_t size;
  bitmill_dtype dtype; /* that of qkv, or E4M3 */
  int32_t device;
  int64_t pages, page_tokens, heads;
  int64_t head_size; /* 64, 128 or 256; on the CPU, any even number */
  bitmill_pages keys, values;
  /* I32 [B, any]: each sequence's pages in order, whose page_tokens must then be a multiple of 16. Entries past a
   * sequence's end are not used. Without a table, page b holds all of sequence b. */
  const bitmill_matrix* table;
  const bitmill_matrix *key_scale, *value_scale; /* F32 [1, 1], with E4M3 alone: a value is its code times this */
} bitmill_cache;

/* Lists are I32 or I64 [1, B]. Other matrices have qkv's type, or are F32. */
typedef struct bitmill_attention_options {
  size_t size;
  void* stream;
  int64_t no_dependent_launch; /* as in bitmill_matmul_options */
  /* [1, head_size]: each head of q or k first becomes x * gamma / sqrt(mean(x * x) + norm_epsilon). */
  const bitmill_matrix *q_gamma, *k_gamma;
  double norm_epsilon;
  /* RoPE, from two tables [any, R / 2], turns the first R values of each head of q and k, a multiple of 4. Pair i is
   * the values i and i + R / 2, or if `interleaved` 2i and 2i + 1. */
  const bitmill_matrix *cos, *sin;
  int64_t interleaved;
  const bitmill_matrix* positions; /* a list of each sequence's row in those tables; without it, sequence b has row b */
  double scale;                    /* of the scores; 0 stands for 1 / sqrt(head_size) */
  double soft_cap;                 /* unless it is 0, a score s then becomes soft_cap * tanh(s / soft_cap) */
  const bitmill_matrix* sinks;     /* [1, H]: for each head one more score, whose value is 0 */
  int64_t window;                  /* unless it is 0, only this many of the last tokens count, with the new one */
  const bitmill_matrix* starts;    /* a list of each sequence's first token that counts, for padding on the left */
  const bitmill_matrix* slots; /* a list in which a negative entry makes a sequence padding, as a length of 0 does */
  /* Nonzero: a promise that every operand but qkv, and the cached tokens, were written before an ordinary kernel, not
   * one of bitmill's, began on this stream. A GPU then reads them while the kernels before this call still run. */
  int64_t reads_early;
  /* 0, or on a GPU with clusters how many blocks share a sequence: a power of two up to 16. With it, a sequence has the
   * same bits in every batch. */
  int64_t splits;
} bitmill_attention_options;

/* qkv is [B, (H + 2 * heads) * head_size]: each new token's H queries, then its keys, then its values. H is a multiple
 * of the cache's heads, and neighbouring queries share one. `lengths` is a list of each sequence's tokens, with the new
 * one, which is written to the cache as the last of them. y is [B, H * head_size]. Both have the types of
 * bitmill_matmul's x, and all are on the cache's device. `options` may be NULL.
 *
 * A sequence of length 0 writes nothing to the cache, and gets zeros. Lengths, pages and positions that are out of
 * range give meaningless values, but no access out of bounds. q and k are rounded once after RoPE, and on a GPU so is
 * each weight of the softmax. There the call is one launch, and the first also loads the kernels. */
BITMILL_API bitmill_status bitmill_attention(const bitmill_matrix* qkv, const bitmill_cache* cache,
                                             const bitmill_matrix* lengths, const bitmill_matrix* y,
                                             const bitmill_attention_options* options);

#ifdef __cplusplus
}
#endif

#endif /* BITMILL_ATTENTION_H_ */
